/// @file
/// What the GEMMs of chapter 18 have in common: their types, their loads and their launch.
#pragma once

#include "tw/atom/tma_copy.cuh"
#include "tw/atom/umma_atoms.cuh"
#include "tw/collective/budget.hpp"
#include "tw/collective/gemm_problem.hpp"
#include "tw/collective/linear_combination.cuh"
#include "tw/collective/tile_order.hpp"
#include "tw/collective/tma_pipeline.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw {

/// A lone block that multiplies one tile of 128 x 256 out of `kRing` stages, and stores it through an `Output`:
/// RowEpilogue or TmemEpilogue.
template <class ProblemType, int kRing, template <class> class Output>
struct UmmaConfig {
  using Problem = ProblemType;                 ///< A GemmProblem.
  using T = typename Problem::Input;           ///< The elements of A and B.
  static constexpr int kBM = kTmemLanes;       ///< Rows of a tile of C.
  static constexpr int kBN = 256;              ///< Columns of a tile of C.
  static constexpr int kBK = 128 / sizeof(T);  ///< The depth of a stage: four instructions.
  static constexpr int kStages = kRing;        ///< Stages in the ring.

  using Mma = SM100_MMA_SS<kBN, T, Problem::kMajorA, Problem::kMajorB>;  ///< As large as the tile.
  using Epilogue = Output<Problem>;                                      ///< C's way out.
  using SmemA = SmemLayout<T, Problem::kMajorA, kBM, kBK, kStages>;      ///< (BM,BK,STAGE).
  using SmemB = SmemLayout<T, Problem::kMajorB, kBN, kBK, kStages>;      ///< (BN,BK,STAGE).
  static constexpr int kStageBytes = (kBM + kBN) * kBK * sizeof(T);      ///< What one stage holds.

  /// The block's shared memory.
  struct Shared {
    SharedArray<T, SmemA> a;             ///< The stages of A.
    SharedArray<T, SmemB> b;             ///< The stages of B.
    typename Epilogue::Storage c;        ///< Strips of C on their way out.
    PipelineBarriers<kStages> barriers;  ///< Full and empty, for each stage.
    Mbarrier finished;                   ///< For the issuer to tell the epilogue that the sums are complete.
    std::uint32_t tmem;                  ///< For the TmemAllocation.
  };

  /// The kernel's parameter.
  struct Params {
    TmaCopy<decltype(Problem{}.tensor_a()), SmemA> a;  ///< A's tensor map.
    TmaCopy<decltype(Problem{}.tensor_b()), SmemB> b;  ///< B's tensor map.
    typename Epilogue::Params c;                       ///< C, alpha and beta.
    TileOrder tiles;                                   ///< A block's tile is `tiles[blockIdx.x]`.
    int k_steps = 0;                                   ///< Stages in a tile's sum; at least 1.
  };

  /// The row and column of C at which this block's tile begins.
  static TW_DEVICE Coord<int, int> corner(const Params& p) {
    const auto [m, n] = p.tiles[static_cast<int>(blockIdx.x)];
    return make_coord(m * kBM, n * kBN);
  }

  /// Starts loading step `k` of this block's tile into `stage`. `full` will be credited with kStageBytes.
  static TW_DEVICE void load_stage(const Params& p, Shared& shared, int k, int stage, Mbarrier& full) {
    const auto [m, n] = p.tiles[static_cast<int>(blockIdx.x)];
    const Tensor gA = local_tile(p.a.tensor(), Shape<Int<kBM>, Int<kBK>>{}, make_coord(m, k));
    const Tensor gB = local_tile(p.b.tensor(), Shape<Int<kBN>, Int<kBK>>{}, make_coord(n, k));
    copy(p.a.with(full), gA, shared.a.tensor()(_, _, stage));
    copy(p.b.with(full), gB, shared.b.tensor()(_, _, stage));
  }
};

/// Launches `threads` threads of `kernel` for each tile of `problem`. Rows of A and B must start on 16-byte boundaries,
/// as TMA demands.
template <class Cfg>
Status launch_umma_gemm(void (*kernel)(typename Cfg::Params), int threads, const typename Cfg::Problem& problem,
                        cudaStream_t stream) {
  constexpr std::size_t kSharedBytes = sizeof(typename Cfg::Shared);
  static_assert(kSharedBytes <= kSharedBytesOfH100, "a block has at most 227 KiB: use fewer stages");
  TW_TRY(problem.validate(16));
  if (problem.m == 0 || problem.n == 0) return {};
  if (problem.k == 0) return scale_output(problem, stream);

  typename Cfg::Params p{};
  p.k_steps = ceil_div(problem.k, Cfg::kBK);
  TW_TRY(p.tiles.cover(problem.m, problem.n, Cfg::kBM, Cfg::kBN));
  TW_TRY(p.a.describe(problem.tensor_a()));
  TW_TRY(p.b.describe(problem.tensor_b()));
  TW_TRY(p.c.describe(problem));
  return launch(kernel,
                {.grid = dim3(p.tiles.count()), .threads = threads, .shared_bytes = kSharedBytes, .stream = stream}, p);
}

}  // namespace tw
