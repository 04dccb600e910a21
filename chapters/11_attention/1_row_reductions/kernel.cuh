// Softmax and LayerNorm of each row. A block holds one row in its registers, so memory is read once and written once.
#pragma once

#include <cmath>

#include "tw/arch/fast_math.cuh"
#include "tw/arch/launch.cuh"
#include "tw/arch/thread.cuh"
#include "tw/collective/row_problem.hpp"
#include "tw/collective/row_vectors.cuh"

namespace tw::ch11::one_tile {

using T = bfloat16_t;
using Share = RowShare<4>;
constexpr int kMostThreads = 1024;

struct Max {
  static constexpr float kNeutral = -INFINITY;
  TW_DEVICE float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Sum {
  static constexpr float kNeutral = 0;
  TW_DEVICE float operator()(float a, float b) const { return a + b; }
};

// Combines the `value` of every thread in the block, and gives all of them the result. The block is 1 to 32 whole
// warps. `scratch` is 32 floats of shared memory that no other call uses.
template <class Op>
TW_DEVICE float reduce_block(float value, Op op, float* scratch) {
  return value;  // TODO: combine the lanes of each warp by shuffles, and then the warps through `scratch`.
}

TW_DEVICE Share my_share(int columns) {
  return {Share::kVector * thread_index(), Share::kVector * static_cast<int>(blockDim.x), columns};
}

// Each row needs one finite element. Exercise 11.2 lifts that limit.
__global__ static void __launch_bounds__(kMostThreads) softmax_kernel(RowProblem<T> p) {
  __shared__ float scratch[2][kWarpSize];
  const Share share = my_share(p.columns);
  Tensor x = share.load(p.in + blockIdx.x * p.ld_in, -INFINITY);
  // TODO: replace each x(i) by its softmax.
  share.store(p.out + blockIdx.x * p.ld_out, x);
}

__global__ static void __launch_bounds__(kMostThreads) layer_norm_kernel(LayerNormProblem<T> p) {
  __shared__ float scratch[2][kWarpSize];
  const Share share = my_share(p.columns);
  Tensor x = share.load(p.in + blockIdx.x * p.ld_in, 0);
  // TODO: replace each x(i) by (x(i) - mean) / sqrt(variance + p.epsilon). share.has(i) is false for padding.
  TW_UNROLL
  for (int first = 0; first < Share::kSize; first += Share::kVector) {  // One run at a time takes fewer registers.
    const RowShare<1> run = share.run_of(first);
    const Tensor gamma = run.load(p.gamma, 0);
    Tensor y = run.load(p.beta, 0);
    for_each_index(y, [&](int i) { y(i) += x(first + i) * gamma(i); });
    run.store(p.out + blockIdx.x * p.ld_out, y);
  }
}

inline LaunchShape block_for_each_row(const RowProblem<T>& p, cudaStream_t stream) {
  return {.grid = dim3(p.empty() ? 0 : p.rows),
          .threads = kWarpSize * ceil_div(p.columns, kWarpSize * Share::kSize),
          .stream = stream};
}

inline Status softmax(const RowProblem<T>& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate(kMostThreads * Share::kSize));
  return launch(softmax_kernel, block_for_each_row(problem, stream), problem);
}

inline Status layer_norm(const LayerNormProblem<T>& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate(kMostThreads * Share::kSize));
  return launch(layer_norm_kernel, block_for_each_row(problem, stream), problem);
}

}  // namespace tw::ch11::one_tile
