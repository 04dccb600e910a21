// Barriers that hang, that are miscounted or that are misused.
#pragma once

#include "hazard.cuh"

//> error deadlock
//> the mbarrier at byte 0 of shared `full` for parity 0
//> 256 bytes expected and 128 delivered
//> and 63 others
//> Make expect_tx count exactly the bytes
HAZARD(two_loads_expected_one_issued) {
  __shared__ alignas(16) int tile[64];
  __shared__ tw::Mbarrier full;
  set_up(full, 1);
  if (is_thread(0)) {
    full.arrive_and_expect_tx(256);
    BULK_LOAD(tile, m.data, 128, full);
    if (!faulty) BULK_LOAD(tile + 32, m.data, 128, full);
  }
  full.wait(0);  // <
}

//> error deadlock
//> phase 0 has 64 of 65 arrivals
//> Make the count of mbarrier.init equal the arrivals
HAZARD(one_arrival_missing) {
  __shared__ tw::Mbarrier ready;
  set_up(ready, 64 + faulty);
  ready.arrive();
  ready.wait(0);  // <
}

// A producer starts with parity 1, which passes on a new barrier.
//> error deadlock
//> thread 0 (warp 0, lane 0) of block 0 waits on the mbarrier at byte 0 of shared `empty` for parity 0
//> check the parity
HAZARD(producer_starts_with_the_wrong_parity, .threads = 1) {
  __shared__ tw::Mbarrier empty;
  set_up(empty, 1);
  empty.wait(faulty ? 0 : 1);  // <
}

//> error deadlock
//> at barrier 1, which 64 of 96 threads have reached
//> Let every thread that the barrier counts reach it
HAZARD(named_barrier_overcounted) {
  NAMED_SYNC(1, faulty ? 96 : 64);  // <
}

// Two warps take turns, as in a ping-pong kernel. Somebody must give the first its turn.
//> error deadlock
//> which 32 of 64 threads have reached
//> and 63 others
HAZARD(nobody_has_the_first_turn) {
  const unsigned warp = threadIdx.x / 32;
  if (warp == 1 && !faulty) NAMED_ARRIVE(1, 64);
  for (int turn = 0; turn < 3; ++turn) {
    NAMED_SYNC(1 + warp, 64);  // <
    if (threadIdx.x % 32 == 0) ++m.out[0];
    __syncwarp();
    if (warp == 0 || turn < 2) NAMED_ARRIVE(2 - warp, 64);
  }
}

//> error deadlock
//> of block 0 waits at the cluster barrier, where 64 arrivals are missing
//> of block 1 waits on the mbarrier
HAZARD(cluster_barrier_in_one_block, .blocks = 2, .cluster = 2) {
  __shared__ tw::Mbarrier never;
  set_up(never, 1);
  if (faulty && blockIdx.x == 1) never.wait(0);  // <
  tw::cluster_sync();                            // <
}

//> error deadlock
//> for a change to byte 4 of allocation 1
//> thread 0 (warp 0, lane 0) of block 0
//> sets the flag to the awaited value
HAZARD(flag_never_raised, .blocks = 5) {
  if (is_thread(0, 4)) atomicExch(m.data + (faulty ? 2 : 1), 1);
  while (is_thread(0) && atomicAdd(m.data + 1, 0) == 0) {  // <
  }
}

// Each thread starts with 168. One warpgroup frees 128 a thread, and the other two take 64 or 72 each.
//> error deadlock
//> for 240 registers a thread
//> Give up at least as many registers
BOUNDED_HAZARD(__launch_bounds__(384, 1), more_registers_than_were_freed, .threads = 384) {
  if (threadIdx.x < 128) {
    tw::warpgroup_reg_dealloc<40>();
  } else {
    faulty ? tw::warpgroup_reg_alloc<240>() : tw::warpgroup_reg_alloc<232>();  // <
  }
}

//> error deadlock
//> for the divergent lanes
//> name only the lanes that reach it in the mask
HAZARD(shuffle_in_a_branch, .threads = 32) {
  if (threadIdx.x < 16) m.out[threadIdx.x] = __shfl_sync(faulty ? ~0U : 0xffff, m.data[0], 0);  // <
  __syncthreads();                                                                              // <
}

// The parity of a ring of three stages, on a single barrier that flips at every step.
//> error stale-phase
//> the mbarrier at byte 0 of shared `step`
//> stale phase
//> Flip the parity each time this barrier completes
//+ deadlock
HAZARD(parity_of_another_ring) {
  __shared__ tw::Mbarrier step;
  set_up(step, 1);
  for (int k = 0; k < 6; ++k) {
    if (is_thread(0)) step.arrive();
    step.wait(faulty ? k / 3 % 2 : k % 2);  // <
    __syncthreads();
  }
}

// Nothing keeps the producer from finishing two phases before the consumer has seen one.
//> error stale-phase
//> thread 32 (warp 1, lane 0)
//> let no phase complete before all waiters have seen the last one
//+ deadlock
HAZARD(producer_laps_the_consumer) {
  __shared__ tw::Mbarrier full, empty;
  set_up(full, 1);
  set_up(empty, 1);
  for (int k = 0; k < 4; ++k) {
    if (is_thread(0) && !faulty) empty.wait(k % 2 ^ 1);
    if (is_thread(0)) full.arrive();
    if (is_thread(32)) full.wait(k % 2);  // <
    if (is_thread(32)) empty.arrive();
  }
}

// It counts warps, but every thread arrives.
//> error stale-phase
//> which takes 2 arrivals a phase
//> count every arrival in mbarrier.init
//+ deadlock
HAZARD(mbarrier_undercounted) {
  __shared__ tw::Mbarrier ready;
  set_up(ready, faulty ? 2 : 64);
  ready.arrive();
  ready.wait(0);  // <
}

//> error mbarrier-overrun
//> too many arrivals at the mbarrier at byte 0 of shared `full`
//> an arrive.expect_tx is one of them
HAZARD(arrival_after_expect_tx, .threads = 1) {
  __shared__ alignas(16) int tile[8];
  __shared__ tw::Mbarrier full;
  set_up(full, faulty ? 1 : 2);
  full.arrive_and_expect_tx(32);
  full.arrive();  // <
  BULK_LOAD(tile, m.data, 32, full);
  full.wait(0);
}

// A block barrier does not tell the peer.
//> warning missing-init-fence
//> Only a relaxed cluster barrier orders this use of the mbarrier at byte 0 of shared `ready` after its mbarrier.init
//> use by thread 0 (warp 0, lane 0) of block 0
//> fence.mbarrier_init
HAZARD(peer_uses_it_before_init, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ tw::Mbarrier ready;
  if (threadIdx.x == 0) ready.init(1);  // <
  if (!faulty) tw::fence_barrier_init();
  __syncthreads();
  tw::cluster_arrive_relaxed();
  tw::cluster_wait();
  const std::uint32_t remote = tw::address_in_block(ready.address(), 1);
  if (is_thread(0)) asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(remote));  // <
  if (blockIdx.x == 1) ready.wait(0);
}

//> error mbarrier-init
//> Nothing orders this use of the mbarrier at byte 0 of shared `ready` after its mbarrier.init
//> a cluster barrier if other blocks use it
HAZARD(init_after_the_cluster_barrier, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ tw::Mbarrier ready;
  if (faulty) tw::cluster_arrive_relaxed();
  if (is_thread(0, 1)) ready.init(1), atomicExch(m.data, 1);  // <
  tw::fence_barrier_init();
  if (!faulty) tw::cluster_arrive_relaxed();
  tw::cluster_wait();
  while (atomicAdd(m.data, 0) == 0) {
  }  // Only so that the init comes first on every schedule.
  const std::uint32_t remote = tw::address_in_block(ready.address(), 1);
  if (is_thread(0)) asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(remote));  // <
  if (is_thread(0, 1)) ready.wait(0);
}

//> error mbarrier-init
//> is used before mbarrier.init has set it up
HAZARD(never_initialised, .threads = 1) {
  __shared__ tw::Mbarrier ready;
  if (!faulty) ready.init(1);
  ready.arrive();  // <
}

//> error mbarrier-misuse
//> has overwritten the mbarrier at byte 16 of shared `storage`
//> Keep the barriers apart from the buffers
HAZARD(buffer_over_the_barrier, .threads = 1) {
  __shared__ alignas(8) int storage[6];
  auto& ready = reinterpret_cast<tw::Mbarrier&>(storage[4]);
  ready.init(1);
  storage[3 + faulty] = 0;
  ready.arrive();  // <
}

//> warning remote-arrive-scope
//> another block's mbarrier at CTA scope
//> .release.cluster
HAZARD(remote_arrive_at_block_scope, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ tw::Mbarrier ready;
  set_up(ready, 1);
  tw::cluster_sync();
  const std::uint32_t remote = tw::address_in_block(ready.address(), 1);
  if (is_thread(0) && faulty) ready.arrive_in_block(1);  // <
  if (is_thread(0) && !faulty)
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(remote));
  if (blockIdx.x == 1) ready.wait(0);
}

//> error barrier-misuse
//> Barrier 1 is told to expect
//> Give every use of the barrier the same count
//+ deadlock
HAZARD(two_counts_for_one_barrier) {
  NAMED_SYNC(1, faulty && threadIdx.x < 32 ? 96 : 64);  // <
}

// It is meant for all four warps, so any two may leave without the writer.
//> error barrier-misuse
//> Barrier 1 expects 64 threads
HAZARD(named_barrier_undercounted, .threads = 128) {
  NAMED_SYNC(1, faulty ? 64 : 128);  // <
}

// The producer does not wait for the consumer before it arrives again.
//> error barrier-misuse
//> Barrier 1
//> through a second barrier
//+ deadlock
HAZARD(arrival_runs_ahead) {
  for (int k = 0; k < 2; ++k) {
    if (threadIdx.x < 32) NAMED_ARRIVE(1, 64);  // <
    if (threadIdx.x >= 32) NAMED_SYNC(1, 64);
    if (!faulty) NAMED_SYNC(2, 64);
  }
}
