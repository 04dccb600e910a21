/// @file
/// The fp64 judgement of attention. As in matrix.hpp, the same loops run on the host or, on a GPU, in a kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/matrix.hpp"
#include "tw/collective/attention_problem.hpp"

namespace tw::harness {

/// The widest head that can be judged.
inline constexpr int kWidestHead = 256;

/// A problem whose 16-bit elements are seen as bits.
using RawAttention = AttentionProblem<std::uint16_t>;

/// What is found in one row of O.
struct RowVerdict {
  /// The first thing that is wrong.
  enum Kind : std::uint8_t { kRight, kWrongOutput, kWrongLogSumExp, kStrayWrite };

  Kind kind = kRight;   ///< See Kind.
  int feature = 0;      ///< Where in the row.
  int keys = 0;         ///< How many keys the query sees.
  double expected = 0;  ///< By the reference.
  double actual = 0;    ///< In memory.
};

/// One verdict for each row of O, in the order of `row_number()`. The problem lies in host memory under the simulator,
/// and in device memory otherwise. Each row of O is followed by `gap` elements that nothing may write.
///
/// An output may be off by its own rounding, by that of each weight to `element`, and by what fp32 scores and sums
/// lose. From 2^31 terms in all, every row is still tested for NaN, but only an evenly spread sample is recomputed.
std::vector<RowVerdict> judge_attention(const RawAttention& problem, Element element, int gap);

}  // namespace tw::harness
