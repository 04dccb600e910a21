/// @file
/// A 2:4 sparse matrix in compressed form, and what a GEMM on one is asked to compute.
#pragma once

#include <cstdint>

#include "tw/collective/gemm_problem.hpp"

namespace tw {

/// 16 rows by 64 columns of a sparse matrix of 16-bit elements, as a warp's registers hold them for two `mma.sp`. A
/// matrix is a row-major grid of these, padded with zeros.
///
/// This is format 1 of the library, which people store: it must never change.
struct SparseChunk {
  static constexpr int kRows = 16;     ///< Along M.
  static constexpr int kColumns = 64;  ///< Along K, zeros included.

  /// The four registers of one lane for one instruction.
  struct alignas(16) Kept {
    std::uint32_t pairs[4];  ///< The two kept elements of each group, in the order of SparseMmaLayouts::ALayout.
  };

  Kept values[2][32];          ///< For each half of the columns, and each lane.
  std::uint32_t metadata[32];  ///< For each lane, in the order of SparseMmaLayouts::ELayout.
};

/// The chunks of a `rows` by `columns` matrix.
TW_HD constexpr std::int64_t count_chunks(int rows, int columns) {
  return std::int64_t{ceil_div(rows, SparseChunk::kRows)} * ceil_div(columns, SparseChunk::kColumns);
}

/// The chunks at `data` of a `rows` by `columns` matrix, as a (row, column) tensor of chunks.
template <class Chunk>
TW_HD constexpr auto make_chunk_grid(Chunk* data, int rows, int columns) {
  const int across = ceil_div(columns, SparseChunk::kColumns);
  return make_matrix<Major::K>(data, ceil_div(rows, SparseChunk::kRows), across, across);
}

/// A GemmProblem whose A is compressed.
template <class InputType, class OutputType = InputType, Major kB = Major::K>
struct SparseGemmProblem {
  using Input = InputType;              ///< The elements of A and B: fp16 or bf16.
  using Output = OutputType;            ///< The elements of C.
  static constexpr Major kMajorB = kB;  ///< B's contiguous mode.

  int m = 0;                       ///< Rows of C.
  int n = 0;                       ///< Columns of C.
  int k = 0;                       ///< Terms in each sum, zeros included.
  const SparseChunk* a = nullptr;  ///< A in device memory.
  const Input* b = nullptr;        ///< B in device memory, (N,K).
  std::int64_t ldb = 0;            ///< The stride of B's other mode, in elements.
  Output* c = nullptr;             ///< C in device memory.
  std::int64_t ldc = 0;            ///< The stride between C's rows, in elements.
  float alpha = 1;                 ///< Scales the product.
  float beta = 0;                  ///< Scales the old C.

  /// C as an (M,N) tensor.
  [[nodiscard]] TW_HD constexpr auto tensor_c() const { return make_matrix<Major::K>(c, m, n, ldc); }

  /// Checks the arguments. A, and every row of B, must start on a 16-byte boundary.
  Status validate() const {
    const std::int64_t padded_k = std::int64_t{ceil_div(k, SparseChunk::kColumns)} * SparseChunk::kColumns;
    return GemmProblem<Input, Output, Major::K, kB>{m,   n, k,  reinterpret_cast<const Input*>(a), padded_k, b,
                                                    ldb, c, ldc}
        .validate(16);
  }
};

}  // namespace tw
