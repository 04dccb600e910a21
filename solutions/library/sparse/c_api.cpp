#include "c_api.hpp"

#include "tilewright/sparse.hpp"
#include "tilewright/tilewright.h"

namespace {

using tw::Status;
using tw::library::report;

Status convert(const tw_sparse_matrix* from, tw::SparseMatrix& to) {
  if (from == nullptr) return Status::failure("the sparse matrix is a null pointer");
  tw::DataType type{};
  TW_TRY(tw::library::convert_type(from->type, type));
  to = {from->format, type, from->rows, from->columns, from->data};
  return {};
}

Status convert(const tw_sparse_gemm_arguments* from, tw::SparseGemmArguments& to) {
  if (from == nullptr) return Status::failure("arguments is a null pointer");
  to = {.n = from->n,
        .b = {from->b, from->b_strides.row, from->b_strides.column},
        .c = {from->c, from->c_strides.row, from->c_strides.column},
        .alpha = from->alpha,
        .beta = from->beta,
        .row_bias = from->row_bias};
  TW_TRY(tw::library::convert_activation(from->activation, to.activation));
  return convert(&from->a, to.a);
}

// Reports what `call` returns for the C++ form of `from`.
template <class To, class From, class Call>
int with_converted(const From* from, Call call) {
  To converted;
  const Status status = convert(from, converted);
  return report(status.ok() ? call(converted) : status);
}

}  // namespace

int tw_sparse_bytes(const tw_sparse_matrix* matrix, size_t* bytes) {
  if (bytes == nullptr) return report(Status::failure("bytes is a null pointer"));
  return with_converted<tw::SparseMatrix>(matrix, [&](const auto& sparse) { return tw::sparse_bytes(sparse, *bytes); });
}

int tw_sparse_compress(const void* dense, tw_strides strides, const tw_sparse_matrix* sparse, void* stream) {
  return with_converted<tw::SparseMatrix>(sparse, [&](const auto& to) {
    return tw::sparse_compress({dense, strides.row, strides.column}, to, static_cast<cudaStream_t>(stream));
  });
}

int tw_sparse_decompress(const tw_sparse_matrix* sparse, void* dense, tw_strides strides, void* stream) {
  return with_converted<tw::SparseMatrix>(sparse, [&](const auto& from) {
    return tw::sparse_decompress(from, {dense, strides.row, strides.column}, static_cast<cudaStream_t>(stream));
  });
}

tw_sparse_gemm_arguments tw_sparse_gemm_defaults() {
  tw_sparse_gemm_arguments arguments{};
  arguments.a.format = 1;
  arguments.a.type = TW_BF16;
  arguments.b_strides.column = arguments.c_strides.column = 1;
  arguments.alpha = 1;
  return arguments;
}

int tw_sparse_gemm_workspace_bytes(const tw_sparse_gemm_arguments* arguments, size_t* bytes) {
  if (bytes == nullptr) return report(Status::failure("bytes is a null pointer"));
  return with_converted<tw::SparseGemmArguments>(
      arguments, [&](const auto& product) { return tw::sparse_gemm_workspace_bytes(product, *bytes); });
}

int tw_sparse_gemm(const tw_sparse_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream) {
  return with_converted<tw::SparseGemmArguments>(arguments, [&](const auto& product) {
    return tw::sparse_gemm(product, {workspace, workspace_bytes}, static_cast<cudaStream_t>(stream));
  });
}
