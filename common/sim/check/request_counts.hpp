/// \file
/// Adds the cost of the current instruction's loads and stores to the launch's counters.
#pragma once

#include <cstdint>

#include "exec/lanes.hpp"

namespace tw::sim {

class Warp;

/// Counts the wavefronts, sectors and bytes of one load or store by `lanes`, in whichever spaces it reaches.
void count_request(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned width, bool is_load);
/// The same for a request that is known to be in one space, and moves `bytes` in all.
void count_shared_request(Warp& warp, int wavefronts, int ideal, unsigned width, bool is_load, uint64_t bytes);
void count_global_request(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned width, bool is_load,
                          uint64_t bytes);

}  // namespace tw::sim
