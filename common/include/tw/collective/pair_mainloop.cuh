/// @file
/// One step along K of a GEMM whose MMAs span a pair of blocks.
#pragma once

#include "tw/atom/tma_pair_copy.cuh"
#include "tw/atom/umma_atoms.cuh"
#include "tw/collective/gemm_problem.hpp"
#include "tw/collective/umma_pipeline.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw {

/// A pair multiplies tiles of 256 x 256 out of a ring of `kRing` stages, and each of its blocks keeps 128 rows of the
/// sums. A cluster has `kPairs` pairs side by side along N, which share A by multicast.
template <class ProblemType, int kRing, int kPairs = 1>
struct PairMainloop {
  using Problem = ProblemType;                      ///< A GemmProblem.
  using T = typename Problem::Input;                ///< The elements of A and B.
  using Cluster = Shape<_2, Int<kPairs>>;           ///< Blocks along M and N.
  using Ring = UmmaPipeline<kRing, 2, 2 * kPairs>;  ///< Guards the stages.
  static constexpr int kBlocks = 2;                 ///< Blocks that an MMA spans.
  static constexpr int kStages = kRing;             ///< Stages in the ring.
  static constexpr int kBM = 128;                   ///< Rows of C in each block.
  static constexpr int kBN = 256;                   ///< Columns of C in each block.
  static constexpr int kBK = 128 / sizeof(T);       ///< The depth of a stage.
  static constexpr int kScaleColumns = 0;           ///< Columns of tensor memory that it needs beside the sums.

  using SmemA = SmemLayout<T, Problem::kMajorA, kBM, kBK, kStages>;      ///< (BM,BK,STAGE).
  using SmemB = SmemLayout<T, Problem::kMajorB, kBN / 2, kBK, kStages>;  ///< (BN/2,BK,STAGE).
  /// A's way in. Ranks two apart have the same rows.
  using LoadA = TmaPairCopy<decltype(Problem{}.tensor_a()), SmemA, Layout<Int<kPairs>, _2>>;
  using LoadB = TmaPairCopy<decltype(Problem{}.tensor_b()), SmemB>;  ///< B's way in.

  /// Each block's stages.
  struct Shared {
    SharedArray<T, SmemA> a;  ///< Of A.
    SharedArray<T, SmemB> b;  ///< Of B.
  };

  /// The kernel's parameter.
  struct Params {
    LoadA a;          ///< A's tensor map.
    LoadB b;          ///< B's tensor map.
    int k_steps = 0;  ///< Stages in a tile's sum.

    /// Fills in the above, on the host.
    Status describe(const Problem& problem) {
      k_steps = ceil_div(size<1>(problem.tensor_a()), kBK);
      TW_TRY(a.describe(problem.tensor_a()));
      return b.describe(problem.tensor_b());
    }
    /// Fetches the tensor maps ahead of their first use.
    TW_DEVICE void prefetch() const {
      a.prefetch();
      b.prefetch();
    }
  };

  /// What the full barrier of a stage must expect.
  static constexpr int stage_bytes() {
    // @solution bytes
    //| return 0;  // TODO: one block's loads bring LoadA::kBytes and LoadB::kBytes.
    return 2 * (LoadA::kBytes + LoadB::kBytes);
    // @end
  }

  /// Whether this block issues the MMAs.
  static TW_DEVICE bool issues() {
    // @solution issues
    //| return true;  // TODO
    return rank_in_pair() == 0;
    // @end
  }

  /// Starts this block's loads for step `k` into `stage`. Its part of C is tile (m, n) of kBM by kBN.
  static TW_DEVICE void load(const Params& p, Shared& shared, Coord<int, int> tile, int k, int stage, Mbarrier& full) {
    // @solution load
    //| // TODO: load this block's rows of A, and its half of B.
    const auto [m, n] = tile;
    const Tensor gA = local_tile(p.a.tensor(), Shape<Int<kBM>, Int<kBK>>{}, make_coord(m, k));
    const Tensor gB = local_tile(p.b.tensor(), Shape<Int<kBN / 2>, Int<kBK>>{}, make_coord(2 * n + rank_in_pair(), k));
    copy(p.a.with(full), gA, shared.a.tensor()(_, _, stage));
    copy(p.b.with(full), gB, shared.b.tensor()(_, _, stage));
    // @end
  }

  /// Starts adding the product of `stage` to the sums `tC` of both blocks, or unless `keep`, overwriting them.
  static TW_DEVICE void multiply(Shared& shared, int stage, bool keep, TmemTile<float, kBN> tC,
                                 std::uint32_t /*scale_columns*/) {
    // @solution multiply
    //| // TODO: one gemm() for the pair. The major modes are Problem::kMajorA and Problem::kMajorB.
    using Mma = SM100_MMA_2x1SM_SS<kBN, T, Problem::kMajorA, Problem::kMajorB>;
    gemm(Mma::accumulate(keep), shared.a.tensor()(_, _, stage), shared.b.tensor()(_, _, stage), tC);
    // @end
  }
};

}  // namespace tw
