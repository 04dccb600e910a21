/// @file
/// Softmax along the rows of an accumulator of `mma.sync` or `wgmma`, one tile of columns after another.
#pragma once

#include <cmath>

#include "tw/arch/fast_math.cuh"
#include "tw/arch/thread.cuh"
#include "tw/tensor/elementwise.hpp"

namespace tw {

/// The greatest `value` in each run of `kLanes` lanes, a power of two. The whole warp must call this.
template <int kLanes>
TW_DEVICE float max_of_lanes(float value) {
  TW_UNROLL
  for (int bit = 1; bit < kLanes; bit *= 2) value = fmaxf(value, __shfl_xor_sync(kFullMask, value, bit));
  return value;
}

/// As max_of_lanes(), for the sum.
template <int kLanes>
TW_DEVICE float sum_of_lanes(float value) {
  TW_UNROLL
  for (int bit = 1; bit < kLanes; bit *= 2) value += __shfl_xor_sync(kFullMask, value, bit);
  return value;
}

/// A thread's compact accumulator `(MMA, MMA_M, MMA_N)` as `(row, column)`. In each four values, two neighbours in one
/// row are followed by the two that lie eight rows below.
template <AnyTensor Sums>
TW_DEVICE auto by_rows(Sums& sums) {
  constexpr int kValues = size_v<Sums, 0>, kM = size_v<Sums, 1>, kN = size_v<Sums, 2>;
  using Rows = Layout<Shape<_2, Int<kM>>, Stride<_2, Int<kValues>>>;
  using Columns = Layout<Shape<_2, Int<kValues / 4>, Int<kN>>, Stride<_1, _4, Int<kValues * kM>>>;
  return make_tensor(sums.data(), make_layout(Rows{}, Columns{}));
}

/// The running maximum and sum of each of a thread's `kRows` rows. Four neighbouring lanes share a row, so the whole
/// warp makes every call.
template <int kRows>
class OnlineSoftmax {
 public:
  /// The softmax of `scale` times the scores, for a positive `scale`.
  TW_DEVICE explicit OnlineSoftmax(float scale) : scale_log2_(scale * kLog2E) {
    fill(max_, -INFINITY);
    clear(sum_);
  }

  /// Turns the next tile of scores into weights, relative to the greatest score so far. Returns for each row the factor
  /// that brings sums of earlier weights to that same footing.
  template <AnyTensor Scores>
  TW_DEVICE auto weigh(Scores& scores) {
    const Tensor s = by_rows(scores);
    static_assert(size_v<decltype(s), 0> == kRows, "a thread has two rows for each MMA_M of its accumulator");
    Column factors;
    for_each_index(max_, [&](int row) {
      const Tensor mine = s(row, _);
      float greatest = max_(row);
      for_each_index(mine, [&](int i) { greatest = fmaxf(greatest, mine(i)); });
      greatest = max_of_lanes<4>(greatest);
      const float base = greatest == -INFINITY ? 0 : greatest;  // -inf less -inf would be NaN.
      factors(row) = fast_exp2((max_(row) - base) * scale_log2_);
      max_(row) = greatest;
      sum_(row) *= factors(row);
      // One FMA with a scaled base would be shorter, but for huge scores that base's rounding overflows the weight.
      for_each_index(mine, [&](int i) {
        mine(i) = fast_exp2((mine(i) - base) * scale_log2_);
        sum_(row) += mine(i);
      });
    });
    return factors;
  }

  /// Ends the rows, and returns for each the factor that makes its weights add up to 1, or 0 if it saw no key.
  TW_DEVICE auto finish() {
    Column factors;
    for_each_index(sum_, [&](int row) {
      sum_(row) = sum_of_lanes<4>(sum_(row));
      factors(row) = sum_(row) == 0 ? 0 : __fdividef(1, sum_(row));
    });
    return factors;
  }

  /// After finish(), the natural logarithm of the sum of exp(scaled score) in `row`; -inf if it saw no key.
  [[nodiscard]] TW_DEVICE float log_sum_exp(int row) const {
    return (max_(row) * scale_log2_ + __log2f(sum_(row))) * (1 / kLog2E);
  }

 private:
  using Column = Tensor<Array<float, kRows>, Layout<Int<kRows>>>;

  float scale_log2_;
  Column max_;  // Not scaled, and the same in all four lanes.
  Column sum_;  // Until finish(), of this lane's columns alone.
};

/// Multiplies each row of the accumulator `sums` by its entry of `factors`. The whole warp must call this.
template <AnyTensor Sums, AnyTensor Factors>
TW_DEVICE void scale_rows(Sums& sums, const Factors& factors) {
  // Late in a row the maximum seldom rises. The branch also keeps ptxas from starting the next product before the
  // softmax is over, which would take more registers than there are.
  bool needed = false;
  for_each_index(factors, [&](int row) { needed |= factors(row) != 1; });
  if (!__any_sync(kFullMask, needed)) return;
  const Tensor rows = by_rows(sums);
  for_each_index(rows, [&](int i) { rows(i) *= factors(i % size_v<Factors>); });
}

}  // namespace tw
