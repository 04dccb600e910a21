// A warp-specialised GEMM in inline PTX, with a wrapper for each instruction. C = A B^T on tiles of 64 x 64 x 64.
// Faults: -DSHORT_COPY issues one of two expected loads; -DPRINTS serialises wgmma;
// -DCACHED_MAPS keeps the first call's tensor maps.
#include <cuda.h>
#include <cuda_bf16.h>

#include <cstdint>
#include <cstdio>

constexpr int BM = 64, BN = 64, BK = 64, STAGES = 2;
using bf16 = __nv_bfloat16;

__device__ inline uint32_t smem(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }

__device__ inline void bar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem(bar)), "r"(count));
}

__device__ inline void bar_expect(uint64_t* bar, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem(bar)), "r"(bytes) : "memory");
}

__device__ inline void bar_arrive(uint64_t* bar) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem(bar)) : "memory");
}

__device__ inline void bar_wait(uint64_t* bar, int parity) {
  asm volatile("{ .reg .pred p; W: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra W; }" ::"r"(smem(bar)),
               "r"(parity)
               : "memory");
}

__device__ inline void tma_load(bf16* to, const CUtensorMap* map, uint64_t* bar, int x, int y) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3, %4}], [%2];" ::"r"(
          smem(to)),
      "l"(map), "r"(smem(bar)), "r"(x), "r"(y)
      : "memory");
}

__device__ inline uint64_t descriptor(const bf16* tile) {
  return smem(tile) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}

#define D4(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
__device__ inline void wgmma(float (&d)[32], uint64_t a, uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
      "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, %32, %33, 1, 1, 1, 0, 0;"
      : D4(0), D4(4), D4(8), D4(12), D4(16), D4(20), D4(24), D4(28)
      : "l"(a), "l"(b));
}

__global__ void __launch_bounds__(256)
    matmul(const __grid_constant__ CUtensorMap mapA, const __grid_constant__ CUtensorMap mapB, float* C, int N, int K) {
  __shared__ alignas(1024) bf16 sA[STAGES][BM * BK];
  __shared__ alignas(1024) bf16 sB[STAGES][BN * BK];
  __shared__ uint64_t full[STAGES], empty[STAGES];
  if (threadIdx.x == 0) {
    for (int s = 0; s < STAGES; ++s) bar_init(&full[s], 1), bar_init(&empty[s], 128);
  }
  __syncthreads();

  if (threadIdx.x < 128) {
    if (threadIdx.x != 0) return;
    for (int k = 0; k < K / BK; ++k) {
      const int s = k % STAGES;
      bar_wait(&empty[s], (k / STAGES & 1) ^ 1);            // mark: wait empty
      bar_expect(&full[s], sizeof(sA[0]) + sizeof(sB[0]));  // mark: expect
      tma_load(sA[s], &mapA, &full[s], k * BK, blockIdx.y * BM);
#ifndef SHORT_COPY
      tma_load(sB[s], &mapB, &full[s], k * BK, blockIdx.x * BN);
#endif
    }
    return;
  }
  float d[32] = {};
  for (int k = 0; k < K / BK; ++k) {
    const int s = k % STAGES;
    bar_wait(&full[s], k / STAGES & 1);  // mark: wait full
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    for (int i = 0; i < BK; i += 16) wgmma(d, descriptor(sA[s] + i), descriptor(sB[s] + i));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#ifdef PRINTS
    if (N < 0) printf("never\n");
#endif
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    bar_arrive(&empty[s]);  // mark: release
  }
  const int t = threadIdx.x - 128, row = blockIdx.y * BM + t / 32 * 16 + t % 32 / 4, col = blockIdx.x * BN + t % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; ++i) C[(row + i / 2 % 2 * 8) * N + col + i / 4 * 8 + i % 2] = d[i];  // mark: store
}

CUtensorMap make_map(bf16* data, int rows, int K) {
  CUtensorMap map;
  const cuuint64_t size[] = {cuuint64_t(K), cuuint64_t(rows)}, stride[] = {K * sizeof(bf16)};
  const cuuint32_t box[] = {BK, BM}, step[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, data, size, stride, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

void run_matmul(int M, int N, int K, bf16* A, bf16* B, float* C) {
#ifdef CACHED_MAPS
  static
#endif
      const CUtensorMap mapA = make_map(A, M, K),
                        mapB = make_map(B, N, K);
  matmul<<<dim3(N / BN, M / BM), 256>>>(mapA, mapB, C, N, K);
}

int main() {
  const int M = 128, N = 64, K = 320;
  bf16 *A, *B;
  float* C;
  cudaMalloc(&A, M * K * sizeof(bf16));
  cudaMalloc(&B, N * K * sizeof(bf16));
  cudaMalloc(&C, M * N * sizeof(float));
  cudaMemset(A, 0, M * K * sizeof(bf16));
  cudaMemset(B, 0, N * K * sizeof(bf16));
  for (int repeat = 0; repeat < 3; ++repeat) run_matmul(M, N, K, A, B, C);
  return cudaDeviceSynchronize() != cudaSuccess;
}
