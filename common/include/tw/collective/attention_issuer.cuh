/// @file
/// The one thread that issues all of a block's products in attention on `tcgen05`.
#pragma once

#include "tw/atom/umma_atoms.cuh"
#include "tw/collective/umma_attention_config.cuh"

namespace tw {

/// The issuer of a block that `Cfg`, an UmmaAttentionConfig, describes.
///
/// The simulator warns that a tile's next scores overwrite the weights that its last product reads, with only the order
/// of issue between them. FlashAttention-4 relies on that order too: a wait would leave the tensor core idle.
template <class Cfg>
class AttentionIssuer {
  using T = typename Cfg::Element;

 public:
  /// The role: every product of the block, in order.
  static TW_DEVICE void run(const typename Cfg::Params& p, typename Cfg::Shared& shared) {
    AttentionIssuer issuer(shared);
    p.for_each_work([&](const AttentionWork& work) { issuer.attend(Cfg::steps_of(work)); });
  }

 private:
  TW_DEVICE explicit AttentionIssuer(typename Cfg::Shared& shared)
      : shared_(shared), address_(shared.address), queries_(shared.q_barriers), ring_(shared.kv_barriers) {}

  // The products of one piece of work. The ring brings K and V of step 0, then of step 1, and so on.
  TW_DEVICE void attend(int steps) {
    // @solution order
    //| // TODO: this is right, but while a tile's softmax runs, the tensor core has nothing to do.
    //| queries_.wait();
    //| for (int step = 0; step < steps; ++step) {
    //|   const int keys = ring_.wait();
    //|   const int values = ring_.wait();
    //|   for (int tile = 0; tile < Cfg::kTiles; ++tile) {
    //|     multiply_keys(tile, keys);
    //|     multiply_values(tile, values, step > 0);
    //|     if (step == steps - 1) finish(tile);
    //|   }
    //|   if (step == steps - 1) queries_.release();
    //|   ring_.release();
    //|   ring_.release();
    //| }
    queries_.wait();
    int keys = ring_.wait();
    TW_UNROLL
    for (int tile = 0; tile < Cfg::kTiles; ++tile) multiply_keys(tile, keys);
    ring_.release();
    TW_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
      const bool last = step == steps - 1;
      if (last) queries_.release();  // The next queries load while this step finishes.
      const int values = ring_.wait();
      TW_UNROLL
      for (int tile = 0; tile < Cfg::kTiles; ++tile) {
        multiply_values(tile, values, step > 0);
        if (tile == Cfg::kTiles - 1) ring_.release();
        if (tile == 0 && !last) keys = ring_.wait();
        last ? finish(tile) : multiply_keys(tile, keys);
      }
      if (!last) ring_.release();
    }
    // @end
  }

  // Starts a tile's scores for the K in `stage`, and has its softmax told when they are there.
  TW_DEVICE void multiply_keys(int index, int stage) {
    const Tensor sQ =
        local_tile(shared_.q.tensor()(_, _, 0), Shape<Int<kTmemLanes>, Int<Cfg::kHead>>{}, make_coord(index, 0));
    gemm(SM100_MMA_SS<kStepKeys, T>::accumulate(false), sQ, shared_.kv.tensor()(_, _, stage), tile(index).scores());
    umma_arrive(tile(index).exchange.scores_full);
  }

  // Waits for a tile's corrector and its weights, and starts their product with the V in `stage`.
  TW_DEVICE void multiply_values(int index, int stage, bool accumulate) {
    const Tensor sV = shared_.kv.tensor()(_, _, stage);
    const Tensor sVt = make_tensor(sV.data(), select<1, 0>(sV.layout()));  // (feature, key)
    const int parity = parities_ >> index & 1;
    parities_ ^= 1 << index;
    TileExchange& exchange = tile(index).exchange;
    exchange.output_empty.wait(parity ^ 1);
    TW_UNROLL
    for (int piece = 0; piece < kPieces; ++piece) {
      if (piece % kEarlyPieces == 0) {
        exchange.weights_full[piece / kEarlyPieces].wait(parity);
        tcgen05_after_thread_sync();
      }
      gemm(SM100_MMA_TS<Cfg::kHead, T, Major::MN>::accumulate(accumulate || piece > 0), tile(index).weights(piece),
           local_tile(sVt, Shape<Int<Cfg::kHead>, Int<kPieceKeys>>{}, make_coord(0, piece)), tile(index).output());
    }
  }

  // Has a tile's corrector told when its output is complete.
  TW_DEVICE void finish(int index) { umma_arrive(tile(index).exchange.output_full); }

  TW_DEVICE typename Cfg::Tile tile(int index) const {
    return {shared_.exchanges[index], address_ + index * Cfg::Tile::kColumns};
  }

  typename Cfg::Shared& shared_;
  std::uint32_t address_;  // Of the block's tensor memory.
  UmmaPipeline<1> queries_;
  UmmaPipeline<Cfg::kStages> ring_;
  int parities_ = 0;  // A bit for each tile.
};

}  // namespace tw
