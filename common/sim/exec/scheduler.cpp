#include "exec/scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "check/deadlock.hpp"
#include "exec/address.hpp"
#include "exec/card.hpp"
#include "exec/deadline.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr uint64_t kResidentClusters = 2;
constexpr uint64_t kRequestsPerRefusal = 6;
constexpr uint32_t kShortestTurn = 16, kLongestTurn = 2048;
/// A spin that the simulator does not recognise must not keep the block that it waits for from starting.
constexpr uint64_t kStepsBetweenAdmissions = 4'000'000;
/// How long a wait takes to time out. Kernels that back off read the clock.
constexpr uint64_t kTimeoutNanoseconds = 1'000'000;
constexpr uint32_t kMaxTimeouts = 256;
constexpr uint64_t kMaxPollingSteps = 20'000'000;

/// An upper bound, since PTX does not say how many registers ptxas will use.
uint64_t ctas_per_sm(const Launch& launch) {
  const uint64_t shared =
      launch.kernel().static_shared_bytes + launch.config().dynamic_shared_bytes + Card::kReservedSharedBytes;
  const uint64_t by_shared = card_of(launch.options().arch)->shared_bytes_per_sm / shared;
  const uint64_t by_threads = Card::kThreadsPerSm / round_up(launch.config().block.count(), kWarpSize);
  return std::clamp<uint64_t>(std::min(by_threads, by_shared), 1, Card::kBlocksPerSm);
}

}  // namespace

Scheduler::Scheduler(Launch& launch)
    : launch_(launch),
      random_state_(launch.options().seed),
      cluster_count_(launch.config().grid.count() / launch.config().cluster.count()),
      capacity_(
          std::max<uint64_t>(launch.options().sm_count * ctas_per_sm(launch) / launch.config().cluster.count(), 1)),
      wanted_(std::min(kResidentClusters, capacity_)) {
  constexpr uint64_t kMaxCtas = History::kNobody / kActorsPerCta;
  if (launch.config().grid.count() > kMaxCtas) {
    throw Stop(Outcome::kMemoryLimit, "The simulator runs at most " + std::to_string(kMaxCtas) + " blocks a launch.");
  }
}

// SplitMix64. The standard library's shuffles differ between implementations, and a seed must not.
uint64_t Scheduler::random() {
  uint64_t z = random_state_ += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

template <class T>
void Scheduler::shuffle(std::vector<T>& items) {
  for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random() % left]);
}

uint32_t Scheduler::take_next_cluster() {
  // Seed 0 starts blocks in order. Other seeds mix those that a GPU could start together.
  if (wave_.empty()) {
    wave_.resize(std::min(capacity_, cluster_count_ - admitted_));
    std::iota(wave_.rbegin(), wave_.rend(), static_cast<uint32_t>(admitted_));
    if (launch_.options().seed != 0) shuffle(wave_);
  }
  const uint32_t next = wave_.back();
  wave_.pop_back();
  ++admitted_;
  return next;
}

std::optional<uint32_t> Scheduler::cancel_cluster() {
  if (admitted_ == cluster_count_) return std::nullopt;
  // The first request is always granted, so that a kernel which can take work over does.
  if (std::exchange(has_cancelled_, true) && launch_.options().seed != 0 && random() % kRequestsPerRefusal == 0)
    return std::nullopt;
  return take_next_cluster() * static_cast<uint32_t>(launch_.config().cluster.count());
}

bool Scheduler::admit() {
  const uint64_t before = admitted_;
  while (resident_.size() < wanted_ && admitted_ < cluster_count_) {
    const uint32_t number = take_next_cluster();
    Cluster& cluster = *resident_.emplace_back(std::make_unique<Cluster>());
    const auto size = static_cast<uint32_t>(launch_.config().cluster.count());
    cluster.barrier.missing = size * launch_.config().block.count();
    for (; cluster.live_ctas < size; ++cluster.live_ctas) {
      cluster.ctas.push_back(std::make_unique<Cta>(launch_, cluster, number * size + cluster.live_ctas));
      for (const auto& warp : cluster.ctas.back()->warps) warps_.push_back(warp.get());
    }
    steps_at_admission_ = steps_;
  }
  return admitted_ != before;
}

void Scheduler::retire() {
  std::erase_if(warps_, [](const Warp* warp) { return warp->alive() == 0; });
  std::erase_if(resident_, [](const auto& cluster) { return cluster->live_ctas == 0; });
}

uint64_t Scheduler::run_round(bool overtake) {
  const uint64_t before = steps_;
  shuffle(warps_);
  for (Warp* warp : warps_) {
    if (std::exchange(warp->state().changes_seen, launch_.changes()) != launch_.changes()) warp->wake(Wait::kPoll);
    const uint32_t executed = warp->run(kShortestTurn + random() % kLongestTurn, overtake);
    steps_ += executed;
    launch_.advance_clock(executed);
    if (steps_ > launch_.options().step_limit) {
      warp->stop(Outcome::kStepLimit, "The kernel was still running at the step limit of " +
                                          std::to_string(launch_.options().step_limit) + " warp instructions.");
    }
  }
  return steps_ - before;
}

bool Scheduler::has_stalled(bool polls_memory) {
  if (std::exchange(stall_progress_, launch_.progress()) != launch_.progress()) {
    stall_steps_ = steps_;
    stall_rounds_ = 0;
    stall_states_.clear();
    return false;
  }
  if (++stall_rounds_ <= kMaxTimeouts) {
    size_t state = 0;
    for (const Warp* warp : warps_) state += warp->register_hash() * (2 * warp->state().clocks.actor() + 1);
    return !stall_states_.insert(state).second;
  }
  if (!polls_memory) return true;
  // The loop counts its turns, so it may mean to give up one day.
  if (steps_ - stall_steps_ > kMaxPollingSteps) {
    throw Stop(Outcome::kStepLimit,
               "Every thread left is polling memory that nothing changes, and still was at the "
               "step limit of " +
                   std::to_string(kMaxPollingSteps) + " such instructions.");
  }
  return false;
}

void Scheduler::unblock() {
  bool polls_memory = false;
  bool polls_global = false;
  bool polls_mbarrier = false;
  for (const Warp* warp : warps_) {
    for (const Path& path : warp->paths()) {
      polls_mbarrier |= path.wait == Wait::kMbarrier;
      polls_memory |= path.wait == Wait::kPoll;
      polls_global |= path.wait == Wait::kPoll && space_of(path.key) == Space::kGlobal;
    }
  }
  if (polls_global) {
    wanted_ = std::min(2 * resident_.size(), capacity_);
    if (admit()) return;
  }
  if ((!polls_memory && !polls_mbarrier) || has_stalled(polls_memory)) {
    report_deadlock(launch_, resident_, polls_global ? cluster_count_ - admitted_ : 0);
    throw Stop(Outcome::kHung, "");
  }
  launch_.advance_clock(kTimeoutNanoseconds);
  for (Warp* warp : warps_) {
    warp->wake_if([warp](const Path& path) {
      if (path.wait == Wait::kMbarrier) warp->state().timed_out |= path.lanes;
      return path.wait == Wait::kMbarrier || path.wait == Wait::kPoll;
    });
  }
}

void Scheduler::run() {
  for (admit(); !resident_.empty(); admit()) {
    if (run_round(false) == 0 && run_round(true) == 0) unblock();
    if (launch_.options().stops_at_first_error && launch_.reporter().has_error()) throw Stop(Outcome::kFirstError, "");
    retire();
    if (is_past_deadline()) throw Stop(Outcome::kStepLimit, "A kernel was still running at the time limit.");
    if (steps_ - steps_at_admission_ > kStepsBetweenAdmissions) wanted_ = std::min(resident_.size() + 1, capacity_);
  }
}

}  // namespace tw::sim
