#include "c_api.hpp"

#include "tilewright/gemm.hpp"
#include "tilewright/tilewright.h"

namespace {

using tw::Status;
using tw::library::report;

thread_local Status last_status;

template <class Void>
tw::StridedMatrix<Void> matrix(Void* data, const tw_strides& strides) {
  return {data, strides.row, strides.column, strides.batch};
}

Status convert(const tw_gemm_arguments* from, tw::GemmArguments& to) {
  if (from == nullptr) return Status::failure("arguments is a null pointer");
  to = {.m = from->m,
        .n = from->n,
        .k = from->k,
        .a = matrix(from->a, from->a_strides),
        .b = matrix(from->b, from->b_strides),
        .c = matrix(from->c, from->c_strides),
        .alpha = from->alpha,
        .beta = from->beta,
        .bias = from->bias,
        .batch = from->batch,
        .group_rows = from->group_rows,
        .group_rows_on_host = from->group_rows_on_host != 0,
        .plan = from->plan};
  TW_TRY(tw::library::convert_type(from->type, to.type));
  return tw::library::convert_activation(from->activation, to.activation);
}

}  // namespace

int tw::library::report(const Status& status) {
  last_status = status;
  return status.ok() ? 0 : 1;
}

Status tw::library::convert_type(std::int32_t from, DataType& to) {
  if (from < TW_F16 || from > TW_F32) return Status::failure("there is no type number %d", from);
  to = static_cast<DataType>(from);
  return {};
}

Status tw::library::convert_activation(std::int32_t from, Activation& to) {
  if (from < TW_NO_ACTIVATION || from > TW_GELU) return Status::failure("there is no activation number %d", from);
  to = static_cast<Activation>(from);
  return {};
}

tw_gemm_arguments tw_gemm_defaults() {
  tw_gemm_arguments arguments{};
  arguments.type = TW_BF16;
  arguments.a_strides.column = arguments.b_strides.column = arguments.c_strides.column = 1;
  arguments.alpha = 1;
  arguments.batch = 1;
  return arguments;
}

int tw_gemm_workspace_bytes(const tw_gemm_arguments* arguments, size_t* bytes) {
  if (bytes == nullptr) return report(Status::failure("bytes is a null pointer"));
  tw::GemmArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::gemm_workspace_bytes(converted, *bytes) : status);
}

int tw_gemm(const tw_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream) {
  tw::GemmArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::gemm(converted, {workspace, workspace_bytes}, static_cast<cudaStream_t>(stream))
                            : status);
}

const char* tw_last_error() { return last_status.message(); }
