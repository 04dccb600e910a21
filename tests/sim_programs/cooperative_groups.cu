// Cooperative groups, from part of a warp to a cluster and the whole grid.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "ordinary_program.cuh"

namespace cg = cooperative_groups;

namespace {

constexpr int kThreads = 128;

template <unsigned kSize>
__global__ void sum_tiles(const int* in, int* out) {
  const auto tile = cg::tiled_partition<kSize>(cg::this_thread_block());
  const int value = in[threadIdx.x];
  out[threadIdx.x] = cg::reduce(tile, value, cg::plus<int>()) + cg::exclusive_scan(tile, value);
}

__global__ void compact_even(const int* in, int* count, int* out) {
  const int value = in[threadIdx.x];
  if (value % 2 != 0) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  int first = 0;
  if (group.thread_rank() == 0) first = atomicAdd(count, static_cast<int>(group.size()));
  out[group.shfl(first, 0) + group.thread_rank()] = value;
}

__global__ void sum_by_label(const int* in, int* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int value = in[threadIdx.x];
  out[threadIdx.x] = cg::reduce(cg::labeled_partition(warp, value % 3), value, cg::plus<int>());
}

__global__ void reverse_through_shared(const int* in, int* out) {
  __shared__ int staged[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in, sizeof staged);
  cg::wait(block);
  out[threadIdx.x] = staged[kThreads - 1 - threadIdx.x];
}

__global__ void __cluster_dims__(4, 1, 1) read_next_block(const int* in, int* out) {
  __shared__ int own[kThreads];
  const cg::cluster_group cluster = cg::this_cluster();
  own[threadIdx.x] = in[cluster.thread_rank()];
  cluster.sync();
  out[cluster.thread_rank()] = cluster.map_shared_rank(own, (cluster.block_rank() + 1) % 4)[threadIdx.x];
  cluster.sync();
}

__global__ void rotate_by_blocks(int* values, int steps) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < steps; ++step) {
    const int next = values[(grid.thread_rank() + kThreads) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
    grid.sync();
  }
}

template <int kSize>
void check_tiles() {
  const std::vector<int> values = scrambled(kThreads);
  const DeviceArray<int> in(values), out(kThreads);
  sum_tiles<kSize><<<1, kThreads>>>(in.get(), out.get());
  CHECK(out.read() == tabulate(kThreads, [&](int i) {
          return sum_of(values, i - i % kSize, kSize) + sum_of(values, i - i % kSize, i % kSize);
        }));
}

}  // namespace

TEST_CASE("tiles smaller and larger than a warp reduce and scan") {
  check_tiles<8>();
  check_tiles<32>();
  check_tiles<64>();
}

TEST_CASE("groups of the lanes that took a branch, or share a label") {
  const std::vector<int> values = scrambled(kThreads);
  const DeviceArray<int> in(values), count(std::vector{0}), out(std::vector(kThreads, 0));
  compact_even<<<1, kThreads>>>(in.get(), count.get(), out.get());
  const auto even = tabulate(kThreads, [&](int i) { return values[i] % 2 == 0 ? values[i] : 0; });
  CHECK(sum_of(out.read(), 0, count.read()[0]) == sum_of(even, 0, kThreads));

  sum_by_label<<<1, kThreads>>>(in.get(), out.get());
  CHECK(out.read() == tabulate(kThreads, [&](int i) {
          return sum_of(tabulate(kThreads, [&](int j) { return values[j] % 3 == values[i] % 3 ? values[j] : 0; }),
                        i - i % 32, 32);
        }));
}

TEST_CASE("a block copies asynchronously") {
  const std::vector<int> values = scrambled(kThreads);
  const DeviceArray<int> in(values), out(kThreads);
  reverse_through_shared<<<1, kThreads>>>(in.get(), out.get());
  CHECK(out.read() == std::vector(values.rbegin(), values.rend()));
}

TEST_CASE("a cluster shares memory, and a grid synchronises") {
  constexpr int kCount = 4 * kThreads;
  const std::vector<int> values = scrambled(kCount);
  const auto rotated = [&](int blocks) {
    return tabulate(kCount, [&](int i) { return values[(i + blocks * kThreads) % kCount]; });
  };
  const DeviceArray<int> in(values), out(kCount);
  read_next_block<<<4, kThreads>>>(in.get(), out.get());
  CHECK(out.read() == rotated(1));

  int* data = in.get();
  int steps = 3;
  void* arguments[] = {static_cast<void*>(&data), &steps};
  REQUIRE_CUDA(cudaLaunchCooperativeKernel(rotate_by_blocks, 4, kThreads, arguments));
  CHECK(in.read() == rotated(steps));
}
