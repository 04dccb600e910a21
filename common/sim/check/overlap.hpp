/// \file
/// Counts how far a CTA's program lets loads, stores and other work run beside its MMAs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "check/counters.hpp"
#include "check/history.hpp"

namespace tw::sim {

class Warp;

/// A copy and an MMA overlap unless one is known to be over when the other starts. That depends on the program's waits,
/// and not on the schedule.
class OverlapMeter {
 public:
  /// The current instruction starts a copy into shared memory. Copies of one `batch` complete together.
  void copy_issued(Warp& warp, EventId event, LaneMask lanes, uint64_t batch);
  /// Adds `amount` to `counter` if the current instruction overlaps an MMA, be that one that is issued later.
  void count_if_overlapping(Warp& warp, Counter counter, uint32_t amount);
  /// The current instruction starts an MMA, which lasts as long as `event`, and which a group of `issuing_warps` issue
  /// together. Says whether the warp knows of a copy in flight.
  bool mma_issued(Warp& warp, EventId event, unsigned issuing_warps = 4);
  /// Whether the warp has issued an MMA, and does not know that it is over.
  [[nodiscard]] bool has_own_mma_running(Warp& warp) const;

 private:
  struct Batch {
    uint64_t key;
    EventId event;  // Of its latest copy.
    LaneMask lanes;
    uint32_t line;
    uint32_t uncounted;  // Copies that have not been seen to overlap.
  };
  struct Work {
    Actor actor;
    Epoch epoch;
    uint32_t line;
    Counter counter;
    uint64_t uncounted;
  };
  struct Viewpoint {
    EventId last_mma = 0;
    bool has_copied = false;
    size_t work_seen = 0;
    size_t first_open = 0;  // The warp knows that all earlier batches are over.
    // The last answer, which holds until a copy is issued or the warp synchronises.
    uint64_t copies = 0;
    Epoch epoch = 0;
    Clock clock;
    uint32_t in_flight = 0;
  };

  bool mma_may_be_running(Warp& warp) const;
  uint32_t survey(Warp& warp, Viewpoint& view);
  void credit_work(Warp& warp, Viewpoint& view, unsigned issuing_warps);

  std::vector<Batch> batches_;
  std::vector<Work> work_;  // What overlapped no earlier MMA.
  size_t work_shown_ = 0;   // So many entries have been shown to an MMA, and may not grow.
  uint64_t copies_ = 0;
  std::array<Viewpoint, 32> views_;
};

}  // namespace tw::sim
