/// @file
/// A ring of shared-memory stages that TMA fills and `tcgen05.mma` empties.
#pragma once

#include <cstdint>

#include "tw/arch/block_pair.cuh"
#include "tw/arch/umma.cuh"
#include "tw/collective/stage_ring.cuh"

namespace tw {

/// One thread's handle on the ring. The thread either loads (acquire(), drain()) or issues MMAs (wait(), release()).
///
/// MMAs span `kBlocks` blocks. In a pair both blocks load, but only the leader's full barriers are used. With a larger
/// `kClusterSize`, loads may be multicast, so a stage is free only when the MMAs of the whole cluster have read it.
template <int kStages, int kBlocks = 1, int kClusterSize = kBlocks>
class UmmaPipeline : public StageRing<kStages> {
  using Base = StageRing<kStages>;
  static constexpr int kIssuers = kClusterSize / kBlocks;  // Threads whose MMAs read a stage: 1 in a lone block.

 public:
  /// Initialises the barriers. One thread of each block calls this, and then the cluster (or the lone block)
  /// synchronises; see fence_barrier_init().
  static TW_DEVICE void init(PipelineBarriers<kStages>& barriers) {
    TW_UNROLL
    for (int stage = 0; stage < kStages; ++stage) {
      // TODO: these counts are for Hopper's four consumer warps. Here kIssuers threads read a stage.
      barriers.full[stage].init(1);
      barriers.empty[stage].init(4);
    }
  }

  /// Starts at stage 0, on the first lap.
  TW_DEVICE explicit UmmaPipeline(PipelineBarriers<kStages>& barriers) : Base(barriers) {}

  /// Loader: waits until the next stage is empty. In a lone block or a leader, also announces `bytes` bytes for it.
  TW_DEVICE typename TmaPipeline<kStages>::Slot acquire(int bytes) {
    const int stage = this->wait_until_empty();
    if (kBlocks == 1 || rank_in_pair() == 0) this->barriers_.full[stage].arrive_and_expect_tx(bytes);
    return {stage, this->barriers_.full[stage]};
  }

  /// Loader: waits until every stage has been released. Until then, MMAs still signal this block's barriers.
  TW_DEVICE void drain() {
    // TODO: return only when the last MMA has finished. this->wait_until_empty() is acquire() without the bytes.
  }

  /// Issuer: has the oldest stage that it holds released when the MMAs issued so far have finished. It does not wait.
  TW_DEVICE void release() {
    // TODO: this hands the stage back at once, while the MMAs are still reading it. See commit(), below.
    this->barriers_.empty[this->oldest_.stage].arrive();
    this->oldest_.advance();
  }

 private:
  // umma_arrive(), at `barrier` in every block that loads.
  static TW_DEVICE void commit(Mbarrier& barrier) {
    if constexpr (kClusterSize == 1) {
      umma_arrive(barrier);
    } else {
      umma_arrive_multicast<kBlocks>(barrier, (1 << kClusterSize) - 1);
    }
  }
};

}  // namespace tw
