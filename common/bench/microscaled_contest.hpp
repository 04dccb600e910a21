/// @file
/// Chapter 19's block-scaled GEMMs against cuBLASLt's.
#pragma once

#include <vector>

#include "bench/rows.hpp"

namespace tw::bench {

/// The rows for MXFP8 and NVFP4.
std::vector<Row> microscaled_rows();

}  // namespace tw::bench
