// Adds up 1.125 * 1.125, K times over, in three ways.
#include <cuda_fp8.h>

#include <cstdio>

#include "tw/arch/thread.cuh"
#include "tw/arch/tma.cuh"
#include "tw/atom/wgmma_atoms.cuh"
#include "tw/tensor/shared_array.cuh"

using namespace tw;

constexpr float kFactor = 1.125f;

// The tensor core adds `run` terms at a time. The sums of those runs are added in fp32.
template <class T>
__global__ void sum_kernel(int terms, int run, float* result) {
  constexpr int kDepth = 32 / sizeof(T);
  __shared__ SharedArray<T, SmemLayout<T, Major::K, 64, kDepth, 1>> tile;  // It serves as A, and as B.
  for (int i = thread_index(); i < 64 * kDepth; i += kWarpgroupSize) tile.elements[i] = T(kFactor);
  fence_view_async_shared();
  __syncthreads();

  const auto mma = TiledMma<SM90_64xNxK_SS<64, T>>::get_slice(thread_index());
  const Tensor operand = tile.tensor()(_, _, 0);
  Tensor sums = partition_fragment_C(mma, Shape<_64, _64>{});
  float total = 0;
  for (int k = 0; k < terms; k += kDepth) {
    warpgroup_arrive();
    gemm(mma.accumulate(k % run > 0), mma.partition_A(operand), mma.partition_B(operand), sums);
    warpgroup_commit_batch();
    warpgroup_wait<0>(sums);
    if ((k + kDepth) % run == 0) total += sums(0);
  }
  if (thread_index() == 0) *result = total;
}

int main() {
  float* sums = nullptr;
  if (cudaMallocManaged(&sums, 3 * sizeof(float)) != cudaSuccess) return 1;
  std::printf("%6s%10s%10s%10s%8s%16s\n", "K", "exact", "bf16", "e4m3", "lost", "e4m3, promoted");
  for (int terms = 128; terms <= 32768; terms *= 4) {
    sum_kernel<bfloat16_t><<<1, kWarpgroupSize>>>(terms, terms, &sums[0]);
    sum_kernel<float_e4m3_t><<<1, kWarpgroupSize>>>(terms, terms, &sums[1]);
    sum_kernel<float_e4m3_t><<<1, kWarpgroupSize>>>(terms, 128, &sums[2]);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    const float exact = static_cast<float>(terms) * kFactor * kFactor;
    std::printf("%6d%10.1f%10.1f%10.1f%7.1f%%%16.1f\n", terms, exact, sums[0], sums[1], 100 * (1 - sums[1] / exact),
                sums[2]);
  }
}
