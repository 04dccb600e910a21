/// \file
/// How a launch works, as opposed to whether it does: the part of the report that only `tw review` asks for.
#pragma once

#include <map>
#include <vector>

#include "check/anatomy/barrier_log.hpp"
#include "check/anatomy/descriptor_log.hpp"
#include "check/tally.hpp"

namespace tw::sim {

/// What the requests of one instruction cost: wavefronts in shared memory, and sectors in global memory.
struct Cost {
  Request request = Request::kSharedLoad;
  Place place;
  uint64_t requests = 0;
  uint64_t spent = 0;
  uint64_t wasted = 0;  ///< Beyond what the same lanes would need without bank conflicts, or side by side.
};

struct AnatomySummary {
  std::vector<BarrierSummary> barriers;
  std::vector<Description> descriptions;
  std::vector<Cost> costs;  ///< Those with any waste, one for each place, the most wasteful first.
};

/// Watches the launch that runs while it exists. Launches never overlap, so there is at most one.
class Anatomy {
 public:
  Anatomy() { watching = this; }
  Anatomy(const Anatomy&) = delete;
  Anatomy& operator=(const Anatomy&) = delete;
  ~Anatomy() { watching = nullptr; }

  /// Null in an ordinary run, which so pays one test for each barrier, copy and request.
  static Anatomy* current() { return watching; }

  void count(const Warp& warp, Request request, uint64_t spent, uint64_t needed);
  [[nodiscard]] AnatomySummary summary() const { return {barriers.summaries(), descriptors.descriptions(), costs()}; }

  BarrierLog barriers;
  DescriptorLog descriptors;

 private:
  [[nodiscard]] std::vector<Cost> costs() const;

  static inline Anatomy* watching = nullptr;

  std::map<std::pair<uint32_t, Request>, Cost> costs_;  // By instruction.
};

}  // namespace tw::sim
