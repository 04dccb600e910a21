/// @file
/// A plain persistent tcgen05 GEMM around the parts that chapter 19's exercises write. It includes none of them, so
/// that a check can hand it the learner's.
#pragma once

#include "harness/gemm_check.hpp"
#include "tw/atom/umma_atoms.cuh"
#include "tw/collective/tmem_epilogue.cuh"
#include "tw/collective/umma_pipeline.cuh"

namespace tw::harness {

/// The main loop of chapter 18, in the form of tw::PairMainloop: a lone block multiplies bf16 tiles of 128 x 256.
struct LoneMainloop {
  /// @cond
  using Problem = GemmProblem<bfloat16_t>;
  static constexpr int kBlocks = 1, kStages = 4, kBM = 128, kBN = 256;
  using Ring = UmmaPipeline<kStages>;
  template <int kRows>
  using Smem = SmemLayout<bfloat16_t, Major::K, kRows, 64, kStages>;

  struct Shared {
    SharedArray<bfloat16_t, Smem<kBM>> a;
    SharedArray<bfloat16_t, Smem<kBN>> b;
  };
  struct Params {
    TmaCopy<decltype(Problem{}.tensor_a()), Smem<kBM>> a;
    TmaCopy<decltype(Problem{}.tensor_b()), Smem<kBN>> b;
    int k_steps = 0;

    Status describe(const Problem& problem) {
      k_steps = ceil_div(problem.k, 64);
      TW_TRY(a.describe(problem.tensor_a()));
      return b.describe(problem.tensor_b());
    }
  };

  static constexpr int stage_bytes() { return sizeof(Shared) / kStages; }
  static TW_DEVICE bool issues() { return true; }
  static TW_DEVICE void load(const Params& p, Shared& shared, Coord<int, int> tile, int k, int stage, Mbarrier& full) {
    p.a.load(full, local_tile(p.a.tensor(), Shape<_128, _64>{}, make_coord(get<0>(tile), k)),
             shared.a.tensor()(_, _, stage));
    p.b.load(full, local_tile(p.b.tensor(), Shape<_256, _64>{}, make_coord(get<1>(tile), k)),
             shared.b.tensor()(_, _, stage));
  }
  static TW_DEVICE void multiply(Shared& shared, int stage, bool keep, TmemTile<float, kBN> tC, std::uint32_t) {
    gemm(SM100_MMA_SS<kBN, bfloat16_t>::accumulate(keep), shared.a.tensor()(_, _, stage),
         shared.b.tensor()(_, _, stage), tC);
  }
  /// @endcond
};

/// In the form of tw::StolenTiles: a single cluster takes every tile in turn.
class EveryTile {
 public:
  /// @cond
  using Shared = int;  // The number of tiles.
  TW_DEVICE EveryTile(const Shared& count, bool /*asks*/) : count_(count) {}
  static TW_DEVICE int first() { return 0; }
  TW_DEVICE int next() { return ++at_ < count_ ? at_ : -1; }
  TW_DEVICE int next_for_warp() { return next(); }
  /// @endcond

 private:
  int count_;
  int at_ = 0;
};

/// The kernel of a `Mainloop`, a ring of `kAccumulators` accumulators, and a source of `Tiles`.
template <class Mainloop, template <int, int> class Ring, int kAccumulators, class Tiles = EveryTile>
struct RoleGemm {
  /// @cond
  using Problem = typename Mainloop::Problem;
  using Epilogue = TmemEpilogue<Problem>;
  using Accumulators = Ring<kAccumulators, Mainloop::kBlocks>;
  using Allocator = TmemAllocator<Mainloop::kBlocks>;
  static constexpr int kBlocks = Mainloop::kBlocks, kBN = Mainloop::kBN;
  static constexpr bool kOneCluster = std::is_same_v<Tiles, EveryTile>;

  struct Shared {
    typename Epilogue::Storage staging;
    typename Mainloop::Shared operands;
    PipelineBarriers<Mainloop::kStages> stage_barriers;
    PipelineBarriers<kAccumulators> accumulator_barriers;
    typename Tiles::Shared queue;
    std::uint32_t address;
  };
  struct Params {
    typename Mainloop::Params operands;
    typename Epilogue::Params output;
    int rows, count;  // Of the clusters' tiles.
  };

  static TW_DEVICE void set_up(const Params& p, Shared& s) {
    if (thread_index() == 0) {
      Mainloop::Ring::init(s.stage_barriers);
      Accumulators::init(s.accumulator_barriers);
      if constexpr (kOneCluster) {
        s.queue = p.count;
      } else {
        Tiles::init(s.queue, 5 * kBlocks + 1);
      }
      fence_barrier_init();
    }
    __syncwarp();
    cluster_sync();
    if (warp_index() == 0) Allocator::allocate(kTmemColumns, s.address);
    __syncthreads();
  }

  static TW_DEVICE void work(const Params& p, Shared& s, int warp) {
    typename Mainloop::Ring ring(s.stage_barriers);
    Accumulators accumulators(s.accumulator_barriers);
    Tiles tiles(s.queue, warp == 4 && rank_in_pair() == 0);
    const auto tile = [&](int t) { return make_coord(t % p.rows * kBlocks + rank_in_pair(), t / p.rows); };
    const auto sums = [&](int which) { return make_tmem_tensor<float, kBN>(s.address + which * kBN); };
    if (warp < 4) {
      Epilogue epilogue(p.output, s.staging);
      for (int t = tiles.first(); t >= 0; t = tiles.next_for_warp()) {
        epilogue.store(sums(accumulators.wait()), make_coord(get<0>(tile(t)) * Mainloop::kBM, get<1>(tile(t)) * kBN),
                       [&] { accumulators.release(); });
      }
      epilogue.finish();
    } else if (warp == 4 && elect_one_sync()) {
      for (int t = tiles.first(); t >= 0; t = tiles.next()) {
        TW_NO_UNROLL
        for (int k = 0; k < p.operands.k_steps; ++k) {
          const auto slot = ring.acquire(Mainloop::stage_bytes());
          Mainloop::load(p.operands, s.operands, tile(t), k, slot.stage, slot.full);
        }
      }
      ring.drain();
    } else if (warp == 5 && Mainloop::issues() && elect_one_sync()) {
      for (int t = tiles.first(); t >= 0; t = tiles.next()) {
        const Tensor tC = sums(accumulators.acquire());
        TW_NO_UNROLL
        for (int k = 0; k < p.operands.k_steps; ++k, ring.release())
          Mainloop::multiply(s.operands, ring.wait(), k > 0, tC, s.address + kAccumulators * kBN);
        accumulators.commit();
      }
    }
  }
  /// @endcond
};

/// `Gemm` is a RoleGemm.
template <class Gemm>
__global__ void __launch_bounds__(6 * kWarpSize, 1) role_kernel(const __grid_constant__ typename Gemm::Params p) {
  auto& shared = shared_storage<typename Gemm::Shared>();
  Gemm::set_up(p, shared);
  Gemm::work(p, shared, warp_index());
  __syncwarp();
  tcgen05_before_thread_sync();
  cluster_sync();
  if (warp_index() == 0) Gemm::Allocator::free(shared.address, kTmemColumns);
}

/// Launches a RoleGemm on a problem with no extent of 0.
template <class Gemm>
Status role_gemm(const typename Gemm::Problem& problem, cudaStream_t stream) {
  TW_TRY(problem.validate(16));
  typename Gemm::Params params{};
  TW_TRY(params.operands.describe(problem));
  TW_TRY(params.output.describe(problem));
  params.rows = ceil_div(problem.m, kTmemLanes * Gemm::kBlocks);
  params.count = params.rows * ceil_div(problem.n, Gemm::kBN);
  const dim3 grid((Gemm::kOneCluster ? 1 : params.count) * Gemm::kBlocks);
  return launch(role_kernel<Gemm>, {grid, 6 * kWarpSize, sizeof(typename Gemm::Shared), Gemm::kBlocks, false, stream},
                params);
}

}  // namespace tw::harness
