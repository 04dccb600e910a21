// C = A * B^T for Hopper, in bf16. A producer warp feeds two warpgroups by TMA, and each keeps a wgmma batch in flight.
// C leaves through shared memory, 16 bytes at a time, so N must be a multiple of 8.
#pragma once

#include <cstdio>

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/thread.cuh"
#include "tw/arch/tma.cuh"
#include "tw/arch/wgmma.cuh"
#include "tw/atom/tensor_map.cuh"

namespace tw::ch21::slow {

using bf16 = __nv_bfloat16;

constexpr int BM = 256, BN = 128, BK = 64, STAGES = 4;
constexpr int MATH_WARPS = 8, THREADS = 32 * (MATH_WARPS + 1);
// @solution blocks
//| constexpr int BLOCKS_PER_SM = 2;  // One block's epilogue hides under the other's main loop.
constexpr int BLOCKS_PER_SM = 1;  // Shared memory allows no more.
// @end
// @solution pitch
//| constexpr int C_PITCH = BN;
constexpr int C_PITCH = BN + 8;  // Each row starts four banks after the last.
// @end

struct Shared {
  bf16 a[STAGES][BM * BK];
  bf16 b[STAGES][BN * BK];
  bf16 c[MATH_WARPS][16][C_PITCH];
  Mbarrier full[STAGES], empty[STAGES];
};

struct Arguments {
  CUtensorMap a, b;
  bf16* C;
  size_t ldc;
  int M, N, steps;
  bool trace;
};

__device__ inline uint64_t operand(const bf16* tile) {
  return __cvta_generic_to_shared(tile) >> 4 | 1 << 16 | 64ull << 32 | 1ull << 62;  // K-major, 128-byte swizzle.
}

// Writes a warp's 16 rows, whose first element is C(row0, col0).
__device__ inline void store_rows(const Arguments& p, bf16 (&rows)[16][C_PITCH], float* acc, int row0, int col0) {
  const int lane = lane_index();
#pragma unroll
  for (int i = 0; i < BN / 2; i += 2) {
    warpgroup_fence_operand(acc[i]), warpgroup_fence_operand(acc[i + 1]);
    auto* pair = reinterpret_cast<__nv_bfloat162*>(&rows[lane / 4 + i % 4 * 4][i / 4 * 8 + lane % 4 * 2]);
    *pair = __floats2bfloat162_rn(acc[i], acc[i + 1]);
  }
  __syncwarp();
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    // @solution rows
    //| const int row = lane / 2, col = lane % 2 * 64 + i * 8;
    const int row = 2 * i + lane / 16, col = lane % 16 * 8;  // Half a warp takes a whole row.
    // @end
    if (row0 + row >= p.M || col0 + col >= p.N) continue;
    const uint4 eight = *reinterpret_cast<const uint4*>(&rows[row][col]);
    *reinterpret_cast<uint4*>(p.C + (row0 + row) * p.ldc + col0 + col) = eight;
  }
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM) gemm_kernel(const __grid_constant__ Arguments p) {
  extern __shared__ __align__(1024) Shared storage[];
  Shared& s = storage[0];
  const int m0 = blockIdx.y * BM, n0 = blockIdx.x * BN, warp = warp_index();
  if (threadIdx.x < STAGES) s.full[threadIdx.x].init(1), s.empty[threadIdx.x].init(MATH_WARPS);
  __syncthreads();

  if (warp == MATH_WARPS) {
    if (!elect_one_sync()) return;
    for (int step = 0; step < p.steps; ++step) {
      const int stage = step % STAGES;
      if (step >= STAGES) s.empty[stage].wait((step / STAGES - 1) % 2);
      s.full[stage].arrive_and_expect_tx(sizeof(s.a[0]) + sizeof(s.b[0]));
      tma_load<2>(p.a, {step * BK, m0}, __cvta_generic_to_shared(s.a[stage]), s.full[stage].address());
      tma_load<2>(p.b, {step * BK, n0}, __cvta_generic_to_shared(s.b[stage]), s.full[stage].address());
    }
    return;
  }

  float acc[2][BN / 2];  // Each warpgroup has two slabs of 64 rows.
  for (int step = 0; step < p.steps; ++step) {
    // @solution loop
    //| const int stage = step % STAGES;
    //| if (p.trace && threadIdx.x == 0) printf("tile (%d,%d), step %d\n", m0, n0, step);
    const int stage = step % STAGES;
    // @end
    s.full[stage].wait(step / STAGES % 2);
    const uint64_t a = operand(s.a[stage] + warp / 4 * 128 * BK), b = operand(s.b[stage]);
    warpgroup_arrive();
#pragma unroll
    for (int i = 0; i < BK / 16; ++i) {
      Wgmma<BN>::multiply<bf16, false, false>(acc[0], a + 2 * i, b + 2 * i, step + i > 0);
      Wgmma<BN>::multiply<bf16, false, false>(acc[1], a + 2 * i + 64 * BK / 8, b + 2 * i, step + i > 0);
    }
    warpgroup_commit_batch();
    warpgroup_wait<1>();
    if (step > 0 && lane_index() == 0) s.empty[(step - 1) % STAGES].arrive();
  }
  warpgroup_wait<0>();
  const int row0 = m0 + warp / 4 * 128 + warp % 4 * 16;
  store_rows(p, s.c[warp], acc[0], row0, n0);
  __syncwarp();
  store_rows(p, s.c[warp], acc[1], row0 + 64, n0);
}

inline Status gemm(int M, int N, int K, const bf16* A, int lda, const bf16* B, int ldb, bf16* C, int ldc) {
  if (N % 8 != 0 || ldc % 8 != 0) return Status::failure("N and ldc must be multiples of 8");
  Arguments p{{}, {}, C, static_cast<size_t>(ldc), M, N, (K + BK - 1) / BK, false};
  TW_TRY(encode_tensor_map({A, sizeof(bf16), 2, {K, M}, {1, lda}, {BK, BM}, 128}, p.a));
  TW_TRY(encode_tensor_map({B, sizeof(bf16), 2, {K, N}, {1, ldb}, {BK, BN}, 128}, p.b));
  return launch(gemm_kernel, {dim3((N + BN - 1) / BN, (M + BM - 1) / BM), THREADS, sizeof(Shared)}, p);
}

}  // namespace tw::ch21::slow
