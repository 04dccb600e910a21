#include "exec/barriers.hpp"

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr const char* kRoundCure =
    "Count every warp that uses the barrier, and let a warp that only arrives learn that the last round is over "
    "through a second barrier.";

void deliver_vote(Warp& warp, const Path& path, const NamedBarrier& barrier) {
  const auto action = path.waits_at->options<BarrierAction>();
  if (action == BarrierAction::kSync) return;
  uint32_t result = barrier.votes;
  if (action == BarrierAction::kAll) result = barrier.votes == barrier.voters ? 1 : 0;
  if (action == BarrierAction::kAny) result = barrier.votes != 0 ? 1 : 0;
  for (const unsigned lane : LanesOf(path.lanes)) warp.set(path.waits_at->operands.back(), lane, result);
}

void complete_if_full(Cta& cta, unsigned id) {
  NamedBarrier& barrier = cta.barriers[id];
  const uint32_t needed = barrier.expected != 0 ? barrier.expected / kWarpSize : cta.live_warps;
  if (barrier.warps == 0 || lane_count(barrier.warps) < needed) return;
  if (barrier.expected == 0) barrier.gathered.join(cta.exited);
  for (const unsigned index : LanesOf(barrier.warps)) {
    Warp& warp = *cta.warps[index];
    warp.wake_if([&](const Path& path) {
      if (path.wait != Wait::kBarrier || path.key != id) return false;
      warp.state().clocks.acquire(path.lanes, barrier.gathered);
      deliver_vote(warp, path, barrier);
      barrier.waiters |= 1U << index;
      return true;
    });
  }
  cta.previous_rounds[id] = std::exchange(barrier, {});
}

/// A warp that does not know of every arrival of the previous round might have taken the place of one of them.
void require_previous_round_over(Warp& warp, unsigned id, const Clock& past) {
  const NamedBarrier& previous = warp.cta().previous_rounds[id];
  if (has_lane(previous.waiters, warp.index())) return;
  for (const unsigned other : LanesOf(previous.warps)) {
    if (past.lanes_at(warp.cta().number * kActorsPerCta + other, previous.epochs[other]) != 0) continue;
    warp.report("barrier-misuse", first_lane(warp.active()),
                "Barrier " + std::to_string(id) + " expects " +
                    counted(lane_count(previous.warps) * kWarpSize, "thread") +
                    ", and nothing keeps this warp from arriving in place of warp " + std::to_string(other) +
                    " in the round before. Which warps meet depends on timing.",
                kRoundCure);
    return;
  }
}

/// A warp arrives with its last live lane.
void count_warp_if_whole(Warp& warp, unsigned id) {
  LaneMask& arrived = warp.state().at_barrier[id];
  if (arrived == 0 || (warp.alive() & ~arrived) != 0) return;
  NamedBarrier& barrier = warp.cta().barriers[id];
  barrier.epochs[warp.index()] = warp.state().clocks.epoch();
  const Knowledge past = warp.state().clocks.release(std::exchange(arrived, 0));
  require_previous_round_over(warp, id, past.ordinary);
  barrier.gathered.join(past);
  barrier.warps |= 1U << warp.index();
}

void complete_warp_barrier(Warp& warp, LaneMask members, LaneMask arriving) {
  const auto is_here = [members](const Path& path) { return path.wait == Wait::kWarpBarrier && path.key == members; };
  LaneMask present = arriving;
  for (const Path& path : warp.paths()) present |= is_here(path) ? path.lanes : 0;
  if ((members & warp.alive() & ~present) != 0) {
    warp.block(arriving, Wait::kWarpBarrier, members);
    return;
  }
  warp.state().clocks.synchronise(present | (members & ~warp.alive()));
  warp.wake_if(is_here);
}

void complete_if_full(Cluster& cluster) {
  ClusterBarrier& barrier = cluster.barrier;
  if (barrier.missing != 0) return;
  ++barrier.phases;
  barrier.completed = barrier.gathered;
  for (const auto& cta : cluster.ctas) {
    for (const auto& warp : cta->warps) {
      barrier.missing += lane_count(warp->alive());
      warp->state().cluster_arrived = 0;
      warp->wake(Wait::kClusterBarrier);
    }
  }
}

}  // namespace

void arrive_at_barrier(Warp& warp, unsigned id, uint32_t threads, BarrierAction action, LaneMask votes) {
  constexpr const char* kCure = "Give every use of the barrier the same count: 32 for each warp that takes part.";
  const unsigned lane = first_lane(warp.active());
  Cta& cta = warp.cta();
  const std::string name = "Barrier " + std::to_string(id);
  if (id >= cta.barriers.size() || threads % kWarpSize != 0) {
    warp.report("barrier-misuse", lane,
                name + " with a count of " + std::to_string(threads) +
                    " cannot be: barriers are numbered 0 to 15, and count whole warps.",
                kCure);
    warp.stop(Outcome::kIllegalInstruction);
  }
  NamedBarrier& barrier = cta.barriers[id];
  const auto count_of = [&cta](uint32_t expected) { return expected != 0 ? expected : cta.warps.size() * kWarpSize; };
  if (barrier.warps != 0 && count_of(barrier.expected) != count_of(threads)) {
    warp.report("barrier-misuse", lane,
                name + " is told to expect " + counted(count_of(threads), "thread") + " here, but " +
                    std::to_string(count_of(barrier.expected)) + " by the warps that have already arrived.",
                kCure);
  }
  if (has_lane(barrier.warps, warp.index())) {
    warp.report("barrier-misuse", lane, name + " is reached twice by one warp before it has completed.", kRoundCure);
  }
  if (Anatomy* anatomy = Anatomy::current())
    anatomy->barriers.reached_named(warp, id, threads, action != BarrierAction::kArrive);
  barrier.expected = threads;
  barrier.votes += lane_count(votes);
  barrier.voters += lane_count(warp.active());
  warp.state().at_barrier[id] |= warp.active();
  if (action != BarrierAction::kArrive) warp.block(warp.active(), Wait::kBarrier, id);
  if (count_of(threads) == count_of(0)) warp.count(Counter::kBlockBarriers, 1);
  count_warp_if_whole(warp, id);
  complete_if_full(cta, id);
}

void arrive_at_warp_barrier(Warp& warp, LaneMask lanes, LaneMask members) {
  if (const LaneMask strangers = lanes & ~members; strangers != 0) warp.report_stranger(first_lane(strangers), members);
  complete_warp_barrier(warp, members, lanes);
}

void arrive_at_cluster_barrier(Warp& warp, bool releases) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.reached_cluster(warp, false);
  WarpState& state = warp.state();
  const LaneMask lanes = warp.active();
  if ((state.cluster_owed & lanes) != 0) {
    warp.report("barrier-misuse", first_lane(state.cluster_owed & lanes),
                "This thread arrives at the cluster barrier twice without waiting in between.",
                "Pair each barrier.cluster.arrive with a barrier.cluster.wait.");
  }
  ClusterBarrier& barrier = warp.cta().cluster.barrier;
  barrier.gathered.join(releases ? state.clocks.release(lanes) : state.clocks.release_relaxed(lanes, Scope::kCluster));
  barrier.missing -= lane_count(lanes & ~state.cluster_arrived);
  state.cluster_arrived |= lanes;
  state.cluster_owed |= lanes;
  complete_if_full(warp.cta().cluster);
}

void wait_at_cluster_barrier(Warp& warp) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.reached_cluster(warp, true);
  WarpState& state = warp.state();
  const LaneMask through = warp.active() & state.cluster_owed & ~state.cluster_arrived;
  state.cluster_owed &= ~through;
  state.clocks.acquire(through, warp.cta().cluster.barrier.completed);
  warp.retry(warp.active() & ~through, Wait::kClusterBarrier);
}

void leave_barriers(Warp& warp, LaneMask lanes, const Knowledge& past) {
  for (size_t i = 0; i < warp.paths().size(); ++i) {
    const Path path = warp.paths()[i];
    if (path.wait == Wait::kWarpBarrier) complete_warp_barrier(warp, static_cast<LaneMask>(path.key), 0);
  }
  Cta& cta = warp.cta();
  for (unsigned id = 0; id < cta.barriers.size(); ++id) {
    count_warp_if_whole(warp, id);
    complete_if_full(cta, id);
  }
  ClusterBarrier& barrier = cta.cluster.barrier;
  if (cta.cluster.ctas.size() > 1) barrier.gathered.join(past);
  barrier.missing -= lane_count(lanes & ~warp.state().cluster_arrived);
  complete_if_full(cta.cluster);
}

}  // namespace tw::sim
