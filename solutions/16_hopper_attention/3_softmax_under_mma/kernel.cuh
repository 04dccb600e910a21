// One tile's softmax while the tensor cores multiply the last tile's weights by its values.
#pragma once

#include "tw/collective/wgmma_attention.cuh"

namespace tw::ch16 {

struct Overlapped {
  // @region produce
  // Tiles are loaded in the order in which the consumer will need them, so V is one behind K.
  template <class Block>
  static TW_DEVICE void produce(Block& block) {
    for (int tile = 0; tile <= block.tiles; ++tile) {
      if (tile < block.tiles) {
        const auto [stage, full] = block.k_ring.acquire(Block::kTileBytes);
        block.load_k(tile, stage, full);
      }
      if (tile > 0) {
        const auto [stage, full] = block.v_ring.acquire(Block::kTileBytes);
        block.load_v(tile - 1, stage, full);
      }
    }
  }
  // @end

  // `tOrO` starts as zeros, and there is at least one tile.
  template <class Block, AnyTensor Sums>
  static TW_DEVICE void consume(Block& block, Sums& tOrO) {
    Tensor tSrS = block.make_scores();
    // @solution consume
    //| // TODO: this is right, but the tensor cores have nothing to do during block.weigh().
    //| TW_NO_UNROLL
    //| for (int tile = 0; tile < block.tiles; ++tile) {
    //|   start_scores(block.q(), block.k(block.k_ring.wait()), tSrS);
    //|   warpgroup_wait<0>(tSrS);
    //|   block.k_ring.release();
    //|   const Tensor factors = block.weigh(tSrS, tile);
    //|   scale_rows(tOrO, factors);
    //|   const Tensor tOrP = wgmma_sums_as_operand<half_t>(tSrS);
    //|   start_values(tOrP, block.v(block.v_ring.wait()), tOrO);
    //|   warpgroup_wait<0>(tOrO);
    //|   block.v_ring.release();
    //| }
    start_scores(block.q(), block.k(block.k_ring.wait()), tSrS);
    warpgroup_wait<0>(tSrS);
    block.k_ring.release();
    block.weigh(tSrS, 0);  // There are no sums yet to rescale.
    Tensor tOrP = wgmma_sums_as_operand<half_t>(tSrS);

    TW_NO_UNROLL
    for (int tile = 1; tile < block.tiles; ++tile) {
      start_scores(block.q(), block.k(block.k_ring.wait()), tSrS);
      start_values(tOrP, block.v(block.v_ring.wait()), tOrO);  // Of the tile before.
      warpgroup_wait<1>(tSrS);
      block.k_ring.release();
      const Tensor factors = block.weigh(tSrS, tile);
      warpgroup_fence_operand(tSrS);  // Keeps the exponentials above the next wait.
      warpgroup_wait<0>(tOrO);
      block.v_ring.release();
      scale_rows(tOrO, factors);
      tOrP = wgmma_sums_as_operand<half_t>(tSrS);
    }

    start_values(tOrP, block.v(block.v_ring.wait()), tOrO);
    warpgroup_wait<0>(tOrO);  // The ring ends here, so its last stage needs no release.
    // @end
  }
};

}  // namespace tw::ch16
