/// @file
/// tw::sparse_gemm against our dense kernel for the same cards.
#pragma once

#include "bench/contest.hpp"

namespace tw::bench {

/// Checks, then times, both kernels on the same packed bf16 product with a 2:4 A. Weights are compressed once, long
/// before they are used, so that is not timed.
Outcome sparse_contest(int m, int n, int k);

}  // namespace tw::bench
