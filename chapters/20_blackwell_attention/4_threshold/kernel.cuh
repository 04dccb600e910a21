/// @file
/// An online softmax for a thread that has a whole row to itself. Needs SM100.
#pragma once

#include <cmath>

#include "tw/arch/fast_math.cuh"
#include "tw/arch/float_pair.cuh"
#include "tw/collective/attention_tile.cuh"

namespace tw {

/// Weights are relative to a reference, which is an earlier maximum of the row. It moves only when a weight would pass
/// 2^kSlack. Of every eight pairs of exponentials, `kPolynomials` are left to the FMA units.
template <int kSlack = 8, int kPolynomials = 2>
class RowSoftmax {
 public:
  /// The softmax of `scale` times the scores, for a positive `scale`.
  TW_DEVICE explicit RowSoftmax(float scale) : scale_log2_(scale * kLog2E) {}

  /// Looks at a step's scores. Returns what sums of earlier weights must be multiplied by: exactly 1 if they stand.
  TW_DEVICE float follow(RowScores& scores) {
    const float factor = move_reference(greatest_of(scores));
    sum_ *= factor;
    prepare(scores);
    return factor;
  }

  /// After follow(), turns one piece of the scores into weights.
  TW_DEVICE void weigh(RowScores& scores, int piece) const {
    TW_UNROLL
    for (int i = 0; i < kPieceKeys; i += 2) {
      const float2 x = fma2({scores(i, piece), scores(i + 1, piece)}, twice(scale_log2_), twice(-base_));
      const float2 weights =
          i / 2 % 8 >= 8 - kPolynomials ? polynomial_exp2(x) : float2{fast_exp2(x.x), fast_exp2(x.y)};
      scores(i, piece) = weights.x;
      scores(i + 1, piece) = weights.y;
    }
  }

  /// Adds a step's weights to the row's sum. Nobody waits for this, so call it last.
  TW_DEVICE void add(const RowScores& weights) {
    float2 sums[kPieces] = {};
    TW_UNROLL
    for (int i = 0; i < size_v<RowScores>; i += 2)
      sums[i / kPieceKeys] = add2(sums[i / kPieceKeys], {weights(i), weights(i + 1)});
    TW_UNROLL
    for (const float2& sum : sums) sum_ += sum.x + sum.y;
  }

  /// What the row comes to.
  [[nodiscard]] TW_DEVICE RowTotal total() const {
    return {sum_ == 0 ? 0 : __fdividef(1, sum_), (reference_ * scale_log2_ + __log2f(sum_)) * (1 / kLog2E)};
  }

 private:
  // Beyond this, the rounding of a scaled reference would show in the weights, and in the end overflow them.
  static constexpr float kGreatestBase = 1024;

  // One chain of comparisons for each piece, so that they overlap.
  static TW_DEVICE float greatest_of(const RowScores& scores) {
    float greatest = -INFINITY;
    TW_UNROLL
    for (int piece = 0; piece < kPieces; ++piece) {
      float of_piece = scores(0, piece);
      TW_UNROLL
      for (int i = 1; i < kPieceKeys; ++i) of_piece = fmaxf(of_piece, scores(i, piece));
      greatest = fmaxf(greatest, of_piece);
    }
    return greatest;
  }

  // `greatest` is this step's greatest score, not scaled; it is -inf if all are masked. Returns follow()'s factor.
  TW_DEVICE float move_reference(float greatest) {
    // TODO: this is right, but moves at every new maximum. Stay while no weight would be above 2^kSlack.
    if (greatest <= reference_) return 1;
    const float factor = fast_exp2((reference_ - greatest) * scale_log2_);
    reference_ = greatest;
    return factor;
  }

  // An ordinary reference is subtracted inside weigh()'s FMA, and a huge one from the scores themselves.
  TW_DEVICE void prepare(RowScores& scores) {
    const float finite = reference_ == -INFINITY ? 0 : reference_;  // -inf less -inf would be NaN.
    const bool ordinary = fabsf(finite * scale_log2_) < kGreatestBase;
    base_ = ordinary ? finite * scale_log2_ : 0;
    if (__all_sync(kFullMask, ordinary)) return;
    TW_UNROLL
    for (int i = 0; i < size_v<RowScores>; ++i) scores(i) -= ordinary ? 0 : finite;
  }

  float scale_log2_;
  float reference_ = -INFINITY;  // Not scaled.
  float base_ = 0;               // What weigh() subtracts from the scaled scores.
  float sum_ = 0;
};

}  // namespace tw
