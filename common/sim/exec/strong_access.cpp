#include "exec/strong_access.hpp"

#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// Roughly what one word's record takes, with its share of the clocks that it keeps alive.
constexpr uint64_t kSyncWordBytes = 256;

void sleep_if_spinning(Warp& warp, uint64_t address) {
  const Instruction& in = warp.current();
  Poll& last = warp.state().polls[in.index % warp.state().polls.size()];
  const uint64_t changes = warp.launch().changes();
  if (last.instruction == &in && last.address == address && last.changes == changes) {
    warp.state().changes_seen = changes;
    warp.block(warp.active(), Wait::kPoll, address);
  }
  last = {&in, address, changes};
}

}  // namespace

Ordering take_ordering(Decoder& decoder, Strength otherwise) {
  Ordering ordering{.strength = otherwise, .scope = take_scope(decoder, Scope::kGpu)};
  decoder.take("weak");
  decoder.take("mmio");
  if (decoder.take("volatile")) ordering.strength = Strength::kVolatile;
  if (const auto order = decoder.take_one_of({"relaxed", "acquire", "release", "acq_rel"})) {
    ordering.strength = Strength::kAtomic;
    ordering.acquires = (*order & 1U) != 0;
    ordering.releases = (*order & 2U) != 0;
  }
  return ordering;
}

void take_cache_hints(Decoder& decoder) {
  while (decoder.take_prefixed("L1::") || decoder.take_prefixed("L2::") ||
         decoder.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"})) {
  }
}

void finish_strong_access(Warp& warp, const PerLane<uint64_t>& addresses, Ordering ordering, Effect effect,
                          bool changed) {
  Launch& launch = warp.launch();
  Cta& cta = warp.cta();
  WarpClocks& clocks = warp.state().clocks;
  const std::array<uint32_t, kScopeCount> domains{cta.number, cta.number - cta.rank, 0};
  for (const unsigned lane : LanesOf(warp.active())) {
    const Space space = space_of(addresses[lane]);
    if (space != Space::kShared && space != Space::kGlobal) return;
    SyncWords& words = space == Space::kShared ? cta.cluster.sync_words : launch.sync_words();
    const SyncWords::Access access{addresses[lane], lane, ordering.scope, domains};
    if (effect != Effect::kWrite) words.read(clocks, access, ordering.acquires);
    if (effect == Effect::kRead) continue;
    const size_t before = words.size();
    words.write(clocks, access, ordering.releases, effect == Effect::kUpdate);
    if (space == Space::kGlobal && words.size() > before)
      launch.budget().charge((words.size() - before) * kSyncWordBytes);
  }
  if (changed) {
    launch.note_change();
  } else if (effect != Effect::kWrite) {
    sleep_if_spinning(warp, addresses[first_lane(warp.active())]);
  }
}

}  // namespace tw::sim
