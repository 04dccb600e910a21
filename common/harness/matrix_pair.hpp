/// @file
/// The check of a kernel that makes one float matrix from another: a copy, a scaled add or a transpose.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "tw/arch/status.hpp"
#include "tw/collective/matrix_pair.hpp"

namespace tw::harness {

/// What a kernel does to its pair.
enum class PairOperation : std::uint8_t {
  kCopy,       ///< `Y = X`
  kScaledAdd,  ///< `Y = scale * X + Y`
  kTranspose,  ///< `Y = transpose(X)`
};

/// A kernel on a pair of matrices.
struct PairKernel {
  PairOperation operation;                            ///< What it should do.
  Status (*launch)(const MatrixPair&, cudaStream_t);  ///< Does it on the stream.
};

/// Where a matrix lies in its allocation, in floats. What X skips holds NaN.
struct Placement {
  int start = 0;  ///< Before the first row.
  int gap = 0;    ///< Between rows.
};

/// One problem to run. By default every row starts on a sector, and the two leading dimensions differ.
struct PairCase {
  int rows = 0;               ///< Rows of X.
  int columns = 0;            ///< Columns of X.
  Placement x = {.gap = 8};   ///< Where X lies.
  Placement y = {.gap = 16};  ///< Where Y lies.
  bool may_refuse = false;    ///< Whether a launcher that returns a failure passes.
};

/// Launches `kernel` once, and fails the test case unless Y is exactly right and nothing around it was written.
/// X(row, column) is `1000 * row + column`, so a misplaced value tells where it came from.
void check_pair(const PairKernel& kernel, const PairCase& problem);

/// As check_pair(), and fails too if the kernel moves a byte twice or uses only part of a sector.
void check_pair_traffic(const PairKernel& kernel, const PairCase& problem);

}  // namespace tw::harness
