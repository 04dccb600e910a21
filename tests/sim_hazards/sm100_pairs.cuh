// Faults of two blocks that share their tensor cores.
#pragma once

#include "sm100.cuh"

//> error tmem-allocation
//> may free the pair's tensor memory before the peer has allocated it
HAZARD(freed_before_the_peer_allocates, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ std::uint32_t address;
  CLUSTER_SYNC();
  ALLOC(2, address, 32);  // <
  if (!faulty) CLUSTER_SYNC();
  DEALLOC(2, address, 32);  // <
}

//> error block-not-running
//> whose other block may not have started
HAZARD(pair_allocates_at_once, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ std::uint32_t address;
  if (!faulty) CLUSTER_SYNC();
  ALLOC(2, address, 32);  // <
  CLUSTER_SYNC();
  DEALLOC(2, address, 32);
}

//> error deadlock
//> for a warp of the pair's other block
HAZARD(only_the_leader_frees, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ std::uint32_t address;
  CLUSTER_SYNC();
  ALLOC(2, address, 32);
  CLUSTER_SYNC();
  if (!faulty || blockIdx.x == 0) DEALLOC(2, address, 32);  // <
  CLUSTER_SYNC();                                           // <
}

//> error race
//> frees lane 0, column 480 of tensor memory
HAZARD(freed_under_the_peers_load, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ Workbench bench;
  if (threadIdx.x == 0) bench.done.init(1);
  clear(bench.tile);
  CLUSTER_SYNC();
  ALLOC(2, bench.address, 32);
  CLUSTER_SYNC();
  if (is_thread(0, 0)) {
    MMA_WITH(2, bench.address, describe(bench.tile), shape(256, 16), false);
    COMMIT_TO_PAIR(bench.done);
  }
  bench.done.wait(0);
  FENCE_AFTER();
  TMEM_LD(m.out[blockIdx.x * 32 + threadIdx.x], bench.address);  // <
  WAIT_LD();
  FENCE_BEFORE();
  if (!faulty) CLUSTER_SYNC();
  DEALLOC(2, bench.address, 32);  // <
}
