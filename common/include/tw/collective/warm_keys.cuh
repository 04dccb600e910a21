/// @file
/// Putting memory to work while an attention kernel is still starting.
#pragma once

#include "tw/arch/cache.cuh"
#include "tw/collective/attention_schedule.hpp"

namespace tw {

/// Has L2 fetch this block's first keys and values, which matters when the whole kernel lasts only microseconds. Like
/// WarmStart, it needs no wait for the previous kernel. Lengths in device memory would, so with those it does nothing.
/// In each block, `threads` threads call this, each with its own number `thread`.
template <int kHead, class T, class Schedule>
TW_DEVICE void warm_keys(const AttentionProblem<T>& p, const Schedule& schedule, int thread, int threads) {
  constexpr int kLine = 128 / sizeof(T), kLinesInRow = kHead / kLine;
  constexpr int kRows = 128 * 1024 / (2 * kHead * sizeof(T));
  if (p.query_lengths != nullptr || p.key_lengths != nullptr) return;
  const AttentionWork work = schedule.first_work(p, blockIdx.x);
  const int kv_head = p.kv_head_of(work.head);
  const int first = max(0, work.first_key);
  TW_NO_UNROLL
  for (int line = thread; line < min(kRows, work.end_key - first) * kLinesInRow; line += threads) {
    const int key = first + line / kLinesInRow, feature = line % kLinesInRow * kLine;
    prefetch_to_l2(p.k.row(work.sequence, kv_head, key) + feature);
    prefetch_to_l2(p.v.row(work.sequence, kv_head, key) + feature);
  }
}

}  // namespace tw
