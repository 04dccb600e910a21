/// \file
/// Decides which CTAs are resident and which warp runs next.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "exec/cta.hpp"

namespace tw::sim {

/// Runs warps in a seeded order, for seeded lengths of time. Only a few clusters are resident, which keeps the CPU's
/// caches warm; more start, up to what the GPU could hold, when those wait on global memory.
class Scheduler {
 public:
  explicit Scheduler(Launch& launch);

  /// Returns when the grid has finished. Throws Stop.
  void run();

  /// Withdraws a cluster that has not started, and returns the number of its first CTA. Seeds other than 0 now and then
  /// refuse although some are left, as a GPU does when a more urgent kernel wants the room.
  std::optional<uint32_t> cancel_cluster();
  /// By CTA, the write of the first response that told it of a refusal.
  [[nodiscard]] std::map<uint32_t, EventId>& refusals() { return refusals_; }

 private:
  uint64_t random();
  template <class T>
  void shuffle(std::vector<T>& items);

  uint32_t take_next_cluster();
  bool admit();
  void retire();
  uint64_t run_round(bool overtake);
  /// Nothing can run: starts more clusters, lets waits time out, or ends the launch as hung.
  void unblock();
  [[nodiscard]] bool has_stalled(bool polls_memory);

  Launch& launch_;
  uint64_t random_state_;
  uint64_t steps_ = 0;

  uint64_t cluster_count_;
  uint64_t capacity_;      // In clusters.
  uint64_t wanted_;        // How many are kept resident.
  uint64_t admitted_ = 0;  // Or cancelled.
  bool has_cancelled_ = false;
  std::map<uint32_t, EventId> refusals_;
  uint64_t steps_at_admission_ = 0;
  std::vector<uint32_t> wave_;  // The clusters that may start next, in any order.
  std::vector<std::unique_ptr<Cluster>> resident_;
  std::vector<Warp*> warps_;

  // Since the launch last made progress.
  uint64_t stall_progress_ = UINT64_MAX;
  uint64_t stall_steps_ = 0;
  uint32_t stall_rounds_ = 0;
  std::set<size_t> stall_states_;
};

}  // namespace tw::sim
