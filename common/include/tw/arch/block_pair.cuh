/// @file
/// Pairs of blocks: ranks `2i` and `2i + 1` of a cluster, which one MMA spans. The even one leads. Needs the target
/// SM100a.
#pragma once

#include <cstdint>

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/tma.cuh"

namespace tw {

/// 0 in the leader of a pair, and 1 in the other block.
TW_DEVICE int rank_in_pair() { return block_rank_in_cluster() & 1; }

/// The rank in the cluster of the leader of this block's pair.
TW_DEVICE int leader_rank() { return block_rank_in_cluster() & ~1; }

/// As tma_load() of a matrix, but the bytes are credited to the counterpart of `barrier` in the pair's leader.
TW_DEVICE void tma_load_in_pair(const CUtensorMap& map, const TmaCoordinates& at, std::uint32_t shared,
                                std::uint32_t barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared),
      "l"(&map), "r"(at[0]), "r"(at[1]), "r"(address_in_block(barrier, leader_rank()))
      : "memory");
}

/// As tma_load_multicast() of a matrix, but each block's bytes are credited to the leader of that block's pair.
TW_DEVICE void tma_load_multicast_in_pairs(const CUtensorMap& map, const TmaCoordinates& at, std::uint32_t shared,
                                           std::uint32_t barrier, std::uint16_t blocks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared),
      "l"(&map), "r"(at[0]), "r"(at[1]), "r"(address_in_block(barrier, leader_rank())), "h"(blocks)
      : "memory");
}

}  // namespace tw
