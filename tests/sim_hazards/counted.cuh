// Kernels whose work is easy to count by hand, for counters_test.cpp. Here `faulty` picks the slower method.
#pragma once

#include "asynchronous.cuh"

HAZARD(transposed_reads) {
  __shared__ float tile[33 * 32];
  const unsigned lane = threadIdx.x % 32;
  const unsigned pitch = faulty ? 32 : 33;
  if (threadIdx.x < 32) {
    const float4 loaded = reinterpret_cast<const float4*>(m.data)[lane];
    tile[lane * pitch] = fmaf(loaded.x, loaded.y, loaded.z) + loaded.w;
  }
  __syncthreads();
  reinterpret_cast<float*>(m.out)[threadIdx.x * 4] = tile[lane * pitch];
  if (lane < 3) atomicAdd(m.out + 1, 1);
}

HAZARD(copies_beside_mma, .threads = 32) {
  __shared__ alignas(16) int ring[4][128];
  for (auto& stage : ring) {
    tw::cp_async<16>(shared_address(stage + 4 * threadIdx.x), m.data + 4 * threadIdx.x);
    tw::cp_async_fence();
    faulty ? tw::cp_async_wait<0>() : tw::cp_async_wait<2>();
    asm volatile(
        "{.reg .b32 d<2>; mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {d0,d1}, {%0,%0}, {%0}, {%0,%0};}" ::"r"(0));
  }
  tw::cp_async_wait<0>();
}

HAZARD(tma_beside_wgmma, .threads = 128) {
  __shared__ alignas(128) int stage[kOperandWords];
  __shared__ alignas(16) int next[kWords];
  __shared__ tw::Mbarrier full;
  clear(stage);
  set_up(full, 1);
  if (is_thread(0)) {
    full.arrive_and_expect_tx(1024);
    BULK_LOAD(next, m.data, 1024, full);
  }
  if (faulty) full.wait(0);
  __syncthreads();
  float4 sums{};
  for (int batch = 0; batch < 3; ++batch) {
    tw::warpgroup_arrive();
    WGMMA(sums, stage);
    tw::warpgroup_commit_batch();
    faulty ? tw::warpgroup_wait<0>() : tw::warpgroup_wait<1>();
  }
  if (is_thread(0)) BULK_STORE(m.out, stage, 64);
  tw::tma_store_arrive();
  tw::tma_store_wait<0>();
  __syncwarp();
  tw::warpgroup_wait<0>();
  full.wait(0);
}

HAZARD(softmax_beside_wgmma, .threads = 128) {
  __shared__ alignas(128) int stage[kOperandWords];
  __shared__ tw::Mbarrier empty;
  clear(stage);
  set_up(empty, 256);
  float4 sums{};
  for (int batch = 0; batch < 2; ++batch) {
    tw::warpgroup_arrive();
    WGMMA(sums, stage);
    tw::warpgroup_commit_batch();
    if (faulty) tw::warpgroup_wait<0>();
    asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+r"(m.out[threadIdx.x]));
    tw::warpgroup_wait<0>();
    if (!faulty || batch == 1) empty.arrive();
  }
}

// Every round leaves records that last as long as the launch.
HAZARD(many_rounds) {
  for (int round = 0; round < 30000; ++round) {
    m.out[threadIdx.x ^ round % 64] = round;
    __syncthreads();
  }
}
