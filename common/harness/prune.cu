#include "harness/prune.hpp"

#include <vector>

#include "harness/device.hpp"

namespace tw::harness {
namespace {

__host__ __device__ void prune_place(const Matrix& matrix, std::uint16_t* elements, std::int64_t place) {
  const std::int64_t row = matrix.row_major ? place / matrix.ld : place % matrix.ld;
  const std::int64_t column = matrix.row_major ? place % matrix.ld : place / matrix.ld;
  if (row >= matrix.rows || column >= matrix.columns) return;
  constexpr unsigned kMasks = 0x3569ac;  // Each digit has two bits set.
  std::uint64_t hash = static_cast<std::uint64_t>(row << 32 | column / 4) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 >> 32;
  if ((kMasks >> (hash % 6 * 4 + column % 4) & 1) == 0) elements[place] = 0;
}

__global__ void prune_kernel(Matrix matrix) {
  for (std::int64_t place = blockIdx.x * blockDim.x + threadIdx.x; place < matrix.span();
       place += gridDim.x * blockDim.x) {
    prune_place(matrix, static_cast<std::uint16_t*>(matrix.data), place);
  }
}

}  // namespace

void prune(const Matrix& matrix) {
  if (matrix.span() == 0) return;
  if (simulated()) {
    std::vector<std::uint16_t> elements(matrix.span());
    require_cuda(cudaMemcpy(elements.data(), matrix.data, matrix.bytes(), cudaMemcpyDeviceToHost), "read a matrix");
    for (std::int64_t place = 0; place < matrix.span(); ++place) prune_place(matrix, elements.data(), place);
    require_cuda(cudaMemcpy(matrix.data, elements.data(), matrix.bytes(), cudaMemcpyHostToDevice), "write a matrix");
  } else {
    prune_kernel<<<2048, 256>>>(matrix);
    require_cuda(cudaGetLastError(), "prune a matrix");
  }
  require_cuda(cudaDeviceSynchronize(), "prune a matrix");
}

}  // namespace tw::harness
