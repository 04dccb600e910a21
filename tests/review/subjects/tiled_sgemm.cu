// A textbook tiled sgemm that checks itself against cuBLAS. It needs sizes that are multiples of 32, and reads its
// transposed tile of B down a column. With -DRACY, a barrier is missing.
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 32

__global__ void sgemm(int M, int N, int K, float alpha, const float* A, const float* B, float beta, float* C) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int k0 = 0; k0 < K; k0 += TILE) {
    As[ty][tx] = A[row * K + k0 + tx];
    Bs[tx][ty] = B[(k0 + ty) * N + col];
    __syncthreads();                                              // mark: first barrier
    for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[tx][k];  // mark: product </td><script>alert("&")</script>
#ifndef RACY
    __syncthreads();
#endif
  }
  C[row * N + col] = alpha * sum + beta * C[row * N + col];
}

int main(int argc, char** argv) {
  const int M = argc > 1 ? atoi(argv[1]) : 64, N = 32, K = 96;
  float *A, *B, *C, *R;
  cudaMallocManaged(&A, sizeof(float) * M * K);
  cudaMallocManaged(&B, sizeof(float) * K * N);
  cudaMallocManaged(&C, sizeof(float) * M * N);
  cudaMallocManaged(&R, sizeof(float) * M * N);
  for (int i = 0; i < M * K; ++i) A[i] = i % 7 - 3;
  for (int i = 0; i < K * N; ++i) B[i] = i % 5 - 2;
  for (int i = 0; i < M * N; ++i) C[i] = R[i] = i % 3;

  const float alpha = 2, beta = -1;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &alpha, B, N, A, K, &beta, R, N);
  sgemm<<<dim3(N / TILE, M / TILE), dim3(TILE, TILE)>>>(M, N, K, alpha, A, B, beta, C);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < M * N; ++i) wrong += C[i] != R[i];
  printf("%d rows: %s\n", M, wrong == 0 ? "PASSED" : "FAILED");
  return wrong != 0;
}
