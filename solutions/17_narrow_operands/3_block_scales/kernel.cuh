// The kernel of exercise 15.1 on e4m3, with a scale for each 1 x 128 of A and for each 128 x 128 of B.
#pragma once

#include "tw/collective/scaled_problem.cuh"
#include "tw/collective/specialised_gemm.cuh"

namespace tw::ch17::block_scales {

// A K step is one block of scales deep, and a tile is one block of B wide. Two consumers have 64 rows each.
using Problem = BlockScaledProblem<float_e4m3_t, bfloat16_t>;
using Cfg = SpecialisedConfig<Problem, Shape<_128, Int<kScaleBlock>, Int<kScaleBlock>>, 2, 4>;

// Sets `tCrC` to the scaled product of the ring's next p.k_tiles stages, and releases them all. They belong to tile
// number (m, n). `thread` counts from 0 among the consumers.
template <AnyTensor Sums>
TW_DEVICE void multiply_scaled(const Cfg::Params& p, Cfg::Shared& shared, Cfg::Ring& ring, int thread, int m, int n,
                               Sums& tCrC) {
  const auto mma = Cfg::Mma::get_slice(thread);
  const Tensor tCsA = mma.partition_A(shared.a.tensor());  // (MMA,MMA_M,MMA_K,STAGE)
  const Tensor tCsB = mma.partition_B(shared.b.tensor());  // (MMA,MMA_N,MMA_K,STAGE)
  // The row of C, and so of A, that tCrC(0) lies in. It may be past the last, which is p.problem.m - 1.
  const int row = m * Cfg::kBM + mma.partition_C(make_identity_tensor(select<0, 1>(Cfg::Tile{})))(0)[0];
  // @solution promote
  //| // TODO: this leaves the whole sum to the tensor cores, and ignores the scales of `row` and of column block `n`.
  //| for (int k = 0; k < p.k_tiles; ++k) {
  //|   const int stage = ring.wait();
  //|   warpgroup_arrive();
  //|   gemm(mma.accumulate(k > 0), tCsA(_, _, _, stage), tCsB(_, _, _, stage), tCrC);
  //|   warpgroup_commit_batch();
  //|   warpgroup_wait<0>(tCrC);
  //|   ring.release();
  //| }
  const int upper = min(row, p.problem.m - 1);
  const int lower = min(row + 8, p.problem.m - 1);
  Tensor partial = Cfg::make_sums();
  clear(tCrC);
  for (int k = 0; k < p.k_tiles; ++k) {
    const int stage = ring.wait();
    warpgroup_arrive();
    gemm(mma.accumulate(false), tCsA(_, _, _, stage), tCsB(_, _, _, stage), partial);
    warpgroup_commit_batch();
    const float of_b = p.problem.scales_b(n, k);  // These loads run while the tensor cores do.
    const float scales[2] = {p.problem.scales_a(upper, k) * of_b, p.problem.scales_a(lower, k) * of_b};
    warpgroup_wait<0>(partial);
    ring.release();
    for_each_index(partial, [&](int i) { tCrC(i) = fmaf(scales[i / 2 % 2], partial(i), tCrC(i)); });
  }
  // @end
}

__global__ static void __launch_bounds__(Cfg::kThreads, 1) gemm_kernel(const __grid_constant__ Cfg::Params p) {
  auto& shared = shared_storage<Cfg::Shared>();
  Cfg::Ring ring(shared.barriers, Cfg::kMmaWarps);
  if (warpgroup_index() == 0) {
    if (warp_index() == 0 && elect_one_sync()) run_producer<Cfg>(p, shared, ring);
    return;
  }
  const int thread = thread_index() - kWarpgroupSize;
  for (const auto tile : p.tiles) {
    Tensor tCrC = Cfg::make_sums();
    multiply_scaled(p, shared, ring, thread, get<0>(tile), get<1>(tile), tCrC);
    Cfg::store_tile(p, shared.c, thread, tCrC, tile);
  }
}

inline Status gemm(const Problem& problem, cudaStream_t stream = nullptr) {
  return launch_wgmma_gemm<Cfg>(gemm_kernel, problem, kWholeCard, stream);
}

}  // namespace tw::ch17::block_scales
