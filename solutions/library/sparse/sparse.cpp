#include "tilewright/sparse.hpp"

#include <array>
#include <cinttypes>
#include <utility>

#include "checks.hpp"
#include "gemm/staging.hpp"
#include "gemm/validate.hpp"
#include "sparse/kernels.hpp"
#include "tw/collective/sparse_problem.hpp"

namespace tw {
namespace {

using namespace library;

constexpr int kElementBytes = 2;

bool is_empty(const SparseMatrix& matrix) { return matrix.rows == 0 || matrix.columns == 0; }

Status validate_sparse(const SparseMatrix& matrix) {
  if (matrix.format != 1) {
    return Status::failure("the sparse matrix has format %d, but this release knows only format 1", matrix.format);
  }
  if (matrix.type != DataType::kF16 && matrix.type != DataType::kBf16) {
    return Status::failure("a sparse matrix must be fp16 or bf16, but has type number %d",
                           static_cast<int>(matrix.type));
  }
  for (const auto& [name, extent] : {std::pair{"rows", matrix.rows}, {"columns", matrix.columns}}) {
    if (extent < 0 || extent > std::int64_t{1} << 30) {
      return Status::failure("the sparse matrix has %" PRId64 " %s, but must have from 0 to 2^30", extent, name);
    }
  }
  return {};
}

// Both forms of a matrix that is not empty.
template <class Void>
Status validate_forms(const StridedMatrix<Void>& dense, const SparseMatrix& sparse) {
  const std::array modes = {make_mode(sparse.rows, dense.row_stride), make_mode(sparse.columns, dense.column_stride)};
  TW_TRY(validate_span("dense", modes));
  if (!std::is_const_v<Void> && !elements_are_apart(modes)) {
    return Status::failure("elements of dense overlap: its row and column strides are %" PRId64 " and %" PRId64,
                           dense.row_stride, dense.column_stride);
  }
  TW_TRY(validate_alignment("dense", dense.data, kElementBytes));
  TW_TRY(validate_alignment("sparse.data", sparse.data, alignof(SparseChunk)));
  TW_TRY(validate_on_device("dense", dense.data));
  TW_TRY(validate_on_device("sparse.data", sparse.data));
  if (dense.data != sparse.data) return {};
  return Status::failure("dense and sparse.data are the same memory, but the work cannot be done in place");
}

// B and C are checked and staged as tw::gemm's are. A stands in as a matrix that needs no staging.
Status as_dense(const SparseGemmArguments& p, GemmArguments& dense) {
  TW_TRY(validate_sparse(p.a));
  TW_TRY(validate_alignment("a", p.a.data, alignof(SparseChunk)));
  dense = {.type = p.a.type,
           .m = p.a.rows,
           .n = p.n,
           .k = p.a.columns,
           .a = {p.a.data, ceil_div(p.a.columns, SparseChunk::kColumns) * SparseChunk::kColumns},
           .b = p.b,
           .c = p.c,
           .alpha = p.alpha,
           .beta = p.beta,
           .bias = p.row_bias,
           .activation = p.activation};
  return validate_shape(dense);
}

Staging stage_b_and_c(const GemmArguments& dense, void* workspace) { return stage(dense, workspace, false); }

}  // namespace

Status sparse_bytes(const SparseMatrix& matrix, std::size_t& bytes) {
  TW_TRY(validate_sparse(matrix));
  bytes = count_chunks(static_cast<int>(matrix.rows), static_cast<int>(matrix.columns)) * sizeof(SparseChunk);
  return {};
}

Status sparse_compress(const StridedMatrix<const void>& dense, const SparseMatrix& sparse, cudaStream_t stream) {
  TW_TRY(validate_sparse(sparse));
  if (is_empty(sparse)) return {};
  TW_TRY(validate_forms(dense, sparse));
  return compress(dense, sparse, stream);
}

Status sparse_decompress(const SparseMatrix& sparse, const StridedMatrix<void>& dense, cudaStream_t stream) {
  TW_TRY(validate_sparse(sparse));
  if (is_empty(sparse)) return {};
  TW_TRY(validate_forms(dense, sparse));
  return decompress(sparse, dense, stream);
}

Status sparse_gemm_workspace_bytes(const SparseGemmArguments& arguments, std::size_t& bytes) {
  GemmArguments dense;
  TW_TRY(as_dense(arguments, dense));
  bytes = dense.m == 0 || dense.n == 0 ? 0 : stage_b_and_c(dense, nullptr).bytes;
  return {};
}

Status sparse_gemm(const SparseGemmArguments& arguments, Workspace workspace, cudaStream_t stream) {
  GemmArguments dense;
  TW_TRY(as_dense(arguments, dense));
  if (dense.m == 0 || dense.n == 0) return {};
  const Staging staging = stage_b_and_c(dense, workspace.data);
  TW_TRY(validate_pointers(dense, {}, 0));
  TW_TRY(validate_workspace(workspace, staging.bytes, "sparse_gemm_workspace_bytes"));

  for (const Repack& copy : staging.before) TW_TRY(repack(copy, kElementBytes, stream));
  TW_TRY(
      (dense.type == DataType::kF16 ? run_sparse<DataType::kF16> : run_sparse<DataType::kBf16>)(staging.call, stream));
  return repack(staging.after, kElementBytes, stream);
}

}  // namespace tw
