/// @file
/// What the host settles before attention splits its keys: into how many parts, and where their results go.
#pragma once

#include <cmath>
#include <cstddef>

#include "tw/collective/attention_problem.hpp"
#include "tw/layout/integer.hpp"

namespace tw {

/// The most parts that keys are split into.
inline constexpr int kMostSplits = 128;

/// Into how many parts to split the `steps` tiles of keys of each of `tiles` tiles of queries, for `workers` blocks.
/// `fill` is the share of a tile's rows that hold a query.
inline int best_splits(double tiles, int steps, double fill, int workers) {
  constexpr double kMerge = 2;             // All costs are in steps.
  const double per_part = 0.5 + 2 * fill;  // A full tile of fp32 sums, out and in again, moves as much as two.
  double least = std::ceil(tiles / workers) * (steps + 0.5);
  int best = 1;
  for (int splits = 2; splits <= kMostSplits && tiles * splits <= 4 * workers; ++splits) {
    const double cost = std::ceil(tiles * splits / workers) * (ceil_div(steps, splits) + per_part) + kMerge;
    if (cost < least) {
      least = cost;
      best = splits;
    }
  }
  return best;
}

/// The workspace: for each row of O, in the order of AttentionProblem::row_number(), the results of its parts.
struct SplitResults {
  float* outputs = nullptr;       ///< (row, split, feature): each part's softmax times its values.
  float* log_sum_exps = nullptr;  ///< (row, split): -inf for a part in which the row sees no key.
  int splits = 1;                 ///< If 1, there is no workspace, and the kernel writes O itself.

  /// The bytes that `p` needs.
  template <class T>
  static constexpr std::size_t bytes(const AttentionProblem<T>& p, int splits) {
    return splits == 1 ? 0 : sizeof(float) * p.row_number(p.batch, 0, 0) * splits * (p.head_size + 1);
  }

  /// Lays the results out in that many bytes at `workspace`, which starts on a 16-byte boundary.
  template <class T>
  static SplitResults in(void* workspace, const AttentionProblem<T>& p, int splits) {
    if (splits == 1) return {};
    auto* const outputs = static_cast<float*>(workspace);
    return {outputs, outputs + p.row_number(p.batch, 0, 0) * splits * p.head_size, splits};
  }
};

}  // namespace tw
