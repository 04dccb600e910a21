/// @file
/// Block scales that ride in the stages of a TmaPipeline, beside the elements that they scale.
#pragma once

#include "tw/arch/cp_async_barrier.cuh"
#include "tw/collective/scaled_problem.cuh"
#include "tw/collective/tma_pipeline.cuh"
#include "tw/collective/work.hpp"

namespace tw {

/// The scales of one K step of a tile of `kTileM` x `kTileN`, to be placed in shared memory.
template <int kTileM, int kTileN>
struct StageScales {
  static_assert(kTileM % kWarpSize == 0 && kTileN % kScaleBlock == 0, "a tile must hold whole blocks of B");

  float a[kTileM];                ///< One for each row of the tile.
  float b[kTileN / kScaleBlock];  ///< One for each kScaleBlock columns.
};

/// A warp that fills a ring of StageScales. Each of its lanes counts as one of the pipeline's producers.
///
/// It copies with `cp.async`, four bytes at a time. TMA would need the scales to lie along M, in rows that are
/// multiples of 16 bytes; this takes any strides, and the warp has nothing else to do.
template <int kStages, int kTileM, int kTileN>
class ScaleFeeder {
 public:
  /// The stages that it fills.
  using Ring = StageScales<kTileM, kTileN>[kStages];

  /// Starts at stage 0 of `ring`, which `barriers` guard.
  TW_DEVICE ScaleFeeder(Ring& ring, PipelineBarriers<kStages>& barriers) : ring_(ring), barriers_(barriers) {}

  /// Fills one stage for each K step of `work`, which is part of the BlockScaledProblem `problem`.
  template <class Problem>
  TW_DEVICE void feed(const Problem& problem, const Work& work) {
    // Past the edge of C any scale will do, since those sums are never stored.
    const int lane = lane_index();
    const int block_of_b = min(work.column / kScaleBlock + lane, (problem.n - 1) / kScaleBlock);
    const float* of_b = &problem.scales_b(block_of_b, work.k_begin);
    const float* of_a[kRowsOfLane];
    TW_UNROLL
    for (int i = 0; i < kRowsOfLane; ++i) {
      of_a[i] = &problem.scales_a(min(work.row + i * kWarpSize + lane, problem.m - 1), work.k_begin);
    }
    // The loop only steps pointers: whatever it issues is taken from two consumer warps, which have no time to spare.
    TW_NO_UNROLL
    for (int step = 0; step < work.k_steps; ++step, next_.advance()) {
      auto& stage = ring_[next_.stage];
      barriers_.empty[next_.stage].wait(next_.phase ^ 1);
      TW_UNROLL
      for (int i = 0; i < kRowsOfLane; ++i) {
        fetch(stage.a[i * kWarpSize + lane], *of_a[i]);
        of_a[i] += problem.scales_a.k_stride;
      }
      if (lane < kTileN / kScaleBlock) fetch(stage.b[lane], *of_b);
      of_b += problem.scales_b.k_stride;
      cp_async_arrive(barriers_.full[next_.stage]);
    }
  }

 private:
  static constexpr int kRowsOfLane = kTileM / kWarpSize;

  static TW_DEVICE void fetch(float& shared, const float& global) {
    cp_async<sizeof(float)>(static_cast<std::uint32_t>(__cvta_generic_to_shared(&shared)), &global);
  }

  Ring& ring_;
  PipelineBarriers<kStages>& barriers_;
  PipelineState<kStages> next_;
};

}  // namespace tw
