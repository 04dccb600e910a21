/// @file
/// The rows of the benchmark that time tw::attention.
#pragma once

#include <vector>

#include "bench/rows.hpp"

namespace tw::bench {

/// The timed rows, and then `attn_errors`, which compares errors. attention_contest.py reads each problem from its id.
std::vector<Row> attention_rows();

}  // namespace tw::bench
