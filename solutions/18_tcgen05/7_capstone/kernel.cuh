// Pipelined GEMM for SM100a: one thread loads, one multiplies, and four warps store.
// Checked in the simulator, not run on hardware.
#pragma once

#include "tw/collective/tmem_allocation.cuh"
#include "tw/collective/tmem_epilogue.cuh"
#include "tw/collective/umma_config.cuh"
#include "tw/collective/umma_pipeline.cuh"

namespace tw::ch18 {

// @region config
// Four stages of 48 KiB, and 32 KiB for the epilogue.
template <class Problem>
using Config = UmmaConfig<Problem, 4, TmemEpilogue>;

constexpr int kLoaderWarp = 4, kIssuerWarp = 5;  // After the four of the epilogue.
constexpr int kThreads = 6 * kWarpSize;
// @end

template <class Cfg>
__global__ void __launch_bounds__(kThreads, 1) gemm_kernel(const __grid_constant__ typename Cfg::Params p) {
  // @region setup
  using Ring = UmmaPipeline<Cfg::kStages>;
  auto& shared = shared_storage<typename Cfg::Shared>();
  const int warp = warp_index();
  if (warp == kLoaderWarp && elect_one_sync()) {
    p.a.prefetch();
    p.b.prefetch();
    Ring::init(shared.barriers);
    shared.finished.init(1);
  }
  const TmemAllocation<Cfg::kBN> columns(shared.tmem);
  const Tensor sA = shared.a.tensor();                                     // (BM,BK,STAGE)
  const Tensor sB = shared.b.tensor();                                     // (BN,BK,STAGE)
  const Tensor tC = make_tmem_tensor<float, Cfg::kBN>(columns.address());  // (BM,BN)
  Ring ring(shared.barriers);
  // @end

  // @solution roles
  //| // TODO: give each warp its role, so that the product of all p.k_steps steps ends up in C at Cfg::corner(p).
  //| // The roles meet at the ring and at shared.finished.
  if (warp == kLoaderWarp) {
    if (elect_one_sync()) {
      TW_NO_UNROLL
      for (int k = 0; k < p.k_steps; ++k) {
        const auto [stage, full] = ring.acquire(Cfg::kStageBytes);
        Cfg::load_stage(p, shared, k, stage, full);
      }
    }
  } else if (warp == kIssuerWarp) {
    if (elect_one_sync()) {
      TW_NO_UNROLL
      for (int k = 0; k < p.k_steps; ++k) {
        const int stage = ring.wait();
        gemm(Cfg::Mma::accumulate(k > 0), sA(_, _, stage), sB(_, _, stage), tC);
        ring.release();
      }
      umma_arrive(shared.finished);
    }
  } else {
    typename Cfg::Epilogue epilogue(p.c, shared.c);
    shared.finished.wait(0);
    tcgen05_after_thread_sync();
    epilogue.store(tC, Cfg::corner(p));
    epilogue.finish();
  }
  // @end

  columns.free();
}

// Rows of A and B must start on 16-byte boundaries, as TMA demands. Those of C may start anywhere.
template <class Cfg>
Status gemm(const typename Cfg::Problem& problem, cudaStream_t stream = nullptr) {
  return launch_umma_gemm<Cfg>(gemm_kernel<Cfg>, kThreads, problem, stream);
}

}  // namespace tw::ch18
