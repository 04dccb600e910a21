// The lesson's three cuTile kernels in C++. A tile of cuTile is a tensor of registers in each of 128 threads.
#pragma once

#include <cmath>

#include "tw/arch/launch.cuh"
#include "tw/arch/thread.cuh"
#include "tw/collective/online_softmax.cuh"
#include "tw/tensor/elementwise.hpp"
#include "tw/tensor/tiling.hpp"

namespace tw::ch22 {

// @region threads
// What cuTile's compiler would choose. Each row of a tile belongs to one warp, whose lanes run along it.
using Threads = Layout<Shape<_4, _32>, Stride<_32, _1>>;
constexpr int kThreads = size_v<Threads>;

// This thread's elements of the tile at `index`: (rows / 4, columns / 32).
template <AnyTensor Whole, class TileShape>
TW_DEVICE auto my_part(const Whole& array, Coord<int, int> index, TileShape shape) {
  return local_partition(local_tile(array, shape, index), Threads{}, thread_index());
}
// @end

template <AnyTensor Part>
using TileShapeOf = Shape<Int<4 * size_v<Part, 0>>, Int<32 * size_v<Part, 1>>>;

// ct.load. Elements that lie outside `array` are `padding`.
template <AnyTensor Whole, class TileShape>
TW_DEVICE auto load(const Whole& array, Coord<int, int> index, TileShape shape, float padding) {
  Tensor from = my_part(array, index, shape);
  Tensor tile = make_tensor<float>(from.shape());
  // @solution load
  //| // TODO: fill `tile`, and read nothing outside `array`.
  //| fill(tile, padding);
  Tensor places = my_part(make_identity_tensor(array.shape()), index, shape);
  for_each_index(tile, [&](int i) { tile(i) = elem_less(places(i), array.shape()) ? from(i) : padding; });
  // @end
  return tile;
}

// ct.store. Elements that lie outside `array` are dropped.
template <AnyTensor Whole, AnyTensor Part>
TW_DEVICE void store(const Whole& array, Coord<int, int> index, const Part& tile) {
  Tensor to = my_part(array, index, TileShapeOf<Part>{});
  Tensor places = my_part(make_identity_tensor(array.shape()), index, TileShapeOf<Part>{});
  for_each_index(tile, [&](int i) {
    if (elem_less(places(i), array.shape())) to(i) = tile(i);
  });
}

// @region mma
// ct.mma on square tiles: sums += a * b. A thread needs other threads' elements, so they meet in shared memory.
template <AnyTensor Part>
TW_DEVICE void mma(const Part& a, const Part& b, Part& sums) {
  constexpr TileShapeOf<Part> kShape;
  __shared__ float elements[2][size(kShape)];
  Tensor sA = make_tensor(&elements[0][0], kShape, LayoutRight{});
  Tensor sB = make_tensor(&elements[1][0], kShape, LayoutRight{});
  __syncthreads();  // The last call's readers have finished.
  copy(a, my_part(sA, {0, 0}, kShape));
  copy(b, my_part(sB, {0, 0}, kShape));
  __syncthreads();
  Tensor places = my_part(make_identity_tensor(kShape), {0, 0}, kShape);
  TW_NO_UNROLL
  for (int k = 0; k < size<1>(kShape); ++k) {
    for_each_index(sums, [&](int i) { sums(i) = fmaf(sA(places(i)[0], k), sB(k, places(i)[1]), sums(i)); });
  }
}
// @end

// ct.bid in Python.
TW_DEVICE int bid(int axis) { return static_cast<int>(axis == 0 ? blockIdx.x : blockIdx.y); }

// An array without gaps, in the order LayoutRight (row-major) or LayoutLeft (column-major).
template <class Order, class T>
TW_DEVICE auto dense(T* data, int rows, int columns) {
  return make_tensor(data, make_shape(rows, columns), Order{});
}

struct Arrays {
  const float* a;
  const float* b;
  float* c;
  int m, n, k;
};

// From Python: a and c are m x n, and b is n x m. The grid is (m / 4, n / 64), rounded up.
__global__ static void add_transposed(const Arrays p) {
  // @solution add
  //| // TODO: translate add_transposed.
  const Coord<int, int> index{bid(0), bid(1)};
  Tensor x = load(dense<LayoutRight>(p.a, p.m, p.n), index, Shape<_4, _64>{}, 0);
  Tensor b = dense<LayoutRight>(p.b, p.n, p.m);
  Tensor y = load(make_tensor(b.data(), select<1, 0>(b.layout())), index, Shape<_4, _64>{}, 0);
  for_each_index(x, [&](int i) { x(i) += y(i); });
  store(dense<LayoutRight>(p.c, p.m, p.n), index, x);
  // @end
}

// From Python: a and c are m x n, and n is at most 256. The grid is m / 4, rounded up.
__global__ static void softmax(const Arrays p) {
  // @solution softmax
  //| // TODO: translate softmax.
  Tensor x = load(dense<LayoutRight>(p.a, p.m, p.n), {bid(0), 0}, Shape<_4, _256>{}, -INFINITY);
  float most = -INFINITY;
  for_each_index(x, [&](int i) { most = fmaxf(most, x(i)); });
  most = max_of_lanes<kWarpSize>(most);
  float total = 0;
  for_each_index(x, [&](int i) { total += x(i) = expf(x(i) - most); });
  total = sum_of_lanes<kWarpSize>(total);
  for_each_index(x, [&](int i) { x(i) /= total; });
  store(dense<LayoutRight>(p.c, p.m, p.n), {bid(0), 0}, x);
  // @end
}

// From Julia: a is m x k, b is k x n and c is m x n. The grid is (m / 32, n / 32), rounded up.
__global__ static void matmul(const Arrays p) {
  constexpr Shape<_32, _32> kTile;
  Tensor sums = make_tensor<float>(Shape<_8, _1>{});
  clear(sums);
  // @solution matmul
  //| // TODO: translate matmul.
  const int i = bid(0), j = bid(1);
  for (int k = 0; k < ceil_div(p.k, 32); ++k) {
    Tensor a = load(dense<LayoutRight>(p.a, p.k, p.m), {k, i}, kTile, 0);
    Tensor b = load(dense<LayoutRight>(p.b, p.n, p.k), {j, k}, kTile, 0);
    mma(b, a, sums);  // The transpose of A B is the transpose of B times that of A.
  }
  store(dense<LayoutRight>(p.c, p.n, p.m), {j, i}, sums);
  // @end
}

}  // namespace tw::ch22
