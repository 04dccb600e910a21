/// @file
/// tw::fp8_gemm against cuBLASLt, in speed and in error.
#pragma once

#include "bench/rows.hpp"

namespace tw::bench {

/// One row for each way of scaling and adding.
std::vector<Row> fp8_rows();

}  // namespace tw::bench
