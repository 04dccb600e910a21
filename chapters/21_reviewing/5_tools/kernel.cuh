// The sum of a vector and the sum of its squares, in one launch and with the same bits on every run.
// Each block leaves its share in a workspace, and the last one to finish adds the shares up.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tw/arch/launch.cuh"

namespace tw::ch21::tools {

constexpr int THREADS = 256, WARPS = THREADS / 32;
constexpr int MAX_BLOCKS = THREADS;

__device__ unsigned blocks_done = 0;  // The last block's increment wraps it back to 0.

// Only thread 0 gets the sum.
__device__ inline float block_sum(float v) {
  __shared__ float warp_sums[WARPS];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < 32) {
    const unsigned mask = __ballot_sync(0xffffffff, threadIdx.x < WARPS);
    v = threadIdx.x < WARPS ? warp_sums[threadIdx.x] : 0;
    __syncwarp(mask);
    for (int d = WARPS / 2; d > 0; d /= 2) v += __shfl_down_sync(mask, v, d);
  }
  return v;
}

__device__ inline float2 block_sums(float2 v) { return {block_sum(v.x), block_sum(v.y)}; }

__global__ void __launch_bounds__(THREADS) moments_kernel(const float* x, int n, float2* shares, float2* result) {
  const int thread = blockIdx.x * THREADS + threadIdx.x, threads = gridDim.x * THREADS;
  float2 sums{};
  const auto add = [&](float v) { sums.x += v, sums.y += v * v; };
  for (int i = thread; i < (n + 3) / 4; i += threads) {
    const float4 v = reinterpret_cast<const float4*>(x)[i];
    add(v.x), add(v.y), add(v.z), add(v.w);
  }
  sums = block_sums(sums);

  __shared__ bool last;
  if (threadIdx.x == 0) {
    shares[blockIdx.x] = sums;
    last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  sums = block_sums(shares[threadIdx.x]);
  if (threadIdx.x == 0) *result = sums;
}

// x is any array of n floats. The workspace has room for MAX_BLOCKS elements.
inline Status moments(const float* x, int n, float2* workspace, float2* result) {
  const int blocks = std::clamp(n / (16 * THREADS), 1, MAX_BLOCKS);
  moments_kernel<<<blocks, THREADS>>>(x, n, workspace, result);
  return cuda_status(cudaGetLastError(), "launch the kernel");
}

}  // namespace tw::ch21::tools
