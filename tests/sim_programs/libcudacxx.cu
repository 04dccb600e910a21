// The synchronisation types of NVIDIA's C++ library.
#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "ordinary_program.cuh"

/// A __shared__ variable may not have a constructor; these types are set up by a call instead.
template <class T>
__device__ T& shared_object() {
  __shared__ alignas(T) char bytes[sizeof(T)];
  return reinterpret_cast<T&>(bytes);
}

namespace cg = cooperative_groups;

namespace {

constexpr int kThreads = 64;
constexpr int kTiles = 7;
constexpr int kStages = 3;

/// Each of these kernels adds up, over the tiles, the element that another thread brought in.
__device__ int mirrored(const int* tile) { return tile[kThreads - 1 - threadIdx.x]; }

/// With an alignment of 16 the copy is one bulk copy; with 4 it is a cp.async per thread.
template <std::size_t kAlignment>
__global__ void with_barrier(const int* in, int* out) {
  __shared__ alignas(16) int tile[kThreads];
  auto& barrier = shared_object<cuda::barrier<cuda::thread_scope_block>>();
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) {
    init(&barrier, kThreads);
    cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
  }
  block.sync();
  int sum = 0;
  for (int i = 0; i < kTiles; ++i) {
    cuda::memcpy_async(block, tile, in + i * kThreads, cuda::aligned_size_t<kAlignment>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    sum += mirrored(tile);
    barrier.wait(barrier.arrive());
  }
  out[threadIdx.x] = sum;
}

__global__ void with_block_pipeline(const int* in, int* out) {
  __shared__ int tiles[kStages][kThreads];
  auto& state = shared_object<cuda::pipeline_shared_state<cuda::thread_scope_block, kStages>>();
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < kTiles; ++used) {
    for (; fetched < kTiles && fetched < used + kStages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % kStages], in + fetched * kThreads, sizeof tiles[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += mirrored(tiles[used % kStages]);
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

__global__ void with_thread_pipeline(const int* in, int* out) {
  __shared__ int tiles[kTiles][kThreads];
  auto pipeline = cuda::make_pipeline();
  for (int i = 0; i < kTiles; ++i) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&tiles[i][threadIdx.x], &in[i * kThreads + threadIdx.x], sizeof(int), pipeline);
    pipeline.producer_commit();
  }
  int sum = 0;
  for (const int* tile : tiles) {
    pipeline.consumer_wait();
    __syncthreads();
    sum += mirrored(tile);
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

/// Each block waits for the one before it, and then extends its ordinary write.
__global__ void chain_blocks(int* turn, int* digits) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> flag(*turn);
  const auto block = static_cast<int>(blockIdx.x);
  while (flag.load(cuda::memory_order_acquire) != block) __nanosleep(20);
  *digits = *digits * 10 + block + 1;
  flag.store(block + 1, cuda::memory_order_release);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

__global__ void count_under_lock(int* count) {
  lock.acquire();
  ++*count;
  lock.release();
}

}  // namespace

TEST_CASE("cuda::barrier and cuda::pipeline order asynchronous copies") {
  const std::vector<int> values = scrambled(kTiles * kThreads);
  std::vector<int> expected(kThreads);
  for (int i = 0; i < kTiles * kThreads; ++i) expected[kThreads - 1 - i % kThreads] += values[i];
  for (const auto kernel : {with_barrier<4>, with_barrier<16>, with_block_pipeline, with_thread_pipeline}) {
    const DeviceArray<int> in(values), out(kThreads);
    kernel<<<1, kThreads>>>(in.get(), out.get());
    CHECK(out.read() == expected);
  }
}

TEST_CASE("cuda::atomic_ref and cuda::binary_semaphore order ordinary accesses") {
  const DeviceArray<int> turn(std::vector{0}), digits(std::vector{0}), count(std::vector{0});
  chain_blocks<<<6, 1>>>(turn.get(), digits.get());
  CHECK(digits.read()[0] == 123456);
  count_under_lock<<<3, 40>>>(count.get());
  CHECK(count.read()[0] == 120);
}
