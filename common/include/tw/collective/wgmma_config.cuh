/// @file
/// What the GEMMs of chapters 14 and 15 have in common: their types, their way in and out, and their launch.
#pragma once

#include "tw/atom/tma_copy.cuh"
#include "tw/atom/wgmma_atoms.cuh"
#include "tw/collective/budget.hpp"
#include "tw/collective/gemm_problem.hpp"
#include "tw/collective/linear_combination.cuh"
#include "tw/collective/tile_scheduler.cuh"
#include "tw/collective/tma_epilogue.cuh"
#include "tw/collective/tma_pipeline.cuh"

namespace tw {

/// A block in which `kGroups` warpgroups, stacked along M, multiply tiles of `TileShape` out of `kRing` stages.
template <class ProblemType, class TileShape, int kGroups, int kRing, class ClusterShape = Shape<_1, _1>>
struct WgmmaConfig {
  using Problem = ProblemType;                ///< A GemmProblem on 16-bit elements.
  using T = typename Problem::Input;          ///< The elements of A and B.
  using Tile = TileShape;                     ///< (BM,BN,BK).
  static constexpr int kBM = get<0>(Tile{});  ///< Rows of a tile of C.
  static constexpr int kBN = get<1>(Tile{});  ///< Columns of a tile of C.
  static constexpr int kBK = get<2>(Tile{});  ///< The depth of a stage.
  static constexpr int kStages = kRing;       ///< Stages in the ring.

  /// Each instruction is as wide as the tile.
  using Mma = TiledMma<SM90_64xNxK_SS<kBN, T, Problem::kMajorA, Problem::kMajorB>, Layout<Shape<Int<kGroups>, _1, _1>>>;
  static constexpr int kMmaWarps = Mma::kThreads / kWarpSize;  ///< Warps that read each stage.
  static constexpr int kThreads = Mma::kThreads;               ///< Threads in the block; a derived config may add some.
  static constexpr int kClusterSize = size(ClusterShape{});    ///< Blocks in a cluster.

  using SmemA = SmemLayout<T, Problem::kMajorA, kBM, kBK, kStages>;                   ///< (BM,BK,STAGE).
  using SmemB = SmemLayout<T, Problem::kMajorB, kBN, kBK, kStages>;                   ///< (BN,BK,STAGE).
  using LoadA = TmaCopy<decltype(Problem{}.tensor_a()), SmemA>;                       ///< A's way in.
  using LoadB = TmaCopy<decltype(Problem{}.tensor_b()), SmemB>;                       ///< B's way in.
  using Epilogue = TmaEpilogue<decltype(Problem{}.tensor_c()), kBM, kBN, kMmaWarps>;  ///< C's way out.
  using Ring = TmaPipeline<kStages>;                                                  ///< Guards the stages.
  static constexpr int kStageBytes = LoadA::kBytes + LoadB::kBytes;                   ///< What one stage holds.

  /// The block's shared memory.
  struct Shared {
    SharedArray<T, SmemA> a;             ///< The stages of A.
    SharedArray<T, SmemB> b;             ///< The stages of B.
    typename Epilogue::Storage c;        ///< Pieces of C on their way out.
    PipelineBarriers<kStages> barriers;  ///< Full and empty, for each stage.
  };

  /// The kernel's parameter.
  struct Params {
    LoadA a;                              ///< A's tensor map.
    LoadB b;                              ///< B's tensor map.
    typename Epilogue::Store c;           ///< C's tensor map.
    Problem problem;                      ///< The caller's arguments.
    PersistentTiles<ClusterShape> tiles;  ///< The tiles of C.
    int k_tiles = 0;                      ///< Stages in a tile's sum; at least 1.

    /// Fills in all of the above, on the host.
    Status describe(const Problem& arguments) {
      problem = arguments;
      k_tiles = ceil_div(problem.k, kBK);
      TW_TRY(a.describe(problem.tensor_a()));
      TW_TRY(b.describe(problem.tensor_b()));
      TW_TRY(c.describe(problem.tensor_c()));
      return tiles.cover(problem.m, problem.n, kBM, kBN);
    }
  };

  /// Starts loading step `k` of `tile` into `stage`; `full` will be credited with kStageBytes. One thread calls this.
  static TW_DEVICE void load_stage(const Params& p, Shared& shared, Coord<int, int> tile, int k, int stage,
                                   Mbarrier& full) {
    const auto [m, n] = tile;
    copy(p.a.with(full), local_tile(p.a.tensor(), select<0, 2>(Tile{}), make_coord(m, k)),
         shared.a.tensor()(_, _, stage));
    copy(p.b.with(full), local_tile(p.b.tensor(), select<1, 2>(Tile{}), make_coord(n, k)),
         shared.b.tensor()(_, _, stage));
  }

  /// Uninitialised registers for one thread's sums: `(MMA, MMA_M, MMA_N)`.
  static TW_DEVICE auto make_sums() { return partition_fragment_C(Mma::get_slice(0), select<0, 1>(Tile{})); }

  /// The Epilogue of `thread`, which counts from 0 among the threads of Mma. The whole warp calls this.
  static TW_DEVICE Epilogue make_epilogue(const Params& p, typename Epilogue::Storage& staging, int thread) {
    return Epilogue(p.c, staging, __shfl_sync(kFullMask, thread / kWarpSize, 0));
  }

  /// Applies alpha and beta to the finished sums of `tile`, and hands them to `epilogue`.
  template <AnyTensor Sums>
  static TW_DEVICE void hold_tile(const Params& p, Epilogue& epilogue, int thread, Sums& tCrC, Coord<int, int> tile) {
    const Tensor cC = local_tile(make_identity_tensor(p.problem.tensor_c().shape()), select<0, 1>(Tile{}), tile);
    apply_alpha_beta(p.problem, tCrC, Mma::get_slice(thread).partition_C(cC));
    epilogue.hold(tCrC, tile);
  }

  /// The whole epilogue: returns when the finished sums of `tile` have left the block through `staging`.
  template <AnyTensor Sums>
  static TW_DEVICE void store_tile(const Params& p, typename Epilogue::Storage& staging, int thread, Sums& tCrC,
                                   Coord<int, int> tile) {
    Epilogue epilogue = make_epilogue(p, staging, thread);
    hold_tile(p, epilogue, thread, tCrC, tile);
    epilogue.finish();
  }
};

/// For launch_wgmma_gemm(): one block for each tile, which is `p.tiles.order[blockIdx.x]`.
inline constexpr int kBlockPerTile = 0;
/// For launch_wgmma_gemm(): persistent blocks, as many as the card holds.
inline constexpr int kWholeCard = INT32_MAX;

/// Launches `kernel` on `problem`, with at most `most_clusters` persistent clusters (or lone blocks), or with
/// kBlockPerTile. Rows of A, B and C must start on 16-byte boundaries, as TMA demands.
template <class Cfg>
Status launch_wgmma_gemm(void (*kernel)(typename Cfg::Params), const typename Cfg::Problem& problem, int most_clusters,
                         cudaStream_t stream) {
  static_assert(sizeof(typename Cfg::Shared) <= kSharedBytesOfH100, "a block has at most 227 KiB: use fewer stages");
  TW_TRY(problem.validate(16, 16));
  if (problem.m == 0 || problem.n == 0) return {};
  if (problem.k == 0) return scale_output(problem, stream);

  typename Cfg::Params params{};
  TW_TRY(params.describe(problem));
  LaunchShape shape{.grid = dim3(params.tiles.order.count() * Cfg::kClusterSize),
                    .threads = Cfg::kThreads,
                    .shared_bytes = sizeof(typename Cfg::Shared),
                    .cluster = Cfg::kClusterSize,
                    .stream = stream};
  if (most_clusters != kBlockPerTile) {
    int clusters = 0;
    TW_TRY(resident_clusters(kernel, shape, clusters));
    shape.grid = dim3(params.tiles.blocks(clusters < most_clusters ? clusters : most_clusters));
  }
  return launch(kernel, shape, params);
}

}  // namespace tw
