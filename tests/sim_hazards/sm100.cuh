// What the Blackwell kernels of this folder share. They are the program hazards_sm100, and write their own PTX.
#pragma once

#include "hazard.cuh"

#define TCGEN05(instruction) asm volatile("tcgen05." instruction ";" ::: "memory")
#define FENCE_BEFORE() TCGEN05("fence::before_thread_sync")
#define FENCE_AFTER() TCGEN05("fence::after_thread_sync")
#define WAIT_LD() TCGEN05("wait::ld.sync.aligned")
#define WAIT_ST() TCGEN05("wait::st.sync.aligned")
#define ALLOC(group, result, columns)                                                      \
  asm volatile("tcgen05.alloc.cta_group::" #group                                          \
               ".sync.aligned.shared::cta.b32 [%0], %1;" ::"r"(shared_address(&(result))), \
               "r"(columns)                                                                \
               : "memory")
#define DEALLOC(group, address, count) \
  asm volatile("tcgen05.dealloc.cta_group::" #group ".sync.aligned.b32 %0, %1;" ::"r"(address), "r"(count) : "memory")
#define TMEM_LD(value, address) \
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(value) : "r"(address) : "memory")
#define TMEM_ST(address, value) \
  asm volatile("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};" ::"r"(address), "r"(value) : "memory")
#define MMA_WITH(group, d, descriptor, instruction, accumulate)                      \
  asm volatile("{.reg .pred p; setp.ne.b32 p, %3, 0; tcgen05.mma.cta_group::" #group \
               ".kind::f16 [%0], %1, %1, %2, p;}" ::"r"(d),                          \
               "l"(descriptor), "r"(instruction), "r"(static_cast<int>(accumulate))  \
               : "memory")
#define MMA(d, tile, accumulate) MMA_WITH(1, d, describe(tile), shape(128, 16), accumulate)
#define COMMIT(barrier)                                                                                        \
  asm volatile(                                                                                                \
      "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"((barrier).address()) \
      : "memory")
#define COMMIT_TO_PAIR(barrier)                                                                                   \
  asm volatile(                                                                                                   \
      "tcgen05.commit.cta_group::2.mbarrier::arrive::one.shared::cluster.multicast::cluster.b64 [%0], %1;" ::"r"( \
          (barrier).address()),                                                                                   \
      "h"(std::uint16_t{3})                                                                                       \
      : "memory")
#define CLUSTER_SYNC() asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory")

constexpr int kTileWords = 1024;  // 128 by 16 halves. B is the first rows of the same.

/// Unswizzled: core matrices lie 128 bytes apart along K, and 256 along M.
__device__ inline std::uint64_t describe(const int* tile) {
  return (shared_address(tile) & 0x3ffff) >> 4 | 8ULL << 16 | 16ULL << 32 | 1ULL << 46;
}

/// The instruction descriptor for f16 operands and an fp32 accumulator.
__device__ constexpr std::uint32_t shape(int m, int n) { return 1 << 4 | n / 8 << 17 | m / 16 << 24; }

__device__ inline unsigned warp() { return threadIdx.x / 32; }

/// A block's 32 columns and a zeroed operand, with two barriers of one arrival each.
struct Workbench {
  alignas(128) int tile[kTileWords];
  tw::Mbarrier done, other;
  std::uint32_t address;

  __device__ std::uint32_t open() {
    if (warp() == 0) ALLOC(1, address, 32);
    if (threadIdx.x == 0) done.init(1), other.init(1);
    clear(tile);
    return address;
  }
  __device__ void close() const {
    FENCE_BEFORE();
    __syncthreads();
    if (warp() == 0) DEALLOC(1, address, 32);
  }
};
