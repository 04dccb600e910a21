/// @file
/// One step along K of a block-scaled GEMM on a pair of blocks.
#pragma once

#include <cstdint>

#include "tw/collective/microscaled_problem.cuh"
#include "tw/collective/pair_mainloop.cuh"
#include "tw/collective/scale_stages.cuh"

namespace tw {

/// A PairMainloop for a MicroscaledProblem: each stage also brings its scales.
template <class Problem, int kRing, int kPairs = 1>
struct ScaledMainloop : PairMainloop<Problem, kRing, kPairs> {
  using Values = PairMainloop<Problem, kRing, kPairs>;  ///< What moves the values.
  using Format = typename Problem::Format;              ///< Mxfp8 or Nvfp4.
  /// Chunks along the K of a stage: 1 for MXFP8, and 4 for NVFP4.
  static constexpr int kChunksK = Values::kBK * Format::kValuesInByte / (Format::kBlock * ScaleChunk::kBlocks);
  using ScalesA = ScaleStages<Values::kBM, kChunksK, kRing>;  ///< Of this block's rows of A.
  /// Of all the tile's rows of B. The two blocks of a pair each fetch half, for both.
  using ScalesB = ScaleStages<Values::kBN, kChunksK, kRing, Layout<_2>>;
  static constexpr int kScaleColumns = ScalesA::kColumns + ScalesB::kColumns;  ///< In tensor memory.

  /// Each block's stages.
  struct Shared : Values::Shared {
    typename ScalesA::Shared scales_a;  ///< Of A's scales.
    typename ScalesB::Shared scales_b;  ///< Of B's scales.
  };

  /// The kernel's parameter.
  struct Params : Values::Params {
    ScalesA scales_a;  ///< The tensor map of A's scales.
    ScalesB scales_b;  ///< The tensor map of B's scales.

    /// Fills in all four tensor maps, on the host.
    Status describe(const Problem& problem) {
      TW_TRY(Values::Params::describe(problem));
      TW_TRY(scales_a.describe(problem.scales_a, problem.m, problem.k_chunks()));
      return scales_b.describe(problem.scales_b, problem.n, problem.k_chunks());
    }
    /// Fetches the tensor maps ahead of their first use.
    TW_DEVICE void prefetch() const {
      Values::Params::prefetch();
      scales_a.prefetch();
      scales_b.prefetch();
    }
  };

  /// What the full barrier of a stage must expect.
  static constexpr int stage_bytes() { return Values::stage_bytes() + 2 * (ScalesA::kBytes + ScalesB::kBytes); }

  /// As PairMainloop::load(), with the scales.
  static TW_DEVICE void load(const Params& p, Shared& shared, Coord<int, int> tile, int k, int stage, Mbarrier& full) {
    Values::load(p, shared, tile, k, stage, full);
    p.scales_a.load(get<0>(tile), k, shared.scales_a, stage, full);
    p.scales_b.load(get<1>(tile), k, shared.scales_b, stage, full);
  }

  /// As PairMainloop::multiply(). The kScaleColumns columns of tensor memory from `scale_columns` are for the scales.
  static TW_DEVICE void multiply(Shared& shared, int stage, bool keep, TmemTile<float, Values::kBN> tC,
                                 std::uint32_t scale_columns) {
    const Tensor sA = shared.a.tensor()(_, _, stage);
    const Tensor sB = shared.b.tensor()(_, _, stage);
    // TODO: copy shared.scales_a.chunks[stage] and shared.scales_b.chunks[stage] to tensor memory, and apply them.
    if constexpr (Format::kValuesInByte == 1)
      gemm(SM100_MMA_2x1SM_SS<Values::kBN, float_e4m3_t>::accumulate(keep), sA, sB, tC);
  }
};

}  // namespace tw
