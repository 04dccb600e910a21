#include "check/overlap.hpp"

#include <algorithm>
#include <span>

#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// Bounds the work for a kernel that never waits for its copies.
constexpr size_t kMaxOpenBatches = 512;
/// A loop's work shares an entry with one of so many before it.
constexpr size_t kMergeWindow = 32;

const Clock& clock_of(Warp& warp) {
  return warp.state().clocks.known().group_of(first_lane(warp.active())).knowledge.ordinary;
}

/// Whether some lane of the warp knows that the event is over.
bool is_over(Warp& warp, EventId event, LaneMask lanes) {
  return warp.launch().history().unaware(event, lane_bit(first_lane(lanes)), warp.state().clocks, kAllLanes) !=
         kAllLanes;
}

}  // namespace

bool OverlapMeter::mma_may_be_running(Warp& warp) const {
  return std::ranges::any_of(views_, [&warp](const Viewpoint& view) {
    return view.last_mma != 0 && !is_over(warp, view.last_mma, kAllLanes);
  });
}

void OverlapMeter::copy_issued(Warp& warp, EventId event, LaneMask lanes, uint64_t batch) {
  ++copies_;
  warp.count(Counter::kAsyncCopies, 1);
  views_[warp.index()].has_copied = true;
  const bool overlaps = mma_may_be_running(warp);
  if (overlaps) warp.count(Counter::kAsyncCopiesOverlappingMma, 1);
  if (batches_.empty() || batches_.back().key != batch) {
    warp.launch().budget().charge(2 * sizeof(Batch));
    batches_.push_back({batch, event, lanes, warp.current().line, 0});
  }
  batches_.back().uncounted += overlaps ? 0 : 1;
}

bool OverlapMeter::has_own_mma_running(Warp& warp) const {
  const EventId last = views_[warp.index()].last_mma;
  return last != 0 && !is_over(warp, last, kAllLanes);
}

void OverlapMeter::count_if_overlapping(Warp& warp, Counter counter, uint32_t amount) {
  if (mma_may_be_running(warp)) {
    warp.count(counter, amount);
    return;
  }
  const WarpClocks& clocks = warp.state().clocks;
  const Work work{clocks.actor(), clocks.epoch(), warp.current().line, counter, amount};
  for (Work& recent : std::span(work_).last(std::min(work_.size() - work_shown_, kMergeWindow))) {
    if (recent.actor != work.actor || recent.epoch != work.epoch || recent.line != work.line) continue;
    if (recent.counter != counter) continue;
    recent.uncounted += amount;
    return;
  }
  warp.launch().budget().charge(2 * sizeof(Work));
  work_.push_back(work);
}

/// Credits the work that this MMA need not have waited for.
void OverlapMeter::credit_work(Warp& warp, Viewpoint& view, unsigned issuing_warps) {
  const WarpClocks& clocks = warp.state().clocks;
  const Clock& clock = clock_of(warp);
  for (work_shown_ = work_.size(); view.work_seen < work_.size(); ++view.work_seen) {
    Work& work = work_[view.work_seen];
    // Warps that issue an MMA together have each waited for the others.
    if (work.actor / issuing_warps == clocks.actor() / issuing_warps) continue;
    if (work.uncounted == 0 || clock.lanes_at(work.actor, work.epoch) != 0) continue;
    warp.launch().tally().add(work.line, work.counter, std::exchange(work.uncounted, 0));
  }
}

/// Credits the copies that this MMA overlaps, and returns how many batches the warp knows to be in flight.
uint32_t OverlapMeter::survey(Warp& warp, Viewpoint& view) {
  const WarpClocks& clocks = warp.state().clocks;
  std::vector<uint64_t> in_flight;
  if (batches_.size() > kMaxOpenBatches) view.first_open = std::max(view.first_open, batches_.size() - kMaxOpenBatches);
  for (size_t i = view.first_open; i < batches_.size(); ++i) {
    Batch& batch = batches_[i];
    if (is_over(warp, batch.event, batch.lanes)) {
      if (i == view.first_open) ++view.first_open;
      continue;
    }
    warp.launch().tally().add(batch.line, Counter::kAsyncCopiesOverlappingMma, std::exchange(batch.uncounted, 0));
    // Each warp has its own cp.async groups; a bulk copy serves every warp that knows it has started.
    const Event& copy = warp.launch().history()[batch.event];
    const bool has_started = copy.actor == clocks.actor() ||
                             (copy.kind.agent == Agent::kBulk && view.clock.lanes_at(copy.actor, copy.epoch) != 0);
    if (has_started && std::ranges::count(in_flight, batch.key) == 0) in_flight.push_back(batch.key);
  }
  return static_cast<uint32_t>(in_flight.size());
}

bool OverlapMeter::mma_issued(Warp& warp, EventId event, unsigned issuing_warps) {
  Viewpoint& view = views_[warp.index()];
  view.last_mma = event;
  if (view.has_copied && this == &warp.cta().overlap) warp.count(Counter::kMmaByCopyingWarps, 1);
  credit_work(warp, view, issuing_warps);
  const WarpClocks& clocks = warp.state().clocks;
  const Clock& clock = clock_of(warp);
  if (view.copies != copies_ || view.epoch != clocks.epoch() || view.clock != clock) {
    view.copies = copies_;
    view.epoch = clocks.epoch();
    view.clock = clock;
    view.in_flight = survey(warp, view);
  }
  warp.count(Counter::kMaxCopyGroupsInFlight, view.in_flight);
  return view.in_flight != 0;
}

}  // namespace tw::sim
