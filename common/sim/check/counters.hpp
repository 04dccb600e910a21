/// \file
/// Counts of the work that a launch executed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

namespace tw::sim {

/// What handlers count. Those that begin with kMax keep their largest value; the rest add up.
enum class Counter : uint8_t {
  kWarpInstructions,
  kThreadInstructions,
  kSharedLoadRequests,
  kSharedLoadWavefronts,
  kSharedLoadConflicts,
  kSharedLoadBytes,
  kSharedStoreRequests,
  kSharedStoreWavefronts,
  kSharedStoreConflicts,
  kSharedStoreBytes,
  kGlobalLoadRequests,
  kGlobalLoadSectors,
  kGlobalLoadBytes,
  kGlobalStoreRequests,
  kGlobalStoreSectors,
  kGlobalStoreBytes,
  kLocalLoadBytes,
  kLocalStoreBytes,
  kAtomics,
  kBlockBarriers,
  kFmaFlops,
  kMmaInstructions,
  kMmaFlops,
  kAsyncCopies,
  kAsyncCopyBytes,
  kAsyncCopiesOverlappingMma,
  kMmaWithCopyInFlight,
  kMmaByCopyingWarps,
  kAsyncStoresOverlappingMma,
  kExponentials,
  kExponentialsUnderOwnMma,
  kExponentialsOverlappingMma,
  kTmemLoadRequests,
  kTmemLoadBytes,
  kTmemStoreRequests,
  kTmemStoreBytes,
  kTmemLoadsOverlappingMma,
  kMmaIssuingThreads,
  kMmaFromTmem,
  kMmaAfterDrain,
  kCancelRequests,
  kClustersCancelled,
  kMaxCopyGroupsInFlight,
  kMaxTmemColumns,
  kMaxMmaWaitsPerArrival,
  kMaxMmaGroupsInFlight,
};
inline constexpr size_t kCounterCount = static_cast<size_t>(Counter::kMaxMmaGroupsInFlight) + 1;

/// Counts by name; docs/simulator.md defines each. A launch's map holds every name, a line's only those above zero.
using Counters = std::map<std::string, uint64_t>;

/// The work of a launch, or of one source line in it.
struct Profile {
  Counters counters;
  Counters instructions;  ///< Executions by a warp of each opcode with its modifiers, such as "ld.global.v4.f32".
};

}  // namespace tw::sim
