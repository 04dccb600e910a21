// The C++ half of a PyTorch operator, y = x w^T, on chapter 09's GEMM. linear_operator.py is the other half.
#pragma once

#include <algorithm>
#include <cinttypes>
#include <climits>
#include <cstdint>

#include "tw/collective/linear_combination.cuh"
#include "tw/collective/matrix_loader.cuh"
#include "tw/collective/multistage_mainloop.cuh"
#include "tw/collective/tile_launch.cuh"

namespace tw::ch22 {

enum class Dtype : std::int32_t { kBfloat16, kOther };

// What PyTorch knows of a tensor with two dimensions.
struct TorchTensor {
  const bfloat16_t* data;   // data_ptr(), which includes the offset of a slice.
  std::int32_t device;      // The number of the card, or -1 for the CPU.
  Dtype dtype;              // Unless it is kBfloat16, `data` points at something else.
  std::int64_t sizes[2];    // Either may be 0.
  std::int64_t strides[2];  // In elements, and never negative.
};

// What PyTorch knows of the call.
struct Context {
  std::int32_t device;                   // The current card.
  cudaStream_t stream;                   // Its current stream.
  void* (*allocate)(std::size_t bytes);  // Scratch memory for work on that stream. Null if there is none left.
};

using Problem = GemmProblem<bfloat16_t>;
// A small tile compiles sooner.
using Config = MainloopConfig<bfloat16_t, Major::K, Major::K, Shape<_64, _32, _64>, Shape<_2, _2, _1>, 3>;

__global__ static void __launch_bounds__(Config::kThreads) multiply_kernel(const TiledProblem<Problem> work) {
  __shared__ Config::Shared ring;
  const Problem& p = work.problem;
  const auto [row, column] = work.tiles[blockIdx.x];
  const auto mma = Config::Mma::get_slice(thread_index());
  Tensor places = local_tile(make_identity_tensor(make_shape(p.m, p.n)), Shape<_64, _32>{}, make_coord(row, column));
  Tensor sums = partition_fragment_C(mma, Shape<_64, _32>{});
  clear(sums);
  if (p.k > 0) {
    multistage_mainloop<Config>(ring, make_loader_a<Config, Rows::kAny>(p, row),
                                make_loader_b<Config, Rows::kAny>(p, column), ceil_div(p.k, 64), sums);
  }
  store_sums(p.tensor_c(), sums, mma.partition_C(places));
}

// Chapter 09's GEMM, without alpha and beta. A and B are K-major, at any alignment, and their rows must not overlap.
inline Status multiply(const Problem& problem, cudaStream_t stream = nullptr) {
  return launch_over_tiles(multiply_kernel, problem, Config::Tile{}, Config::kThreads, stream);
}

struct Packing {
  TorchTensor from;
  bfloat16_t* to;
};

__global__ static void pack_kernel(const Packing p) {
  const auto [rows, columns] = p.from.sizes;
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns; i += gridDim.x * blockDim.x) {
    p.to[i] = p.from.data[i / columns * p.from.strides[0] + i % columns * p.from.strides[1]];
  }
}

// Copies a tensor with any strides to `to`, row-major and without gaps.
inline Status pack(const TorchTensor& from, bfloat16_t* to, cudaStream_t stream) {
  const std::int64_t blocks = std::min<std::int64_t>(ceil_div(from.sizes[0] * from.sizes[1], 256), 1024);
  return launch(pack_kernel, {.grid = dim3(blocks), .threads = 256, .stream = stream}, {from, to});
}


// x is (M,K) and w is (N,K). Python has allocated y, which is (M,N), row-major and without gaps.
inline Status linear(const TorchTensor& x, const TorchTensor& w, bfloat16_t* y, const Context& context) {
  const int m = static_cast<int>(x.sizes[0]), n = static_cast<int>(w.sizes[0]), k = static_cast<int>(x.sizes[1]);
  Problem problem{.m = m, .n = n, .k = k, .c = y, .ldc = n};
  // TODO: this passes a first test in Python. Make it respect strides and the stream, and refuse bad arguments.
  problem.a = x.data;
  problem.b = w.data;
  problem.lda = problem.ldb = k;
  return multiply(problem);
}

}  // namespace tw::ch22
