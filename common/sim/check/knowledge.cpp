#include "check/knowledge.hpp"

#include <algorithm>

namespace tw::sim {
namespace {

size_t levels_within(Scope scope) { return static_cast<size_t>(scope) + 1; }

std::pair<uint64_t, uint64_t> key_of(const SyncWords::Access& access, size_t level) {
  return {access.address, uint64_t{level} << 32 | access.domains[level]};
}

}  // namespace

void Knowledge::join(const Knowledge& other) {
  ordinary.join(other.ordinary);
  async_shared.join(other.async_shared);
  async_global.join(other.async_global);
  tensor.join(other.tensor);
}

void LaneKnowledge::learn(LaneMask lanes, const Knowledge& news) {
  const size_t count = groups_.size();
  for (size_t i = 0; i < count; ++i) {
    const LaneMask learners = groups_[i].lanes & lanes;
    if (learners == 0) continue;
    if (learners != groups_[i].lanes) groups_.push_back({groups_[i].lanes & ~lanes, groups_[i].knowledge});
    groups_[i].lanes = learners;
    groups_[i].knowledge.join(news);
  }
  for (size_t i = groups_.size(); i-- > 1;) {
    const auto twin = std::ranges::find(groups_, groups_[i].knowledge, &Group::knowledge);
    if (&*twin == &groups_[i]) continue;
    twin->lanes |= groups_[i].lanes;
    groups_.erase(groups_.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void LaneKnowledge::learn(LaneMask lanes, const LaneKnowledge& other) {
  for (const Group& group : other.groups_) {
    if ((group.lanes & lanes) != 0 && !group.knowledge.empty()) learn(group.lanes & lanes, group.knowledge);
  }
}

Knowledge LaneKnowledge::pooled(LaneMask lanes) const {
  Knowledge all;
  for (const Group& group : groups_) {
    if ((group.lanes & lanes) != 0) all.join(group.knowledge);
  }
  return all;
}

const LaneKnowledge::Group& LaneKnowledge::group_of(unsigned lane) const {
  return *std::ranges::find_if(groups_, [lane](const Group& group) { return has_lane(group.lanes, lane); });
}

Knowledge WarpClocks::release(LaneMask lanes) {
  Knowledge past = known_.pooled(lanes);
  past.ordinary.join(Clock(actor_, lanes, epoch_++));
  return past;
}

Knowledge WarpClocks::release_relaxed(LaneMask lanes, Scope scope) const {
  return fenced_[static_cast<size_t>(scope)].pooled(lanes);
}

void WarpClocks::acquire_relaxed(LaneMask lanes, Scope scope, const Knowledge& news) {
  observed_[static_cast<size_t>(scope)].learn(lanes, news);
}

void WarpClocks::acquire_fence(LaneMask lanes, Scope scope) {
  for (size_t level = 0; level < levels_within(scope); ++level) known_.learn(lanes, observed_[level]);
}

// Lanes that execute a fence together are given each other's past. That spares a clock for each, and is what a GPU
// does.
std::vector<LaneKnowledge::Group> WarpClocks::snapshot(LaneMask lanes) {
  const Clock own(actor_, lanes, epoch_++);
  std::vector<LaneKnowledge::Group> groups;
  for (const LaneKnowledge::Group& group : known_.groups()) {
    if ((group.lanes & lanes) == 0) continue;
    groups.push_back({group.lanes & lanes, group.knowledge});
    groups.back().knowledge.ordinary.join(own);
  }
  return groups;
}

void WarpClocks::release_fence(LaneMask lanes, Scope scope) {
  for (const auto& [fenced_lanes, past] : snapshot(lanes)) {
    for (size_t level = 0; level < levels_within(scope); ++level) fenced_[level].learn(fenced_lanes, past);
  }
}

void WarpClocks::proxy_fence(LaneMask lanes, bool shared, bool global) {
  for (const auto& [fenced_lanes, past] : snapshot(lanes)) {
    known_.learn(fenced_lanes, {{}, shared ? past.ordinary : Clock(), global ? past.ordinary : Clock()});
  }
}

void WarpClocks::tensor_release_fence(LaneMask lanes) {
  for (const auto& [fenced_lanes, past] : snapshot(lanes)) {
    Knowledge news{{}, {}, {}, past.tensor};
    news.tensor.join(past.ordinary);
    known_.learn(fenced_lanes, news);
    for (LaneKnowledge& fenced : fenced_) fenced.learn(fenced_lanes, news);
  }
}

void WarpClocks::tensor_acquire_fence(LaneMask lanes) {
  for (const LaneKnowledge& observed : observed_) {
    for (const auto& [observers, news] : observed.groups()) {
      if (!news.tensor.empty()) known_.learn(observers & lanes, {{}, {}, {}, news.tensor});
    }
  }
}

void SyncWords::read(WarpClocks& clocks, const Access& access, bool acquires) const {
  if (released_.empty()) return;
  for (size_t level = 0; level < levels_within(access.scope); ++level) {
    const auto found = released_.find(key_of(access, level));
    if (found == released_.end()) continue;
    if (acquires) {
      clocks.acquire(lane_bit(access.lane), found->second);
    } else {
      clocks.acquire_relaxed(lane_bit(access.lane), static_cast<Scope>(level), found->second);
    }
  }
}

void SyncWords::write(WarpClocks& clocks, const Access& access, bool releases, bool is_update) {
  if (!is_update) {
    released_.erase(released_.lower_bound({access.address, 0}), released_.lower_bound({access.address + 1, 0}));
  }
  const Knowledge past = releases ? clocks.release(lane_bit(access.lane)) : Knowledge();
  for (size_t level = 0; level < levels_within(access.scope); ++level) {
    const Knowledge news = releases ? past : clocks.release_relaxed(lane_bit(access.lane), static_cast<Scope>(level));
    if (!news.empty()) released_[key_of(access, level)].join(news);
  }
}

}  // namespace tw::sim
