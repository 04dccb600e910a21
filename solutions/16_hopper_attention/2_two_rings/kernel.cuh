// K and V in rings of their own. `Block` is the AttentionBlock of common/harness/attention_block.cuh.
#pragma once

#include "tw/collective/wgmma_attention.cuh"

namespace tw::ch16 {

struct TwoRings {
  // One thread runs this.
  template <class Block>
  static TW_DEVICE void produce(Block& block) {
    for (int tile = 0; tile < block.tiles; ++tile) {
      // @solution produce
      //| // TODO: V has a ring of its own, block.v_ring.
      //| const auto [stage, full] = block.k_ring.acquire(2 * Block::kTileBytes);
      //| block.load_k(tile, stage, full);
      //| block.load_v(tile, stage, full);
      const auto k = block.k_ring.acquire(Block::kTileBytes);
      block.load_k(tile, k.stage, k.full);
      const auto v = block.v_ring.acquire(Block::kTileBytes);
      block.load_v(tile, v.stage, v.full);
      // @end
    }
  }

  // One warpgroup runs this. `tOrO` starts as zeros.
  template <class Block, AnyTensor Sums>
  static TW_DEVICE void consume(Block& block, Sums& tOrO) {
    Tensor tSrS = block.make_scores();
    TW_NO_UNROLL
    for (int tile = 0; tile < block.tiles; ++tile) {
      // @solution consume
      //| // TODO: wait for each tile only when it is needed, and release it as soon as it has been read.
      //| const int stage = block.k_ring.wait();
      //| attend_to_tile(block.q(), block.k(stage), block.v(stage), tSrS, tOrO,
      //|                [&](auto& scores) { return block.weigh(scores, tile); });
      //| block.k_ring.release();
      start_scores(block.q(), block.k(block.k_ring.wait()), tSrS);
      warpgroup_wait<0>(tSrS);
      block.k_ring.release();

      scale_rows(tOrO, block.weigh(tSrS, tile));
      const Tensor tOrP = wgmma_sums_as_operand<half_t>(tSrS);
      start_values(tOrP, block.v(block.v_ring.wait()), tOrO);
      warpgroup_wait<0>(tOrO);
      block.v_ring.release();
      // @end
    }
  }
};

}  // namespace tw::ch16
