/// @file
/// A plain tcgen05 GEMM around the ring and the epilogue that chapter 18's exercises write. It includes neither, so
/// that a check can hand it the learner's.
#pragma once

#include "harness/gemm_check.hpp"
#include "tw/collective/tmem_allocation.cuh"
#include "tw/collective/umma_config.cuh"

namespace tw::harness {

/// One thread loads and another multiplies. Then all four warps store. `Cfg` is a UmmaConfig.
template <class Cfg, class Ring>
__global__ void __launch_bounds__(kTmemLanes) umma_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& s = shared_storage<typename Cfg::Shared>();
  if (thread_index() == 0) Ring::init(s.barriers);
  const TmemAllocation<Cfg::kBN> allocation(s.tmem);
  const Tensor sums = make_tmem_tensor<float, Cfg::kBN>(allocation.address());

  Ring ring(s.barriers);
  if (thread_index() == 0) {
    for (int step = 0; step < p.k_steps; ++step) {
      const auto slot = ring.acquire(Cfg::kStageBytes);
      Cfg::load_stage(p, s, step, slot.stage, slot.full);
    }
    ring.drain();  // Only this tells the block that the sums are complete.
  } else if (thread_index() == kWarpSize) {
    for (int step = 0; step < p.k_steps; ++step) {
      const int at = ring.wait();
      gemm(Cfg::Mma::accumulate(step > 0), s.a.tensor()(_, _, at), s.b.tensor()(_, _, at), sums);
      ring.release();
    }
  }
  __syncthreads();
  tcgen05_after_thread_sync();

  typename Cfg::Epilogue output(p.c, s.c);
  output.store(sums, Cfg::corner(p));
  output.finish();
  allocation.free();
}

/// Launches umma_kernel().
template <class Cfg, class Ring>
Status umma_gemm(const typename Cfg::Problem& problem, cudaStream_t stream) {
  return launch_umma_gemm<Cfg>(umma_kernel<Cfg, Ring>, kTmemLanes, problem, stream);
}

}  // namespace tw::harness
