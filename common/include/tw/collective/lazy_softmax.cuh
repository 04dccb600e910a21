/// @file
/// An online softmax with as few instructions for each score as can be: on Hopper, those set the pace.
#pragma once

#include <cmath>
#include <cstdint>

#include "tw/collective/online_softmax.cuh"

namespace tw {

/// As OnlineSoftmax, for the two rows that a thread has of a wgmma accumulator. But a row's maximum is only brought up
/// to date when a score would get a weight above 2^8. Until then there is no shuffle and nothing to rescale, and a
/// weight takes one FMA and one exponential. The whole warp makes every call.
class LazySoftmax {
 public:
  /// The softmax of `scale` times the scores, for a positive `scale`.
  TW_DEVICE explicit LazySoftmax(float scale) : scale_log2_(scale * kLog2E) {}

  /// Turns the next tile of scores into weights. Call rescale() before the next.
  template <AnyTensor Scores>
  TW_DEVICE void weigh(Scores& scores) {
    const Tensor s = by_rows(scores);
    static_assert(size_v<decltype(s), 0> == 2, "a thread has two rows for each MMA_M of its accumulator");
    // Hopper takes the maximum of three integers in one instruction, but only of two floats. Against a positive limit,
    // the bits of a float compare as its value does.
    int greatest[2] = {INT32_MIN, INT32_MIN};
    for_each_index(s, [&](int i) { greatest[i % 2] = max(greatest[i % 2], __float_as_int(s(i))); });
    moved_ = __any_sync(kFullMask, greatest[0] >= rows_[0].limit || greatest[1] >= rows_[1].limit);
    if (moved_) catch_up(s);
    for_each_index(s, [&](int i) {
      Row& row = rows_[i % 2];
      s(i) = fast_exp2(fmaf(s(i), scale_log2_, -row.base));
      row.sum += s(i);
    });
  }

  /// Brings `sums`, the accumulator of the tiles before the last weigh(), to the footing of the new weights.
  template <AnyTensor Sums>
  TW_DEVICE void rescale(Sums& sums) const {
    if (!moved_) return;
    const Tensor o = by_rows(sums);
    for_each_index(o, [&](int i) { o(i) *= rows_[i % 2].factor; });
  }

  /// What a finished row comes to.
  struct Total {
    float factor;       ///< Makes its weights add up to 1; 0 if it saw no key.
    float log_sum_exp;  ///< The natural logarithm of the sum of exp(scaled score); -inf if it saw no key.
  };

  /// Ends `row`, 0 or 1, and starts it afresh.
  TW_DEVICE Total finish(int row) {
    const float sum = sum_of_lanes<4>(rows_[row].sum);
    const float log2_sum_exp = rows_[row].max * scale_log2_ + __log2f(sum);
    rows_[row] = {};
    return {sum == 0 ? 0 : __fdividef(1, sum), log2_sum_exp * (1 / kLog2E)};
  }

 private:
  static constexpr float kSlack = 8;  // fp16 holds weights up to 2^15.
  // Beyond this, the rounding of a scaled maximum would show in the weights, and in the end overflow them.
  static constexpr float kGreatestBase = 1024;

  struct Row {
    float max = -INFINITY;  // Not scaled, and the same in all four lanes.
    float base = 0;         // The scaled maximum if that is of ordinary size, and otherwise 0.
    int limit = INT32_MIN;  // `base` will do for scores whose bits are below this.
    float sum = 0;          // Of this lane's columns alone.
    float factor = 1;       // From the footing before the last catch_up() to the present one.
  };

  template <class Scores>
  TW_DEVICE void catch_up(const Scores& s) {
    float greatest[2] = {-INFINITY, -INFINITY};
    for_each_index(s, [&](int i) { greatest[i % 2] = fmaxf(greatest[i % 2], s(i)); });
    float shift[2];  // What is not in the base is taken off the scores themselves, before they are scaled.
    TW_UNROLL
    for (int i = 0; i < 2; ++i) {
      Row& row = rows_[i];
      const float max = fmaxf(row.max, max_of_lanes<4>(greatest[i]));
      const float finite = max == -INFINITY ? 0 : max;  // -inf less -inf would be NaN.
      row.factor = fast_exp2((row.max - finite) * scale_log2_);
      row.sum *= row.factor;
      row.max = max;
      const bool ordinary = fabsf(max * scale_log2_) < kGreatestBase;
      row.base = ordinary ? max * scale_log2_ : 0;
      const bool may_lag = ordinary && row.base + kSlack > 0;  // Otherwise every tile comes here.
      row.limit = may_lag ? __float_as_int(__fdividef(row.base + kSlack, scale_log2_)) : INT32_MIN;
      shift[i] = ordinary ? 0 : finite;
    }
    if (__any_sync(kFullMask, shift[0] != 0 || shift[1] != 0)) for_each_index(s, [&](int i) { s(i) -= shift[i % 2]; });
  }

  float scale_log2_;
  Row rows_[2];
  bool moved_ = false;
};

}  // namespace tw
