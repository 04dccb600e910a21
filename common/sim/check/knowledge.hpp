/// \file
/// What each thread knows to have happened before it, and how synchronisation passes that on.
#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "check/clock.hpp"

namespace tw::sim {

/// A CTA owns this many actors: its warps, then their units for `cp.async` and for `tcgen05`, then its mbarriers.
inline constexpr Actor kActorsPerCta = 128;
inline constexpr Actor kFirstCopyUnit = 32;
inline constexpr Actor kFirstTensorUnit = 64;
inline constexpr Actor kFirstMbarrierActor = 96;

/// The threads with which an operation synchronises. One GPU is simulated, so `.sys` is `kGpu`.
enum class Scope : uint8_t { kCta, kCluster, kGpu };
inline constexpr size_t kScopeCount = 3;

struct Knowledge {
  Clock ordinary;
  /// The part of `ordinary` that a proxy fence has since made visible to the asynchronous units, in each space.
  Clock async_shared, async_global;
  /// What `tcgen05.fence::before_thread_sync` has passed on. Relaxed synchronisation carries it too.
  Clock tensor = {};

  void join(const Knowledge& other);
  [[nodiscard]] bool empty() const { return ordinary.empty() && tensor.empty(); }
  bool operator==(const Knowledge&) const = default;
};

/// A Knowledge for each lane. Lanes that know the same share one, so a converged warp pays once.
class LaneKnowledge {
 public:
  struct Group {
    LaneMask lanes;
    Knowledge knowledge;
  };

  void learn(LaneMask lanes, const Knowledge& news);
  /// Gives each of `lanes` what it has in `other`.
  void learn(LaneMask lanes, const LaneKnowledge& other);
  /// All that any of `lanes` knows.
  [[nodiscard]] Knowledge pooled(LaneMask lanes) const;
  [[nodiscard]] const Group& group_of(unsigned lane) const;
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }

 private:
  std::vector<Group> groups_{{kAllLanes, {}}};
};

/// The happens-before state of one warp.
class WarpClocks {
 public:
  explicit WarpClocks(Actor actor) : actor_(actor) {}

  [[nodiscard]] Actor actor() const { return actor_; }
  [[nodiscard]] Epoch epoch() const { return epoch_; }
  [[nodiscard]] const LaneKnowledge& known() const { return known_; }
  /// Starts a new epoch.
  void tick() { ++epoch_; }

  /// All that `lanes` know and have done so far, for another thread to acquire.
  Knowledge release(LaneMask lanes);
  void acquire(LaneMask lanes, const Knowledge& news) { known_.learn(lanes, news); }
  /// `__syncwarp`.
  void synchronise(LaneMask lanes) { acquire(lanes, release(lanes)); }

  /// What a relaxed write passes on: the past of the latest fence that covers `scope`.
  [[nodiscard]] Knowledge release_relaxed(LaneMask lanes, Scope scope) const;
  /// What a relaxed read finds is acquired only by a later fence that covers `scope`.
  void acquire_relaxed(LaneMask lanes, Scope scope, const Knowledge& news);
  void acquire_fence(LaneMask lanes, Scope scope);
  void release_fence(LaneMask lanes, Scope scope);
  void proxy_fence(LaneMask lanes, bool shared, bool global);
  /// `tcgen05.fence::before_thread_sync` and `tcgen05.fence::after_thread_sync`.
  void tensor_release_fence(LaneMask lanes);
  void tensor_acquire_fence(LaneMask lanes);

 private:
  /// What each of `lanes` knows, and what they have done.
  std::vector<LaneKnowledge::Group> snapshot(LaneMask lanes);

  Actor actor_;
  Epoch epoch_ = 1;
  LaneKnowledge known_;
  std::array<LaneKnowledge, kScopeCount> fenced_, observed_;
};

/// What has been released through each flag or counter in memory.
class SyncWords {
 public:
  /// One thread's strong access.
  struct Access {
    uint64_t address;
    unsigned lane;
    Scope scope;
    std::array<uint32_t, kScopeCount> domains;  ///< The thread's CTA, cluster and GPU.
  };

  void read(WarpClocks& clocks, const Access& access, bool acquires) const;
  /// A read-modify-write carries on what earlier writes released; a store does not.
  void write(WarpClocks& clocks, const Access& access, bool releases, bool is_update);
  [[nodiscard]] size_t size() const { return released_.size(); }

 private:
  std::map<std::pair<uint64_t, uint64_t>, Knowledge> released_;  // By address, then by scope and domain.
};

}  // namespace tw::sim
