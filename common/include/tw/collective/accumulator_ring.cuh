/// @file
/// A ring of accumulators in tensor memory, so that one tile's sums leave while the next tile multiplies.
#pragma once

#include "tw/arch/block_pair.cuh"
#include "tw/arch/umma.cuh"
#include "tw/collective/tma_pipeline.cuh"

namespace tw {

/// One thread's handle on `kStages` accumulators, for MMAs that span `kBlocks` blocks. The thread either issues the
/// MMAs (acquire(), commit()) or is in one of the four warps of each block that read the sums (wait(), release()).
template <int kStages, int kBlocks = 1>
class AccumulatorRing {
  static constexpr int kReadingWarps = 4 * kBlocks;

 public:
  /// Initialises the barriers. One thread of each block calls this, and then the cluster synchronises.
  static TW_DEVICE void init(PipelineBarriers<kStages>& barriers) {
    for (int stage = 0; stage < kStages; ++stage) {
      // @solution counts
      //| // TODO: initialise barriers.full[stage] and barriers.empty[stage].
      barriers.full[stage].init(1);
      barriers.empty[stage].init(kReadingWarps);
      // @end
    }
  }

  /// Starts at accumulator 0, on the first lap.
  TW_DEVICE explicit AccumulatorRing(PipelineBarriers<kStages>& barriers) : barriers_(barriers) {}

  /// Issuer: waits until every reader has let go of the next accumulator, and returns its number.
  TW_DEVICE int acquire() {
    // @solution acquire
    //| return 0;  // TODO: the accumulator is at_.stage.
    barriers_.empty[at_.stage].wait(at_.phase ^ 1);
    tcgen05_after_thread_sync();
    return at_.stage;
    // @end
  }

  /// Issuer: has the accumulator handed to the readers when the MMAs issued so far have finished. It does not wait.
  TW_DEVICE void commit() {
    // @solution commit
    //| // TODO: signal the readers, and move on.
    signal_readers(barriers_.full[at_.stage]);
    at_.advance();
    // @end
  }

  /// Reader: waits until the next accumulator holds a finished tile, and returns its number.
  TW_DEVICE int wait() {
    // @solution wait
    //| return 0;  // TODO
    barriers_.full[at_.stage].wait(at_.phase);
    tcgen05_after_thread_sync();
    return at_.stage;
    // @end
  }

  /// Reader: lets go of the accumulator. The whole warp calls this, after tmem_load_wait().
  TW_DEVICE void release() {
    // @solution release
    //| // TODO: signal the issuer, and move on.
    tcgen05_before_thread_sync();
    __syncwarp();
    if (lane_index() == 0) signal_issuer(barriers_.empty[at_.stage]);
    at_.advance();
    // @end
  }

 private:
  // A commit: one arrival at `barrier` in each block that has readers.
  static TW_DEVICE void signal_readers(Mbarrier& barrier) {
    if constexpr (kBlocks == 1) {
      umma_arrive(barrier);
    } else {
      umma_arrive_multicast<2>(barrier, 0b11 << leader_rank());
    }
  }

  // One arrival at `barrier` in the block that has the issuer.
  static TW_DEVICE void signal_issuer(Mbarrier& barrier) {
    if constexpr (kBlocks == 1) {
      barrier.arrive();
    } else {
      barrier.arrive_in_block(leader_rank());
    }
  }

  PipelineBarriers<kStages>& barriers_;
  PipelineState<kStages> at_;
};

}  // namespace tw
