// A kernel written with tilewright::tiles: a transpose, as a copy between two layouts.
#include <cstdio>
#include <numeric>
#include <tw/tensor/tensor.hpp>

namespace {

using TileShape = tw::Shape<tw::_8, tw::_32>;
constexpr int kRows = 8, kColumns = 32, kElements = kRows * kColumns;

__global__ void transpose(const int* from, int* to) {
  const tw::Tensor source = tw::make_tensor(from, TileShape{}, tw::Stride<tw::_32, tw::_1>{});
  const tw::Tensor destination = tw::make_tensor(to, TileShape{}, tw::Stride<tw::_1, tw::_8>{});
  const int element = static_cast<int>(threadIdx.x);
  destination(element) = source(element);
}

}  // namespace

int main() {
  int* from = nullptr;
  cudaError_t error = cudaMallocManaged(&from, sizeof(int) * 2 * kElements);
  if (error == cudaSuccess) {
    std::iota(from, from + kElements, 0);
    transpose<<<1, kElements>>>(from, from + kElements);
    error = cudaDeviceSynchronize();
  }
  if (error != cudaSuccess) {
    std::fprintf(stderr, "transpose: %s\n", cudaGetErrorString(error));
    return 1;
  }
  bool right = true;
  for (int i = 0; i < kElements; ++i) right = right && from[kElements + i] == i % kRows * kColumns + i / kRows;
  std::puts(right ? "the transpose is right" : "the transpose is wrong");
  return right ? 0 : 1;
}
