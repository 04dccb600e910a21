/// @file
/// Warpgroups that start their products in a fixed order, so that they do not all reach their softmax at once.
#pragma once

#include "tw/arch/thread.cuh"

namespace tw {

/// Turns for `kGroups` warpgroups, on the named barriers 1 to `kGroups`. They guard no memory: the result is the same
/// without them. Every thread of those warpgroups makes each call, and all take the same number of turns.
template <int kGroups>
class RoundRobin {
 public:
  /// For a thread of warpgroup `group`, counted from 0, which has the first turn.
  TW_DEVICE explicit RoundRobin(int group) : group_(group) {
    if (group == kGroups - 1) pass();
  }

  /// Calls `start` in this warpgroup's next turn.
  template <class Start>
  TW_DEVICE void in_turn(Start start) const {
    wait();
    start();
    pass();
  }

  /// Takes up the last turn that was passed on, so that no barrier is left half full.
  TW_DEVICE void finish() const {
    if (group_ == 0) wait();
  }

 private:
  static constexpr int kGiverAndTaker = 2 * kWarpgroupSize;

  TW_DEVICE void wait() const {
    if constexpr (kGroups > 1) named_barrier_sync(1 + group_, kGiverAndTaker);
  }
  TW_DEVICE void pass() const {
    if constexpr (kGroups > 1) named_barrier_arrive(1 + (group_ + 1) % kGroups, kGiverAndTaker);
  }

  int group_;
};

}  // namespace tw
