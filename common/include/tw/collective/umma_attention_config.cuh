/// @file
/// The types and the routine parts of attention on `tcgen05`: shared memory, the loads, and the launch.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "tw/arch/launch.cuh"
#include "tw/collective/attention_schedule.hpp"
#include "tw/collective/attention_tile.cuh"
#include "tw/collective/tma_heads.cuh"
#include "tw/collective/umma_pipeline.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw {

/// A persistent block with `kQueryTiles` tiles of 128 queries, for heads of `kHeadSize` elements of `T`. It has a
/// warpgroup for each tile's softmax, then one that corrects and stores the outputs, then one of lone threads.
template <class T, int kHeadSize, int kQueryTiles = 2>
struct UmmaAttentionConfig {
  using Element = T;                                                            ///< Of Q, K, V and O.
  using Problem = AttentionProblem<T>;                                          ///< What is computed.
  using Tile = AttentionTile<T, kHeadSize>;                                     ///< One tile of queries.
  static constexpr int kHead = kHeadSize;                                       ///< Features in a row.
  static constexpr int kTiles = kQueryTiles;                                    ///< Tiles of queries in a block.
  static constexpr int kRows = kTiles * kTmemLanes;                             ///< Of them all.
  static constexpr int kThreads = (kTiles + 2) * kWarpgroupSize;                ///< In a block.
  static constexpr int kColumns = std::bit_ceil(1U * kTiles * Tile::kColumns);  ///< Of tensor memory.
  static_assert(kHead % 64 == 0 && kColumns <= kTmemColumns, "the scores and outputs must fit 512 columns");

  /// (row, feature, warp): where each correcting warp turns 128 bytes of its rows on their way out.
  using Staging = SmemLayout<T, Major::K, kWarpSize, 128 / sizeof(T), kTmemLanes / kWarpSize>;
  /// K and V take turns in one ring, which gets the shared memory that is left.
  static constexpr int kStages =
      std::min<int>(8, (220 * 1024 / sizeof(T) - cosize_v<Staging> - kRows * kHead) / (kStepKeys * kHead));
  using SmemQ = SmemLayout<T, Major::K, kRows, kHead, 1>;             ///< (row, feature, stage).
  using SmemKV = SmemLayout<T, Major::K, kStepKeys, kHead, kStages>;  ///< (key, feature, stage).

  /// The kernel's parameter.
  struct Params {
    TmaQueries<T, SmemQ> q;                        ///< Q's tensor map.
    TmaKeys<T, SmemKV> k;                          ///< K's.
    TmaKeys<T, SmemKV> v;                          ///< V's.
    Problem problem;                               ///< The caller's arguments.
    AttentionSchedule<kRows, kStepKeys> schedule;  ///< Which block does what.

    /// Calls `body(work)` for each AttentionWork of this block. Every role goes through the same list.
    template <class Body>
    TW_DEVICE void for_each_work(Body body) const {
      schedule.for_each_work(problem, blockIdx.x, body);
    }
  };

  /// The block's shared memory.
  struct Shared {
    SharedArray<T, SmemQ> q;                ///< All the tiles' queries.
    SharedArray<T, SmemKV> kv;              ///< The ring: K of a step, then its V.
    SharedArray<T, Staging> staging;        ///< See Staging.
    PipelineBarriers<1> q_barriers;         ///< Of `q`.
    PipelineBarriers<kStages> kv_barriers;  ///< Of `kv`.
    TileExchange exchanges[kTiles];         ///< One for each tile.
    std::uint32_t address;                  ///< Of the block's tensor memory.

    /// Tile number `index`.
    TW_DEVICE Tile tile(int index) { return {exchanges[index], address + index * Tile::kColumns}; }
  };

  /// Sets up the barriers and tensor memory. The whole block calls this.
  static TW_DEVICE void set_up(const Params& p, Shared& shared) {
    const int warp = warp_index();
    if (warp == 4 * kTiles) {  // The corrector's first, which frees them too.
      TmemAllocator<>::allocate(kColumns, shared.address);
      TmemAllocator<>::release_allocation_lock();
    } else if (warp == 1 && elect_one_sync()) {
      p.q.prefetch();
      p.k.prefetch();
      p.v.prefetch();
      UmmaPipeline<1>::init(shared.q_barriers);
      UmmaPipeline<kStages>::init(shared.kv_barriers);
      for (TileExchange& exchange : shared.exchanges) exchange.init();
    }
    p.q.clear_unused_rows(shared.q);
    __syncthreads();
  }

  /// The role of one thread: loads the queries of each piece of work.
  static TW_DEVICE void load_queries(const Params& p, Shared& shared) {
    UmmaPipeline<1> ring(shared.q_barriers);
    p.for_each_work([&](const AttentionWork& work) {
      const auto [stage, full] = ring.acquire(p.q.bytes());
      p.q.load(work.sequence, work.head, work.query, shared.q.tensor()(_, _, stage), full);
    });
  }

  /// The role of another: loads K and then V for each step.
  static TW_DEVICE void load_keys(const Params& p, Shared& shared) {
    UmmaPipeline<kStages> ring(shared.kv_barriers);
    p.for_each_work([&](const AttentionWork& work) {
      const int kv_head = p.problem.kv_head_of(work.head);
      TW_NO_UNROLL
      for (int half = 0; half < 2 * steps_of(work); ++half) {
        const auto [stage, full] = ring.acquire(p.k.kBytes);
        const int key = work.first_key + half / 2 * kStepKeys;
        (half % 2 == 0 ? p.k : p.v).load(work.sequence, kv_head, key, shared.kv.tensor()(_, _, stage), full);
      }
    });
    ring.drain();
  }

  /// The steps of `work`: at least one.
  static TW_DEVICE int steps_of(const AttentionWork& work) { return (work.end_key - work.first_key) / kStepKeys; }

  /// Checks `problem` and launches `kernel` on it, with at most `blocks` blocks; with 0, as many as run at once.
  static Status run(void (*kernel)(Params), const Problem& problem, cudaStream_t stream, int blocks = 0) {
    TW_TRY(problem.validate());
    if (problem.head_size != kHead)
      return Status::failure("head_size is %d, but this kernel is built for %d", problem.head_size, kHead);
    if (problem.empty()) return {};
    LaunchShape shape{.threads = kThreads, .shared_bytes = sizeof(Shared), .overlap_previous = true, .stream = stream};
    if (blocks == 0) TW_TRY(resident_clusters(kernel, shape, blocks));
    Params params{};
    params.problem = problem;
    TW_TRY(params.schedule.cover(problem, 1, blocks));
    TW_TRY(params.q.describe(problem, params.schedule.packing));
    TW_TRY(params.k.describe(problem, problem.k));
    TW_TRY(params.v.describe(problem, problem.v));
    shape.grid = dim3(params.schedule.blocks());
    return launch(kernel, shape, params);
  }
};

}  // namespace tw
