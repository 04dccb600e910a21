#include <algorithm>

#include "attention/copy_heads.hpp"
#include "tw/arch/launch.cuh"
#include "tw/arch/thread.cuh"
#include "tw/layout/integer.hpp"

namespace tw::library {
namespace {

constexpr int kWarps = 8;

// A warp copies one row at a time.
__global__ void __launch_bounds__(kWarps* kWarpSize) copy_heads_kernel(const HeadsCopy copy) {
  const int row = blockIdx.x * kWarps + thread_index() / kWarpSize;
  for (int sequence = blockIdx.z; sequence < copy.batch; sequence += gridDim.z) {
    if (row >= copy.rows || (copy.lengths != nullptr && row >= copy.lengths[sequence])) continue;
    for (int head = blockIdx.y; head < copy.heads; head += gridDim.y) {
      const auto start = [&](const auto& tensor) {
        return sequence * tensor.batch_stride + head * tensor.head_stride + row * tensor.row_stride;
      };
      const auto* __restrict__ from = static_cast<const std::uint16_t*>(copy.from.data) + start(copy.from);
      auto* __restrict__ to = static_cast<std::uint16_t*>(copy.to.data) + start(copy.to);
      for (int i = lane_index(); i < copy.features; i += kWarpSize) {
        to[i * copy.to.feature_stride] = from[i * copy.from.feature_stride];
      }
    }
  }
}

}  // namespace

Status copy_heads(const HeadsCopy& copy, cudaStream_t stream) {
  constexpr int kMostBlocks = 65535;  // Along y and z.
  const dim3 grid(ceil_div(copy.rows, kWarps), std::min(copy.heads, kMostBlocks), std::min(copy.batch, kMostBlocks));
  return launch(copy_heads_kernel, {.grid = grid, .threads = kWarps * kWarpSize, .stream = stream}, copy);
}

}  // namespace tw::library
