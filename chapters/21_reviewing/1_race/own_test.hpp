// The test that came with this chapter's GEMMs. It looks thorough: every element is compared, and exactly.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "tw/arch/status.hpp"

namespace own_test {

using bf16 = __nv_bfloat16;

// Rows of A repeat with one period and rows of B with another, which makes the reference cheap at any size.
constexpr int kPeriodA = 61, kPeriodB = 59;

// From -3 to 3, so that every sum is exact.
inline int entry(int row, int k, int period) {
  const unsigned mixed = (row % period * 8191u + k + 1) * 2654435761u * period;
  return static_cast<int>((mixed ^ mixed >> 15) * 2246822519u >> 16) % 7 - 3;
}

inline bf16* make_operand(int rows, int k, int period) {
  std::vector<bf16> host(static_cast<size_t>(rows) * k);
  for (size_t i = 0; i < host.size(); ++i) host[i] = static_cast<float>(entry(i / k, i % k, period));
  bf16* device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(bf16));
  cudaMemcpy(device, host.data(), host.size() * sizeof(bf16), cudaMemcpyHostToDevice);
  return device;
}

template <class Out>
std::vector<float> reference(int k) {
  std::vector<float> sums(kPeriodA * kPeriodB);
  for (int i = 0; i < kPeriodA * kPeriodB; ++i) {
    int sum = 0;
    for (int j = 0; j < k; ++j) sum += entry(i / kPeriodB, j, kPeriodA) * entry(i % kPeriodB, j, kPeriodB);
    sums[i] = static_cast<Out>(static_cast<float>(sum));
  }
  return sums;
}

// The whole of a main(). The command line, M N K RUNS, replaces the author's sizes.
template <class Out>
int run(tw::Status (*gemm)(int, int, int, const bf16*, int, const bf16*, int, Out*, int), int m, int n, int k, int argc,
        char** argv) {
  int runs = 1;
  if (argc >= 4) m = std::atoi(argv[1]), n = std::atoi(argv[2]), k = std::atoi(argv[3]);
  if (argc == 5) runs = std::atoi(argv[4]);
  if (argc == 2 || argc == 3 || argc > 5 || m < 1 || n < 1 || k < 1 || runs < 1) {
    std::fprintf(stderr, "usage: %s [M N K [RUNS]], all above 0\n", argv[0]);
    return 2;
  }

  const bf16* a = make_operand(m, k, kPeriodA);
  const bf16* b = make_operand(n, k, kPeriodB);
  const std::vector<float> expected = reference<Out>(k);
  std::vector<Out> got(static_cast<size_t>(m) * n);
  Out* c = nullptr;
  cudaMalloc(&c, got.size() * sizeof(Out));

  size_t wrong = 0;
  for (int i = 0; i < runs; ++i) {
    cudaMemset(c, 0xff, got.size() * sizeof(Out));
    const tw::Status status = gemm(m, n, k, a, k, b, k, c, n);
    const cudaError_t error = cudaMemcpy(got.data(), c, got.size() * sizeof(Out), cudaMemcpyDeviceToHost);
    if (!status.ok() || error != cudaSuccess) {
      std::printf("FAILED: %s\n", status.ok() ? cudaGetErrorString(error) : status.message());
      return 1;
    }
    for (int row = 0; row < m; ++row) {
      const Out* sums = &got[static_cast<size_t>(row) * n];
      const float* right = &expected[row % kPeriodA * kPeriodB];
      for (int col = 0; col < n; ++col) wrong += static_cast<float>(sums[col]) != right[col % kPeriodB];
    }
  }
  std::printf("%s: %d x %d x %d, runs: %d, wrong elements: %zu\n", wrong == 0 ? "PASSED" : "FAILED", m, n, k, runs,
              wrong);
  return wrong == 0 ? 0 : 1;
}

}  // namespace own_test
