/// @file
/// `tw::sparse_gemm`: products whose left operand is 2:4 sparse, and the compressed form of that operand.
#pragma once

#include "tilewright/gemm.hpp"

#pragma GCC visibility push(default)
namespace tw {

/// A compressed matrix in device memory. In each row, at most two of columns 4i to 4i + 3 are not zero.
///
/// To store one, keep its bytes and the first four fields. A format's bytes are the same on every card and in every
/// release; docs/sparse-library.md defines them.
struct SparseMatrix {
  int format = 1;                   ///< The version of the compressed form. There is only 1.
  DataType type = DataType::kBf16;  ///< kF16 or kBf16.
  std::int64_t rows = 0;            ///< At most 2^30.
  std::int64_t columns = 0;         ///< Zeros included. At most 2^30, and need not be a multiple of 4.
  void* data = nullptr;             ///< sparse_bytes() bytes, on a 16-byte boundary.
};

/// Sets `bytes` to the size of the compressed form: 9/16 of the dense one, once that is padded to multiples of 16 rows
/// and 64 columns. `matrix.data` is ignored.
Status sparse_bytes(const SparseMatrix& matrix, std::size_t& bytes);

/// Writes to `sparse.data` the compressed form of `dense`, which has the type and extents of `sparse`, and any strides.
///
/// If `dense` is not 2:4, the Status names the row and columns of the first group at fault, and `sparse.data` is left
/// as it was. -0 counts as zero, and NaN does not. To give that answer it waits for `stream`, so it cannot be captured
/// in a graph. The compression itself is only enqueued.
Status sparse_compress(const StridedMatrix<const void>& dense, const SparseMatrix& sparse,
                       cudaStream_t stream = nullptr);

/// Enqueues the reverse: writes every element of `dense`, zeros included.
Status sparse_decompress(const SparseMatrix& sparse, const StridedMatrix<void>& dense, cudaStream_t stream = nullptr);

/// `C = activation(alpha * A * B + beta * C + bias)`, with fp32 sums. There is no batch: batch strides are ignored.
struct SparseGemmArguments {
  SparseMatrix a = {};               ///< M x K. Its type is also that of B, C and the bias.
  std::int64_t n = 0;                ///< Columns of B and C. At most 2^30.
  StridedMatrix<const void> b = {};  ///< K x N, with any strides.
  StridedMatrix<void> c = {};        ///< M x N. Its elements must not overlap each other, nor A, B or the bias.

  float alpha = 1;  ///< Scales the product.
  float beta = 0;   ///< Scales the old C, which is never read if this is 0.
  /// M neighbouring elements, one for each **row** of C, since A holds a layer's weights; or null.
  const void* row_bias = nullptr;
  Activation activation = Activation::kNone;  ///< Applied last.
};

/// Sets `bytes` to the workspace that sparse_gemm() needs. It is 0 if C is row-major, and B is row-major or
/// column-major on 16-byte boundaries. Null pointers are allowed here, and stand for 256-byte boundaries.
Status sparse_gemm_workspace_bytes(const SparseGemmArguments& arguments, std::size_t& bytes);

/// Enqueues the product on `stream`, with the same promises as gemm().
Status sparse_gemm(const SparseGemmArguments& arguments, Workspace workspace = {}, cudaStream_t stream = nullptr);

}  // namespace tw
#pragma GCC visibility pop
