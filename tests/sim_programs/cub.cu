// CUB's block primitives, and the device-wide algorithms whose blocks talk through global memory.
#include <algorithm>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "ordinary_program.cuh"

namespace {

constexpr int kThreads = 128;
constexpr int kItems = 4;
constexpr int kTile = kThreads * kItems;
constexpr int kBins = 16;

__global__ void block_primitives(const int* in, int* sum, int* prefixes, int* sorted, unsigned* histogram) {
  using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_TRANSPOSE>;
  using Reduce = cub::BlockReduce<int, kThreads>;
  using Scan = cub::BlockScan<int, kThreads>;
  using Sort = cub::BlockRadixSort<int, kThreads, kItems>;
  using Histogram = cub::BlockHistogram<int, kThreads, kItems, kBins, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ union {
    Load::TempStorage load;
    Store::TempStorage store;
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
    Histogram::TempStorage histogram;
  } storage;

  int items[kItems];
  int results[kItems];
  Load(storage.load).Load(in, items);
  __syncthreads();
  const int total = Reduce(storage.reduce).Sum(items);
  if (threadIdx.x == 0) *sum = total;
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, results);
  __syncthreads();
  Store(storage.store).Store(prefixes, results);
  __syncthreads();
  Sort(storage.sort).Sort(items);
  __syncthreads();
  Store(storage.store).Store(sorted, items);
  __syncthreads();
  for (int& item : items) item %= kBins;
  Histogram(storage.histogram).Histogram(items, histogram);
}

std::vector<int> prefix_sums(std::vector<int> values) {
  std::partial_sum(values.begin(), values.end(), values.begin());
  return values;
}

}  // namespace

TEST_CASE("CUB's block load, reduce, scan, sort, store and histogram") {
  std::vector<int> values = scrambled(kTile);
  const DeviceArray<int> in(values), sum(1), prefixes(kTile), sorted(kTile);
  const DeviceArray<unsigned> histogram(kBins);
  block_primitives<<<1, kThreads>>>(in.get(), sum.get(), prefixes.get(), sorted.get(), histogram.get());
  CHECK(sum.read()[0] == sum_of(values, 0, kTile));
  CHECK(prefixes.read() == prefix_sums(values));
  std::ranges::sort(values);
  CHECK(sorted.read() == values);
  std::vector<unsigned> counts(kBins);
  for (const int value : values) ++counts[value % kBins];
  CHECK(histogram.read() == counts);
}

TEST_CASE("CUB's device-wide reduction and single-pass scan") {
  constexpr int kCount = 50001;
  const std::vector<int> values = scrambled(kCount);
  const DeviceArray<int> in(values), sum(1), prefixes(kCount);
  std::size_t bytes = 1 << 20;
  const DeviceArray<char> scratch(bytes);
  REQUIRE_CUDA(cub::DeviceReduce::Sum(scratch.get(), bytes, in.get(), sum.get(), kCount));
  CHECK(sum.read()[0] == sum_of(values, 0, kCount));
  REQUIRE_CUDA(cub::DeviceScan::InclusiveSum(scratch.get(), bytes, in.get(), prefixes.get(), kCount));
  CHECK(prefixes.read() == prefix_sums(values));
}
