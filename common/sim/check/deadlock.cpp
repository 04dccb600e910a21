#include "check/deadlock.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "exec/address.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr size_t kMaxSentences = 4;

/// What the threads at one instruction wait for.
struct Explanation {
  int suspicion;  // Most waits are only the consequence of another. The likeliest cause is told first.
  std::string text;
  const char* cure;
};

struct Waiters {
  const Warp* first;
  Path path;
  Explanation explanation;
  int64_t threads;
};

Explanation explain_mbarrier(const Warp& warp, const Path& path) {
  const Mbarrier& barrier = warp.cta().mbarriers.at(to_generic(Space::kShared, path.key));
  const std::string text =
      "on " + barrier.name() + " for parity " + std::to_string(path.key >> 32) + ": " + barrier.progress();
  if (barrier.has_byte_mismatch() && barrier.pending() == 0) {
    return {9, text, "Make expect_tx count exactly the bytes of the copies that signal this barrier."};
  }
  return {barrier.has_some_arrivals() ? 7 : 4, text,
          "Make the count of mbarrier.init equal the arrivals of one phase, and check the parity: the first phase is "
          "waited for with 0."};
}

Explanation explain_barrier(const Warp& warp, const Path& path) {
  const NamedBarrier& barrier = warp.cta().barriers[path.key];
  const uint32_t expected = barrier.expected != 0 ? barrier.expected : warp.cta().live_warps * kWarpSize;
  return {3,
          "at barrier " + std::to_string(path.key) + ", which " +
              std::to_string(lane_count(barrier.warps) * kWarpSize) + " of " + counted(expected, "thread") +
              " have reached",
          "Let every thread that the barrier counts reach it, the same number of times."};
}

Explanation explain(const Warp& warp, const Path& path) {
  constexpr const char* kConvergeCure =
      "Move the instruction out of the divergent branch, or name only the lanes that reach it in the mask.";
  switch (path.wait) {
    case Wait::kMbarrier: return explain_mbarrier(warp, path);
    case Wait::kBarrier: return explain_barrier(warp, path);
    case Wait::kClusterBarrier:
      return {2,
              "at the cluster barrier, where " +
                  counted(static_cast<int64_t>(warp.cta().cluster.barrier.missing), "arrival") + " are missing",
              "Let every thread of every block of the cluster arrive, then wait."};
    case Wait::kPoll: {
      const Buffer* buffer = space_of(path.key) == Space::kShared ? warp.cta().nearest_shared(path.key)
                                                                  : warp.launch().memory().nearest(path.key);
      return {5, "for a change to " + (buffer != nullptr ? Reporter::place(*buffer, path.key) : hex(path.key)),
              "Check that some thread sets the flag to the awaited value, and that its block can be resident too."};
    }
    case Wait::kWarpgroup:
      return {1, "for the other warps of the warpgroup", "All four warps of a warpgroup must execute the same wgmma."};
    case Wait::kRegisters:
      return {8,
              "for " + std::to_string(path.key) + " registers a thread, but the block has only " +
                  std::to_string(warp.cta().free_registers) + " free in all",
              "Give up at least as many registers with setmaxnreg.dec as setmaxnreg.inc asks for."};
    case Wait::kTensorMemory:
      return {8, "for " + std::to_string(path.key) + " columns of tensor memory, which the block does not have free",
              "Allocate at most 512 columns at a time, and free the old ones first."};
    case Wait::kPeer:
      return {8, "for a warp of the pair's other block to do the same",
              "With .cta_group::2, one warp of each block must allocate and free, with no barrier between the two."};
    case Wait::kWarpBarrier:
      return {1, "for the divergent lanes " + hex(path.key & warp.alive() & ~path.lanes) + " of the warp",
              kConvergeCure};
    default: {
      const bool is_bypassed = path.key != 0;
      return {is_bypassed ? 8 : 1, "for the divergent lanes " + hex(warp.alive() & ~path.lanes) + " of the warp",
              kConvergeCure};
    }
  }
}

void gather(const Warp& warp, std::vector<Waiters>& all) {
  for (const Path& path : warp.paths()) {
    Waiters waiters{&warp, path, explain(warp, path), lane_count(path.lanes)};
    const auto same = std::ranges::find_if(all, [&](const Waiters& other) {
      return other.path.waits_at->line == path.waits_at->line && other.path.wait == path.wait;
    });
    if (same == all.end()) {
      all.push_back(std::move(waiters));
      continue;
    }
    waiters.threads = same->threads += waiters.threads;
    if (waiters.explanation.suspicion > same->explanation.suspicion) *same = std::move(waiters);
  }
}

}  // namespace

void report_deadlock(Launch& launch, std::span<const std::unique_ptr<Cluster>> resident, uint64_t unstarted) {
  std::vector<Waiters> all;
  for (const auto& cluster : resident) {
    for (const auto& cta : cluster->ctas) {
      for (const auto& warp : cta->warps) gather(*warp, all);
    }
  }
  std::ranges::sort(all, {}, [](const Waiters& waiters) {
    return std::tuple(-waiters.explanation.suspicion, waiters.path.waits_at->index, waiters.path.wait);
  });

  Reporter& reporter = launch.reporter();
  Finding& finding = *reporter.open("deadlock", all[0].path.waits_at->index);
  finding.message = "The kernel hangs in a deadlock.";
  finding.cure = all[0].explanation.cure;
  for (const Waiters& waiters : all) {
    const uint32_t instruction = waiters.path.waits_at->index;
    const std::string who = reporter.thread_name(waiters.first->state().clocks.actor(), first_lane(waiters.path.lanes));
    const std::string others = waiters.threads > 1 ? " and " + counted(waiters.threads - 1, "other") : "";
    if (finding.sites.size() < kMaxSentences) {
      finding.message +=
          " At " + reporter.line_name(instruction) + ", " + who + " waits " + waiters.explanation.text + ".";
    }
    finding.sites.push_back(reporter.site(instruction, std::string("wait by ").append(who).append(others)));
  }
  if (unstarted != 0) {
    finding.message += " The GPU is full, so " +
                       counted(static_cast<int64_t>(unstarted * launch.config().cluster.count()), "block") +
                       " cannot start.";
  }
}

}  // namespace tw::sim
