/// \file
/// What the TMA unit does for one thread's bulk copy, with or without a tensor map.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "exec/reduction.hpp"
#include "exec/tensor_map.hpp"

namespace tw::sim {

class Warp;

/// A copy, cut into the pieces that a swizzle moves whole.
struct BulkTransfer {
  static constexpr uint32_t kPieceBytes = 16;

  struct Piece {
    uint64_t shared;  ///< A generic address: where a load lands, or what a store reads.
    uint64_t other;   ///< The other end.
    uint32_t inside;  ///< Only the first so many bytes lie inside the tensor.
  };
  std::vector<Piece> pieces;
  uint16_t fill = 0;  ///< What a load writes for the bytes outside.
  Type type = Type::kB32;
  bool in_pair = false;  ///< `.cta_group::2`: a load may signal the other CTA of its destination's pair.
  std::optional<Reduction> reduction;
};

/// A copy of consecutive bytes. Checks its size and alignment.
BulkTransfer plan_linear(Warp& warp, unsigned lane, uint64_t shared, uint64_t other, uint32_t bytes);
/// A copy of the box at `corner` of the tensor map at the generic address `map`. Checks the map and the alignment.
BulkTransfer plan_tiled(Warp& warp, unsigned lane, uint64_t shared, uint64_t map, std::span<const int32_t> corner,
                        bool is_load);

/// Copies into shared memory and signals the mbarrier at a generic address. With a multicast mask, it does both at the
/// same offsets in each CTA of the mask.
void bulk_load(Warp& warp, unsigned lane, const BulkTransfer& transfer, uint64_t barrier,
               std::optional<uint16_t> multicast);
/// Copies to global memory, as part of the lane's open bulk group.
void bulk_store(Warp& warp, unsigned lane, const BulkTransfer& transfer);

}  // namespace tw::sim
