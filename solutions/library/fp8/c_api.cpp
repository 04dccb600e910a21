#include "c_api.hpp"

#include "tilewright/fp8.hpp"
#include "tilewright/tilewright.h"

namespace {

using tw::Status;
using tw::library::report;

// Checked here, since the narrower C++ enumerations would wrap around.
template <class Enumeration>
Status convert(const char* name, int32_t number, Enumeration last, Enumeration& to) {
  if (number < 0 || number > static_cast<int>(last)) return Status::failure("there is no %s number %d", name, number);
  to = static_cast<Enumeration>(number);
  return {};
}

template <class Void>
Status convert(const tw_fp8_matrix& from, tw::Fp8Matrix<Void>& to) {
  to = {.data = from.data,
        .row_stride = from.row_stride,
        .scales = from.scales,
        .scale_row_stride = from.scale_row_stride,
        .scale_column_stride = from.scale_column_stride};
  TW_TRY(convert("scaling", from.scaling, tw::Scaling::kSquareBlocks, to.scaling));
  return convert("format", from.format, tw::Fp8Format::kE4m3, to.format);
}

Status convert(const tw_quantise_arguments* from, tw::QuantiseArguments& to) {
  if (from == nullptr) return Status::failure("arguments is a null pointer");
  to = {.rows = from->rows,
        .columns = from->columns,
        .from = {from->from, from->from_strides.row, from->from_strides.column},
        .keep_scales = from->keep_scales != 0};
  TW_TRY(tw::library::convert_type(from->type, to.type));
  return convert(from->to, to.to);
}

Status convert(const tw_fp8_gemm_arguments* from, tw::Fp8GemmArguments& to) {
  if (from == nullptr) return Status::failure("arguments is a null pointer");
  to = {.m = from->m,
        .n = from->n,
        .k = from->k,
        .c = from->c,
        .c_row_stride = from->c_row_stride,
        .alpha = from->alpha,
        .beta = from->beta,
        .bias = from->bias,
        .plan = from->plan};
  TW_TRY(tw::library::convert_type(from->output, to.output));
  TW_TRY(tw::library::convert_activation(from->activation, to.activation));
  TW_TRY(convert("accumulation", from->accumulation, tw::Accumulation::kFast, to.accumulation));
  TW_TRY(convert(from->a, to.a));
  return convert(from->b, to.b);
}

}  // namespace

tw_quantise_arguments tw_quantise_defaults() {
  tw_quantise_arguments arguments{};
  arguments.type = TW_BF16;
  arguments.from_strides.column = 1;
  return arguments;
}

int tw_quantise(const tw_quantise_arguments* arguments, void* stream) {
  tw::QuantiseArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::quantise(converted, static_cast<cudaStream_t>(stream)) : status);
}

tw_fp8_gemm_arguments tw_fp8_gemm_defaults() {
  tw_fp8_gemm_arguments arguments{};
  arguments.output = TW_BF16;
  arguments.alpha = 1;
  return arguments;
}

int tw_fp8_gemm_workspace_bytes(const tw_fp8_gemm_arguments* arguments, size_t* bytes) {
  if (bytes == nullptr) return report(Status::failure("bytes is a null pointer"));
  tw::Fp8GemmArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::fp8_gemm_workspace_bytes(converted, *bytes) : status);
}

int tw_fp8_gemm(const tw_fp8_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream) {
  tw::Fp8GemmArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::fp8_gemm(converted, {workspace, workspace_bytes}, static_cast<cudaStream_t>(stream))
                            : status);
}
