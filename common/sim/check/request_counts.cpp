#include "check/request_counts.hpp"

#include <algorithm>

#include "check/access_cost.hpp"
#include "check/anatomy/anatomy.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"
#include "exec/vectorised.hpp"
#include "exec/warp.hpp"

namespace tw::sim {
namespace {

TW_SIM_VECTORISED LaneMask lanes_in_window(const PerLane<uint64_t>& addresses, uint64_t window) {
  return lanes_where([&](unsigned lane) { return static_cast<uint32_t>(addresses[lane] >> 32) == window >> 32; });
}

void count_shared(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes, int width, bool is_load) {
  PerLane<uint32_t> offsets;
  std::ranges::transform(addresses, offsets.begin(), [](uint64_t address) { return static_cast<uint32_t>(address); });
  const int wavefronts = (is_load ? shared_load_wavefronts : shared_store_wavefronts)(offsets.data(), lanes, width);
  const int ideal = wavefronts == 1 ? 1 : ideal_wavefronts(offsets.data(), lanes, width, is_load);
  count_shared_request(warp, wavefronts, ideal, width, is_load, lane_count(lanes) * width);
}

}  // namespace

void count_shared_request(Warp& warp, int wavefronts, int ideal, unsigned width, bool is_load, uint64_t bytes) {
  warp.count(is_load ? Counter::kSharedLoadRequests : Counter::kSharedStoreRequests, 1);
  warp.count(is_load ? Counter::kSharedLoadWavefronts : Counter::kSharedStoreWavefronts, wavefronts);
  warp.count(is_load ? Counter::kSharedLoadConflicts : Counter::kSharedStoreConflicts, std::max(wavefronts - ideal, 0));
  warp.count(is_load ? Counter::kSharedLoadBytes : Counter::kSharedStoreBytes, bytes);
  const Request request = is_load ? Request::kSharedLoad : Request::kSharedStore;
  warp.launch().tally().add_width(warp.current().line, request, width);
  if (Anatomy* anatomy = Anatomy::current()) anatomy->count(warp, request, wavefronts, ideal);
}

void count_global_request(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned width, bool is_load,
                          uint64_t bytes) {
  if (lanes == 0) return;
  warp.count(is_load ? Counter::kGlobalLoadRequests : Counter::kGlobalStoreRequests, 1);
  const int sectors = global_sectors(addresses.data(), lanes);
  warp.count(is_load ? Counter::kGlobalLoadSectors : Counter::kGlobalStoreSectors, sectors);
  warp.count(is_load ? Counter::kGlobalLoadBytes : Counter::kGlobalStoreBytes, bytes);
  const Request request = is_load ? Request::kGlobalLoad : Request::kGlobalStore;
  warp.launch().tally().add_width(warp.current().line, request, width);
  if (Anatomy* anatomy = Anatomy::current())
    anatomy->count(warp, request, sectors, (lane_count(lanes) * width + 31) / 32);
}

void count_request(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned width, bool is_load) {
  while (lanes != 0) {
    const uint64_t first = addresses[first_lane(lanes)];
    const Space space = space_of(first);
    LaneMask alike = lanes & lanes_in_window(addresses, first);
    if (space == Space::kGlobal) {
      for (const unsigned lane : LanesOf(lanes & ~alike)) {
        if (space_of(addresses[lane]) == Space::kGlobal) alike |= lane_bit(lane);
      }
      count_global_request(warp, addresses, alike, width, is_load, lane_count(alike) * width);
    } else if (space == Space::kShared) {
      count_shared(warp, addresses, alike, static_cast<int>(std::min(width, 16U)), is_load);
    } else if (space == Space::kLocal) {
      warp.count(is_load ? Counter::kLocalLoadBytes : Counter::kLocalStoreBytes, lane_count(alike) * width);
    }
    lanes &= ~alike;
  }
}

}  // namespace tw::sim
