// The author's own test of kernel.cuh. With the arguments N FIRST, it takes N floats from element FIRST of a buffer.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernel.cuh"

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 20000;
  const int first = argc > 2 ? std::atoi(argv[2]) : 0;
  if (argc > 3 || n < 1 || first < 0) {
    std::fprintf(stderr, "usage: %s [N [FIRST]], with N above 0\n", argv[0]);
    return 2;
  }
  std::vector<float> host(first + n);
  float2 expected{};
  for (int i = first; i < first + n; ++i) {
    host[i] = static_cast<float>(i % 4 - 1);
    expected.x += host[i], expected.y += host[i] * host[i];
  }

  float* buffer = nullptr;
  float2 *workspace = nullptr, *result = nullptr;
  cudaMalloc(&buffer, host.size() * sizeof(float));
  cudaMalloc(&workspace, tw::ch21::tools::MAX_BLOCKS * sizeof(float2));
  cudaMalloc(&result, sizeof(float2));
  cudaMemcpy(buffer, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice);

  const tw::Status status = tw::ch21::tools::moments(buffer + first, n, workspace, result);
  float2 got{};
  const cudaError_t error = cudaMemcpy(&got, result, sizeof(got), cudaMemcpyDeviceToHost);
  if (!status.ok() || error != cudaSuccess) {
    std::printf("FAILED: %s\n", status.ok() ? cudaGetErrorString(error) : status.message());
    return 1;
  }
  const bool right = got.x == expected.x && got.y == expected.y;
  std::printf("%s: the sums are %.0f and %.0f\n", right ? "PASSED" : "FAILED", got.x, got.y);
  return right ? 0 : 1;
}
