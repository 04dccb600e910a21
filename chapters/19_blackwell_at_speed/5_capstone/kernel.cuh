// Persistent GEMM for SM100a on pairs of blocks: one thread loads, one multiplies, and four warps store.
// Checked in the simulator, not run on hardware.
#pragma once

#include <algorithm>

#include "tw/collective/accumulator_ring.cuh"
#include "tw/collective/scaled_mainloop.cuh"
#include "tw/collective/stolen_tiles.cuh"
#include "tw/collective/tile_order.hpp"
#include "tw/collective/tmem_epilogue.cuh"

namespace tw::ch19 {

// The simulator warns that arrivals reach other blocks at CTA scope, which is enough since they publish no writes; and
// with block scales, that ScaledMainloop relies on the order of issue.
template <class MainloopType>
struct Config {
  using Mainloop = MainloopType;
  using Problem = typename Mainloop::Problem;
  using Epilogue = TmemEpilogue<Problem>;
  static constexpr int kBM = Mainloop::kBM, kBN = Mainloop::kBN;
  static constexpr int kClusterSize = size(typename Mainloop::Cluster{});

  // Tensor memory holds two accumulators and then the scales. If that is too much, the accumulators overlap.
  static constexpr int kStrips = kBN / Epilogue::kStrip;
  static constexpr int kSharedStrips =
      ceil_div(std::max(0, 2 * kBN + Mainloop::kScaleColumns - kTmemColumns), Epilogue::kStrip);
  static constexpr int kSecondColumn = kBN - kSharedStrips * Epilogue::kStrip;
  static constexpr int kScaleColumn = kSecondColumn + kBN;
  // Overlapping accumulators are one resource, so their ring has one stage.
  static constexpr int kAccumulatorStages = kSharedStrips > 0 ? 1 : 2;
  using Accumulators = AccumulatorRing<kAccumulatorStages, 2>;

  static constexpr int kLoaderWarp = 4, kIssuerWarp = 5;  // After the four of the epilogue.
  static constexpr int kThreads = 6 * kWarpSize;
  using Tiles = StolenTiles<kClusterSize>;
  static constexpr int kTileReaders = kClusterSize * (4 + 1) + kClusterSize / 2;  // Only leaders have an issuer.

  struct Shared {
    typename Epilogue::Storage c;
    typename Mainloop::Shared operands;
    PipelineBarriers<Mainloop::kStages> stages;
    PipelineBarriers<kAccumulatorStages> accumulators;
    typename Tiles::Shared tiles;
    std::uint32_t tmem;
  };
  struct Params {
    typename Mainloop::Params operands;
    typename Epilogue::Params c;
    TileOrder order;  // Of the clusters' patches.
  };

  // This block's tile of kBM by kBN in the patch numbered `patch`.
  static TW_DEVICE Coord<int, int> tile_in(const Params& p, int patch) {
    const auto [row, column] = p.order[patch];
    return make_coord(2 * row + rank_in_pair(), kClusterSize / 2 * column + block_rank_in_cluster() / 2);
  }

  // Accumulator 0 or 1.
  static TW_DEVICE TmemTile<float, kBN> sums(std::uint32_t tmem, int which) {
    return make_tmem_tensor<float, kBN>(tmem + which * kSecondColumn);
  }
};

// The stages fill what the epilogue's 32 KiB leave of a block's 227.
template <class Problem, int kPairs = 2>
using DenseConfig = Config<PairMainloop<Problem, 6, kPairs>>;
template <class Problem, int kPairs = 2>
using ScaledConfig = Config<ScaledMainloop<Problem, 5, kPairs>>;

template <class Cfg>
TW_DEVICE void load_tiles(const typename Cfg::Params& p, typename Cfg::Shared& shared) {
  using Mainloop = typename Cfg::Mainloop;
  typename Mainloop::Ring ring(shared.stages);
  // The loader leads the other roles, so a request made here takes a tile just before the cluster needs it.
  typename Cfg::Tiles tiles(shared.tiles, block_rank_in_cluster() == 0);
  wait_for_previous_grid();
  for (int patch = tiles.first(); patch >= 0; patch = tiles.next()) {
    const Coord<int, int> tile = Cfg::tile_in(p, patch);
    TW_NO_UNROLL
    for (int k = 0; k < p.operands.k_steps; ++k) {
      const auto [stage, full] = ring.acquire(Mainloop::stage_bytes());
      Mainloop::load(p.operands, shared.operands, tile, k, stage, full);
    }
  }
  allow_next_grid();
  ring.drain();  // Other pairs' MMAs still signal our barriers.
}

// One thread of each leader.
template <class Cfg>
TW_DEVICE void multiply_tiles(const typename Cfg::Params& p, typename Cfg::Shared& shared, std::uint32_t tmem) {
  using Mainloop = typename Cfg::Mainloop;
  typename Mainloop::Ring ring(shared.stages);
  typename Cfg::Accumulators accumulators(shared.accumulators);
  typename Cfg::Tiles tiles(shared.tiles);
  for (int patch = tiles.first(), turn = 0; patch >= 0; patch = tiles.next(), turn ^= 1) {
    // TODO: multiply all p.operands.k_steps stages into Cfg::sums(tmem, turn). This only passes them by.
    accumulators.acquire();
    for (int k = 0; k < p.operands.k_steps; ++k) {
      ring.wait();
      ring.release();
    }
    accumulators.commit();
  }
}

// Four warps of each block.
template <class Cfg>
TW_DEVICE void store_tiles(const typename Cfg::Params& p, typename Cfg::Shared& shared, std::uint32_t tmem) {
  typename Cfg::Epilogue epilogue(p.c, shared.c);
  typename Cfg::Accumulators accumulators(shared.accumulators);
  typename Cfg::Tiles tiles(shared.tiles);
  for (int patch = tiles.first(), turn = 0; patch >= 0; patch = tiles.next_for_warp(), turn ^= 1) {
    const auto [m, n] = Cfg::tile_in(p, patch);
    const auto corner = make_coord(m * Cfg::kBM, n * Cfg::kBN);
    // TODO: read and write each of the Cfg::kStrips strips of Cfg::sums(tmem, turn). Release the accumulator as soon
    // as the next tile may start: if Cfg::kSharedStrips is not 0, once the strips that the two share have been read.
    accumulators.wait();
    accumulators.release();
  }
  epilogue.finish();
}

template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads, 1) gemm_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& shared = shared_storage<typename Cfg::Shared>();
  const int warp = warp_index();
  if (warp == Cfg::kLoaderWarp && elect_one_sync()) p.operands.prefetch();
  if (warp == Cfg::kIssuerWarp && elect_one_sync()) {
    Cfg::Mainloop::Ring::init(shared.stages);
    Cfg::Accumulators::init(shared.accumulators);
    Cfg::Tiles::init(shared.tiles, Cfg::kTileReaders);
    fence_barrier_init();
  }
  __syncwarp();  // A warp must reach the cluster's barrier together.
  cluster_arrive_relaxed();
  cluster_wait();

  if (warp == Cfg::kLoaderWarp) {
    if (elect_one_sync()) load_tiles<Cfg>(p, shared);
  } else {
    if (warp == Cfg::kIssuerWarp) {
      TmemAllocator<2>::allocate(kTmemColumns, shared.tmem);
      TmemAllocator<2>::release_allocation_lock();
    }
    named_barrier_sync(1, Cfg::kThreads - kWarpSize);  // The loads are under way meanwhile.
    if (warp != Cfg::kIssuerWarp) {
      store_tiles<Cfg>(p, shared, shared.tmem);
    } else if (Cfg::Mainloop::issues() && elect_one_sync()) {
      multiply_tiles<Cfg>(p, shared, shared.tmem);
    }
  }

  __syncwarp();
  tcgen05_before_thread_sync();
  cluster_sync();  // Both blocks have read their sums, and no block will be signalled again.
  if (warp == Cfg::kIssuerWarp) TmemAllocator<2>::free(shared.tmem, kTmemColumns);
}

// For a valid problem with no extent of 0.
template <class Cfg>
Status run(const typename Cfg::Problem& problem, cudaStream_t stream) {
  static_assert(sizeof(typename Cfg::Shared) <= 227 * 1024, "a block has at most 227 KiB: use fewer stages");
  typename Cfg::Params params{};
  TW_TRY(params.operands.describe(problem));
  TW_TRY(params.c.describe(problem));
  TW_TRY(params.order.cover(problem.m, problem.n, 2 * Cfg::kBM, Cfg::kClusterSize / 2 * Cfg::kBN));
  return launch(gemm_kernel<Cfg>,
                {.grid = dim3(params.order.count() * Cfg::kClusterSize),
                 .threads = Cfg::kThreads,
                 .shared_bytes = sizeof(typename Cfg::Shared),
                 .cluster = Cfg::kClusterSize,
                 .overlap_previous = true,
                 .stream = stream},
                params);
}

// Rows of A and B must start on 16-byte boundaries, as TMA demands.
template <class Cfg>
Status gemm(const typename Cfg::Problem& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate(16));
  if (problem.m == 0 || problem.n == 0) return {};
  return problem.k == 0 ? scale_output(problem, stream) : run<Cfg>(problem, stream);
}

}  // namespace tw::ch19
