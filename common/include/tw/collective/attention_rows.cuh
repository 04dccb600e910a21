/// @file
/// The two rows of a tile that one thread has in a wgmma accumulator: which keys they see, and where they end up.
#pragma once

#include <cmath>
#include <cstdint>

#include "tw/arch/global_store.cuh"
#include "tw/arch/number_types.cuh"
#include "tw/collective/attention_schedule.hpp"
#include "tw/collective/online_softmax.cuh"

namespace tw {

/// A thread's rows, as heads and queries counted from the tile's first. They are the same in every tile.
struct ThreadRows {
  int queries;   ///< In a tile.
  int head[2];   ///< Of each row.
  int query[2];  ///< Of each row. Past the tile's last query for a row that the packing leaves unused.

  /// For thread number `thread` of warpgroups that are stacked along the rows.
  TW_DEVICE ThreadRows(HeadPacking packing, int thread) : queries(packing.queries) {
    TW_UNROLL
    for (int i = 0; i < 2; ++i) {
      const int row = thread / kWarpSize * 16 + lane_index() / 4 + 8 * i;
      head[i] = packing.head_of(row);
      query[i] = packing.query_of(row);
    }
  }
};

/// Which keys a thread's rows see.
class RowMask {
 public:
  RowMask() = default;
  /// For `work`. The whole warp calls this.
  TW_DEVICE RowMask(const AttentionWork& work, const ThreadRows& rows)
      : visible_{work.mask.visible_keys(work.query + rows.query[0]),
                 work.mask.visible_keys(work.query + rows.query[1])},
        seen_by_all_(__shfl_sync(kFullMask, visible_[0], 0)) {}

  /// Sets to -inf those `scores`, of the tile of keys from `key` on, that must not count.
  template <AnyTensor Scores>
  TW_DEVICE void apply(Scores& scores, int key) const {
    const Tensor s = by_rows(scores);
    const int first = key + lane_index() % 4 * 2;
    const auto hide_if = [&](auto hidden) {
      for_each_index(s, [&](int i) {
        if (hidden(i % 2, i / 4 * 8 + i / 2 % 2)) s(i) = -INFINITY;
      });
    };
    if (key < 0) hide_if([&](int /*row*/, int step) { return step < -first; });
    if (key + 4 * size_v<decltype(s), 1> > seen_by_all_)
      hide_if([&](int row, int step) { return step >= visible_[row] - first; });
  }

 private:
  int visible_[2];
  int seen_by_all_;  // The rows of this warp.
};

/// The way out for a thread's rows of a finished tile: straight from registers, to O or to the SplitResults. Shared
/// memory has no room for them, and a row of a packed tile may go anywhere.
template <class T>
class RowOutput {
 public:
  RowOutput() = default;

  /// Ends the rows of `softmax`, which belong to `work`, and writes their log-sum-exp. The whole warp calls this.
  template <class Softmax>
  TW_DEVICE RowOutput(const AttentionProblem<T>& p, const SplitResults& results, const AttentionWork& work,
                      const ThreadRows& rows, Softmax& softmax) {
    const bool split = results.splits > 1;
    float* const log_sum_exps = split ? results.log_sum_exps : p.log_sum_exp;
    TW_UNROLL
    for (int i = 0; i < 2; ++i) {
      const auto [factor, log_sum_exp] = softmax.finish(i);
      const int head = work.head + rows.head[i], query = work.query + rows.query[i];
      const std::int64_t place = p.row_number(work.sequence, head, query) * results.splits + work.split;
      factor_[i] = factor;
      row_[i] = split ? static_cast<void*>(results.outputs + place * p.head_size) : p.o.row(work.sequence, head, query);
      const bool exists = query >= 0 && rows.query[i] < rows.queries;
      if (!exists) row_[i] = nullptr;
      if (exists && log_sum_exps != nullptr && lane_index() % 4 == 0) log_sum_exps[place] = log_sum_exp;
    }
  }

  /// Writes the rows of the accumulator `sums`. The whole warp calls this.
  template <AnyTensor Sums>
  TW_DEVICE void store(Sums& sums, const SplitResults& results) const {
    const Tensor o = by_rows(sums);
    if (results.splits > 1) {
      store_floats(o(0, _), 0);
      store_floats(o(1, _), 1);
    } else {
      store_rounded(o(0, _), 0);
      store_rounded(o(1, _), 1);
    }
  }

 private:
  template <class Values>
  TW_DEVICE void store_floats(const Values& values, int row) const {
    if (row_[row] == nullptr) return;
    auto* const out = static_cast<float2*>(row_[row]) + lane_index() % 4;
    __builtin_assume(__isGlobal(out));
    TW_UNROLL
    for (int i = 0; i < size_v<Values>; i += 2) out[2 * i] = {values(i) * factor_[row], values(i + 1) * factor_[row]};
  }

  // Four lanes hold a row's pairs in turn. They trade four pairs each, so that each has 16 neighbouring bytes.
  template <class Values>
  TW_DEVICE void store_rounded(const Values& values, int row) const {
    auto* const out = static_cast<uint4*>(row_[row]) + lane_index() % 4;
    TW_UNROLL
    for (int first = 0; first < size_v<Values>; first += 8) {
      std::uint32_t pairs[4];
      TW_UNROLL
      for (int i = 0; i < 4; ++i) {
        reinterpret_cast<Pair<T>&>(pairs[i]) =
            round_pair<T>(values(first + 2 * i) * factor_[row], values(first + 2 * i + 1) * factor_[row]);
      }
      trade<1>(pairs[0], pairs[1]);
      trade<1>(pairs[2], pairs[3]);
      trade<2>(pairs[0], pairs[2]);
      trade<2>(pairs[1], pairs[3]);
      if (row_[row] != nullptr) store_global(out + first / 2, {pairs[0], pairs[1], pairs[2], pairs[3]});
    }
  }

  // Transposes the 2 x 2 words of this lane and of the one whose number differs in `kBit`.
  template <int kBit>
  static TW_DEVICE void trade(std::uint32_t& left, std::uint32_t& right) {
    const bool upper = (lane_index() & kBit) != 0;
    const std::uint32_t got = __shfl_xor_sync(kFullMask, upper ? left : right, kBit);
    left = upper ? got : left;
    right = upper ? right : got;
  }

  void* row_[2];  // Null for a row that is not written.
  float factor_[2];
};

}  // namespace tw
