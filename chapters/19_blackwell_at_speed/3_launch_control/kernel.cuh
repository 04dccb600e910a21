/// @file
/// The tiles of a cluster that keeps itself busy by cancelling others, through cluster launch control.
#pragma once

#include "tw/arch/cluster_launch.cuh"
#include "tw/arch/tma.cuh"
#include "tw/collective/tma_pipeline.cuh"

namespace tw {

/// The grid has a cluster of `kClusterSize` blocks for each tile. A cluster does its own, and then those of the
/// clusters that it cancels. Every **reader**, one thread for each role or warp of the cluster, goes through them all:
///
///     for (int tile = tiles.first(); tile >= 0; tile = tiles.next())
///
/// The cluster must synchronise before any of its blocks exits.
template <int kClusterSize>
class StolenTiles {
  static constexpr int kSlots = 3;  // The loader may be two tiles ahead of the epilogue.

 public:
  /// What each block keeps in shared memory.
  struct Shared {
    CancelResponse responses[kSlots];   ///< A ring of answers.
    PipelineBarriers<kSlots> barriers;  ///< Each block has its own full ones. Only block 0's empty ones are used.
  };

  /// Initialises the barriers for `readers` in the whole cluster. One thread of each block calls this, and then the
  /// cluster synchronises.
  static TW_DEVICE void init(Shared& shared, int readers) {
    for (int slot = 0; slot < kSlots; ++slot) {
      shared.barriers.full[slot].init(1);
      shared.barriers.empty[slot].init(readers);
    }
  }

  /// For a reader. One of them, in block 0, also `asks` for the tiles.
  TW_DEVICE explicit StolenTiles(Shared& shared, bool asks = false) : shared_(shared), asks_(asks) {}

  /// The number of the cluster's own tile.
  TW_DEVICE int first() {
    if (asks_) ask();
    return static_cast<int>(blockIdx.x / kClusterSize);
  }

  /// The number of the cluster's next tile, or -1 if it gets no more.
  TW_DEVICE int next() {
    return -1;  // TODO: read the answer in slot at_.stage, free that slot, move on, and if asks_, perhaps ask again.
  }

  /// next() for a whole warp, which counts as one reader.
  TW_DEVICE int next_for_warp() { return __shfl_sync(kFullMask, lane_index() == 0 ? next() : 0, 0); }

 private:
  // Asks for the answer that next() will read next.
  TW_DEVICE void ask() {
    // TODO: wait until slot at_.stage is free, announce the answer's bytes in every block, and try_cancel().
  }

  Shared& shared_;
  bool asks_;
  PipelineState<kSlots> at_;
};

}  // namespace tw
