// A linear layer for decoding: Y = X * W^T, where X has only a few rows, one for each token. bf16 in, fp32 out.
// wgmma wants 64 rows, so W is its first operand and the tokens are its columns. One warp streams both in by TMA.
#pragma once

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/thread.cuh"
#include "tw/arch/tma.cuh"
#include "tw/arch/wgmma.cuh"
#include "tw/atom/tensor_map.cuh"

namespace tw::ch21::hang {

using bf16 = __nv_bfloat16;

constexpr int FEATURES = 64, TOKENS = 16, BK = 64, STAGES = 4;
constexpr int CONSUMERS = 128, THREADS = CONSUMERS + 32;

struct Cursor {
  int stage = 0;
  int phase = 0;

  __device__ void advance() {
    if (++stage == STAGES) stage = 0, phase ^= 1;
  }
};

__device__ inline uint32_t address(const void* shared) { return __cvta_generic_to_shared(shared); }

// K-major rows of 128 bytes, swizzled.
__device__ inline uint64_t descriptor(const bf16* tile) { return 0x4000004000010000 | address(tile) >> 4; }

__global__ void __launch_bounds__(THREADS)
    linear_kernel(const __grid_constant__ CUtensorMap map_x, const __grid_constant__ CUtensorMap map_w, float* Y,
                  size_t ldy, int M, int N, int steps) {
  __shared__ __align__(1024) bf16 sW[STAGES][FEATURES * BK], sX[STAGES][TOKENS * BK];
  __shared__ Mbarrier full[STAGES], empty[STAGES];
  const int feature0 = blockIdx.x * FEATURES, token0 = blockIdx.y * TOKENS;
  const int tokens = min(TOKENS, M - token0);
  const int warp = warp_index(), lane = lane_index();

  // @solution barriers
  //| if (threadIdx.x < STAGES) {
  //|   full[threadIdx.x].init(1);
  //|   empty[threadIdx.x].init(CONSUMERS);
  //| }
  if (threadIdx.x < STAGES) {
    full[threadIdx.x].init(1);
    empty[threadIdx.x].init(CONSUMERS / 32);  // One lane of each warp arrives.
  }
  // @end
  __syncthreads();

  Cursor at;
  if (warp == CONSUMERS / 32) {
    if (lane != 0) return;
    for (int step = 0; step < steps; ++step, at.advance()) {
      // @solution producer
      //| empty[at.stage].wait(at.phase);
      //| full[at.stage].arrive_and_expect_tx((FEATURES + tokens) * BK * sizeof(bf16));
      empty[at.stage].wait(at.phase ^ 1);  // The release of the lap before.
      full[at.stage].arrive_and_expect_tx(sizeof(sW[0]) + sizeof(sX[0]));
      // @end
      tma_load<2>(map_w, {step * BK, feature0}, address(sW[at.stage]), full[at.stage].address());
      tma_load<2>(map_x, {step * BK, token0}, address(sX[at.stage]), full[at.stage].address());
    }
    return;
  }

  float acc[TOKENS / 2] = {};
  for (int step = 0; step < steps; ++step, at.advance()) {
    full[at.stage].wait(at.phase);
    warpgroup_arrive();
#pragma unroll
    for (int kk = 0; kk < BK; kk += 16) {
      Wgmma<TOKENS>::multiply<bf16, false, false>(acc, descriptor(sW[at.stage] + kk), descriptor(sX[at.stage] + kk),
                                                  true);
    }
    warpgroup_commit_batch();
    warpgroup_wait<0>();  // The weights are the bottleneck, so hand the stage back at once.
    if (lane == 0) empty[at.stage].arrive();
  }

#pragma unroll
  for (int i = 0; i < TOKENS / 2; ++i) {
    warpgroup_fence_operand(acc[i]);
    const int feature = feature0 + 16 * warp + lane / 4 + 8 * (i / 2 % 2);
    const int token = 8 * (i / 4) + 2 * (lane % 4) + i % 2;
    if (feature < N && token < tokens) Y[(token0 + token) * ldy + feature] = acc[i];
  }
}

inline Status gemm(int M, int N, int K, const bf16* X, int ldx, const bf16* W, int ldw, float* Y, int ldy) {
  CUtensorMap map_x, map_w;
  TW_TRY(encode_tensor_map({X, sizeof(bf16), 2, {K, M}, {1, ldx}, {BK, TOKENS}, 128}, map_x));
  TW_TRY(encode_tensor_map({W, sizeof(bf16), 2, {K, N}, {1, ldw}, {BK, FEATURES}, 128}, map_w));
  const dim3 grid((N + FEATURES - 1) / FEATURES, (M + TOKENS - 1) / TOKENS);
  linear_kernel<<<grid, THREADS>>>(map_x, map_w, Y, ldy, M, N, (K + BK - 1) / BK);
  return cuda_status(cudaGetLastError(), "launch the kernel");
}

}  // namespace tw::ch21::hang
