/// \file
/// What volatile and atomic accesses do besides moving data: they synchronise, and they may be a spin loop.
#pragma once

#include "check/history.hpp"

namespace tw::sim {

class Decoder;
class Warp;

/// The memory order and scope of an access.
struct Ordering {
  Strength strength = Strength::kWeak;
  Scope scope = Scope::kGpu;
  bool acquires = false, releases = false;

  [[nodiscard]] AccessKind kind(Effect effect) const { return {effect, Agent::kThread, strength, scope}; }
};

/// Takes `.weak`, `.volatile`, `.relaxed`, `.acquire`, `.release` or `.acq_rel`, and a scope.
Ordering take_ordering(Decoder& decoder, Strength otherwise);
/// Takes the modifiers that only steer the caches.
void take_cache_hints(Decoder& decoder);

/// Acquires and releases for the active lanes, after their strong access at `addresses`. If it `changed` nothing and
/// only repeats their last read, they sleep until some other strong write does.
void finish_strong_access(Warp& warp, const PerLane<uint64_t>& addresses, Ordering ordering, Effect effect,
                          bool changed);

}  // namespace tw::sim
