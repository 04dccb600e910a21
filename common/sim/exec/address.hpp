/// \file
/// The generic address space: where the windows onto the other spaces lie.
#pragma once

#include <cstdint>

#include "ptx/types.hpp"

namespace tw::sim {

inline constexpr uint64_t kSharedWindow = uint64_t{0x100} << 32;
inline constexpr uint64_t kLocalWindow = uint64_t{0x101} << 32;
inline constexpr uint64_t kParamWindow = uint64_t{0x102} << 32;
/// A function's address is this plus its number in the module.
inline constexpr uint64_t kFunctionWindow = uint64_t{0x103} << 32;
/// No instruction can name this window. It gives the cells of tensor memory an address for findings.
inline constexpr uint64_t kTensorWindow = uint64_t{0x104} << 32;

/// As on an H100, a shared address holds its CTA's rank in the cluster from this bit up.
inline constexpr unsigned kRankShift = 24;
inline constexpr uint32_t kSharedOffsetMask = (1U << kRankShift) - 1;

/// What `cvta` adds to an address in `space`. Constant variables live at global addresses.
constexpr uint64_t window_of(Space space) {
  switch (space) {
    case Space::kShared:
    case Space::kSharedCluster: return kSharedWindow;
    case Space::kLocal: return kLocalWindow;
    case Space::kParam: return kParamWindow;
    default: return 0;
  }
}

/// The space that a generic address points into: shared, local, param or global.
constexpr Space space_of(uint64_t generic) {
  switch (generic >> 32) {
    case kSharedWindow >> 32: return Space::kShared;
    case kLocalWindow >> 32: return Space::kLocal;
    case kParamWindow >> 32: return Space::kParam;
    default: return Space::kGlobal;
  }
}

/// The generic form of an address in `space`.
constexpr uint64_t to_generic(Space space, uint64_t address) {
  const uint64_t window = window_of(space);
  return window == 0 ? address : window + static_cast<uint32_t>(address);
}

/// The rank of the CTA that a shared address, generic or not, points into.
constexpr unsigned rank_of(uint64_t shared) { return static_cast<uint32_t>(shared) >> kRankShift; }

/// The same place in the CTA of another rank.
constexpr uint64_t with_rank(uint64_t shared, unsigned rank) {
  return (shared & ~uint64_t{~kSharedOffsetMask}) | (static_cast<uint32_t>(rank << kRankShift));
}

constexpr uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

}  // namespace tw::sim
