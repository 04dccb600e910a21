// C = A * B^T for Ampere: bf16 in, fp32 out. A ring of cp.async stages feeds wmma, at one barrier per step.
// M and N must be multiples of 64, and K of 32.
#pragma once

#include <mma.h>

#include "tw/arch/cp_async.cuh"
#include "tw/arch/launch.cuh"

namespace tw::ch21::race {

namespace wmma = nvcuda::wmma;
using bf16 = __nv_bfloat16;

constexpr int TILE = 64, BK = 32, STAGES = 3;
constexpr int THREADS = 128;   // 2 x 2 warps, each with 32 x 32 outputs.
constexpr int PITCH = BK + 8;  // Padded against bank conflicts.

using Stage = bf16[TILE][PITCH];

__device__ inline void fetch(Stage& stage, const bf16* corner, size_t ld) {
#pragma unroll
  for (int pass = 0; pass < TILE * BK / 8 / THREADS; ++pass) {
    const int i = pass * THREADS + threadIdx.x, row = i / (BK / 8), col = i % (BK / 8) * 8;
    cp_async<16>(__cvta_generic_to_shared(&stage[row][col]), corner + row * ld + col);
  }
}

__global__ void __launch_bounds__(THREADS)
    gemm_kernel(const bf16* A, size_t lda, const bf16* B, size_t ldb, float* C, size_t ldc, int steps) {
  __shared__ __align__(128) Stage sA[STAGES], sB[STAGES];
  const int m0 = blockIdx.y * TILE, n0 = blockIdx.x * TILE;
  const int wm = threadIdx.x / 64 * 32, wn = threadIdx.x / 32 % 2 * 32;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc[2][2];
  for (auto& row : acc) {
    for (auto& fragment : row) wmma::fill_fragment(fragment, 0.0f);
  }

  const auto prefetch = [&](int step) {
    if (step < steps) {
      fetch(sA[step % STAGES], A + m0 * lda + step * BK, lda);
      fetch(sB[step % STAGES], B + n0 * ldb + step * BK, ldb);
    }
    cp_async_fence();
  };
  for (int step = 0; step < STAGES - 1; ++step) prefetch(step);

  for (int step = 0; step < steps; ++step) {
    prefetch(step + STAGES - 1);
    cp_async_wait<STAGES - 1>();
    __syncthreads();
#pragma unroll
    for (int kk = 0; kk < BK; kk += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, bf16, wmma::row_major> a[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, bf16, wmma::col_major> b[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(a[i], &sA[step % STAGES][wm + 16 * i][kk], PITCH);
        wmma::load_matrix_sync(b[i], &sB[step % STAGES][wn + 16 * i][kk], PITCH);
      }
      for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 2; ++j) wmma::mma_sync(acc[i][j], a[i], b[j], acc[i][j]);
      }
    }
  }

  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      wmma::store_matrix_sync(C + (m0 + wm + 16 * i) * ldc + n0 + wn + 16 * j, acc[i][j], ldc, wmma::mem_row_major);
    }
  }
}

inline Status gemm(int M, int N, int K, const bf16* A, int lda, const bf16* B, int ldb, float* C, int ldc) {
  if (M % TILE != 0 || N % TILE != 0 || K % BK != 0) return Status::failure("the matrices must be whole tiles");
  gemm_kernel<<<dim3(N / TILE, M / TILE), THREADS>>>(A, lda, B, ldb, C, ldc, K / BK);
  return cuda_status(cudaGetLastError(), "launch the kernel");
}

}  // namespace tw::ch21::race
