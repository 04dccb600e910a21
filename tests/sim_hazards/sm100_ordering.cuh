// Uses of tensor memory that lack a wait, a commit or a fence.
#pragma once

#include "sm100.cuh"

//> error missing-tmem-wait
//> reads lane 0, column 480 of tensor memory
//> issued by thread 128 (warp 4, lane 0) of block 0
//> tcgen05.wait::st
HAZARD(store_handed_on_early, .threads = 160) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (warp() == 0) {
    TMEM_ST(address, 1);  // <
    if (!faulty) WAIT_ST();
    FENCE_BEFORE();
    if (is_thread(0)) bench.done.arrive();
    WAIT_ST();
  } else if (warp() == 4) {
    bench.done.wait(0);
    FENCE_AFTER();
    int value;
    TMEM_LD(value, address);     // <
    m.out[threadIdx.x] = value;  // One's own registers need no wait.
    WAIT_LD();
  }
  bench.close();
}

//> error missing-tmem-wait
//> that store had not been waited for
HAZARD(own_store_read_back_early, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_ST(address, 1);  // <
  if (!faulty) WAIT_ST();
  TMEM_LD(m.out[threadIdx.x], address);  // <
  WAIT_LD();
  WAIT_ST();
  bench.close();
}

//> error missing-tmem-wait
//> Execute tcgen05.wait::ld before the barrier
HAZARD(accumulator_released_early) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(32)) {
    MMA(address, bench.tile, false);
    COMMIT(bench.done);
    bench.other.wait(0);
    FENCE_AFTER();
    MMA(address, bench.tile, false);  // <
    COMMIT(bench.done);
    bench.done.wait(1);
  } else if (warp() == 0) {
    bench.done.wait(0);
    FENCE_AFTER();
    TMEM_LD(m.out[threadIdx.x], address);  // <
    if (!faulty) WAIT_LD();
    FENCE_BEFORE();
    __syncwarp();
    if (is_thread(0)) bench.other.arrive();
    WAIT_LD();
  }
  bench.close();
}

//> error unfinished-mma
//> this thread has not seen it complete
//> tcgen05.commit in the issuing thread
HAZARD(barrier_in_place_of_a_commit, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA(address, bench.tile, false);  // <
    COMMIT(bench.done);
  }
  faulty ? __syncthreads() : bench.done.wait(0);
  FENCE_AFTER();
  TMEM_LD(m.out[threadIdx.x], address);  // <
  WAIT_LD();
  bench.done.wait(0);
  bench.close();
}

//> error unfinished-mma
//> frees lane 0, column 480
HAZARD(commit_by_another_thread, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) MMA(address, bench.tile, false);  // <
  __syncwarp();
  if (is_thread(faulty)) COMMIT(bench.done);
  bench.done.wait(0);
  DEALLOC(1, address, 32);  // <
}

//> error unfinished-mma
//> the tensor core may still be reading it
//> Release the stage with tcgen05.commit
HAZARD(stage_released_by_an_arrive) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA(address, bench.tile, false);  // <
    if (faulty) bench.other.arrive();
    if (!faulty) COMMIT(bench.other);
    COMMIT(bench.done);
    bench.done.wait(0);
  } else if (is_thread(32)) {
    bench.other.wait(0);
    bench.tile[5] = 1;  // <
  }
  bench.close();
}

//> error race
//> Let one thread issue all the MMAs of an accumulator
HAZARD(two_threads_issue, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (threadIdx.x < 1 + faulty) MMA(address, bench.tile, false);  // <
  if (is_thread(0)) COMMIT(bench.done);
  if (is_thread(1)) COMMIT(bench.other);
  bench.done.wait(0);
  bench.other.wait(0);
  bench.close();
}

//> error missing-proxy-fence
HAZARD(operand_without_proxy_fence, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    bench.tile[0] = m.data[0];  // <
    if (!faulty) tw::fence_view_async_shared();
    MMA(address, bench.tile, false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> warning missing-tcgen05-fence
//> no tcgen05.fence::after_thread_sync
HAZARD(no_fence_after_the_commit, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA(address, bench.tile, false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  if (!faulty) FENCE_AFTER();
  TMEM_LD(m.out[threadIdx.x], address);  // <
  WAIT_LD();
  bench.close();
}

//> warning missing-tcgen05-fence
//> no tcgen05.fence::before_thread_sync
HAZARD(no_fence_before_the_barrier) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (warp() == 1) {
    TMEM_ST(address + (32 << 16), 1);  // <
    WAIT_ST();
    if (!faulty) FENCE_BEFORE();
  }
  __syncthreads();
  if (warp() == 0) DEALLOC(1, address, 32);  // <
}

//> error race
//> nothing orders the two
HAZARD(relaxed_hand_over_without_fence, .threads = 160) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (warp() == 0) {
    TMEM_ST(address, 1);  // <
    WAIT_ST();
    if (!faulty) FENCE_BEFORE();
    if (is_thread(0)) asm volatile("mbarrier.arrive.relaxed.cluster.shared.b64 _, [%0];" ::"r"(bench.done.address()));
  } else if (warp() == 4) {
    asm volatile(
        "{.reg .pred p; again: mbarrier.try_wait.parity.relaxed.cluster.shared.b64 p, [%0], 0; @!p bra again;}" ::"r"(
            bench.done.address()));
    FENCE_AFTER();
    TMEM_LD(m.out[threadIdx.x], address);  // <
    WAIT_LD();
  }
  bench.close();
}

//> warning assumed-tcgen05-order
//> does not list the two among the pairs that run in order
HAZARD(another_shape_on_the_same_columns, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA(address, bench.tile, false);                                                  // <
    MMA_WITH(1, address, describe(bench.tile), shape(128, faulty ? 32 : 16), false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> warning assumed-tcgen05-order
//> the warp has not waited for its own load
HAZARD(store_over_ones_own_load, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_ST(address, 1);
  WAIT_ST();
  int value;
  TMEM_LD(value, address);  // <
  if (!faulty) WAIT_LD();
  TMEM_ST(address, 2 * value);  // <
  WAIT_ST();
  bench.close();
}

//> warning assumed-tcgen05-order
//> frees lane 0, column 480
HAZARD(freed_without_waiting_for_a_load, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_ST(address, 1);
  WAIT_ST();
  TMEM_LD(m.out[threadIdx.x], address);  // <
  if (!faulty) WAIT_LD();
  DEALLOC(1, address, 32);  // <
}

//> error unfinished-at-exit
//> tcgen05.commit
HAZARD(exit_before_a_commit_arrives, .threads = 1) {
  __shared__ tw::Mbarrier empty;
  empty.init(1);
  COMMIT(empty);  // <
  if (!faulty) empty.wait(0);
}

//> warning store-at-exit
//> its block exits without waiting for it to finish
HAZARD(exit_under_a_store, .threads = 1) {
  __shared__ alignas(16) int tile[8];
  clear(tile);
  BULK_STORE(m.out, tile, 32);  // <
  tw::tma_store_arrive();
  if (!faulty) tw::tma_store_wait<0>();
}

// For counters_test.cpp: thread 32 fills two accumulators, and warp 0 reads each and takes an exponential. With
// `faulty`, the second MMA waits until the first has been read.
HAZARD(epilogue_beside_mma) {
  __shared__ Workbench bench;
  __shared__ tw::Mbarrier read;
  set_up(read, 32);
  const std::uint32_t address = bench.open();
  if (is_thread(32)) {
    MMA(address, bench.tile, false);
    COMMIT(bench.done);
    if (faulty) read.wait(0);
    MMA(address + 16, bench.tile, false);
    COMMIT(bench.other);
  } else if (warp() == 0) {
    for (int i = 0; i < 2; ++i) {
      (i == 0 ? bench.done : bench.other).wait(0);
      FENCE_AFTER();
      int value;
      TMEM_LD(value, address + 16 * i);
      WAIT_LD();
      asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+r"(value));
      m.out[threadIdx.x] = value;
      if (i == 0) read.arrive();
    }
  }
  bench.close();
}
