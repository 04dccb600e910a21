// Faults of two blocks that share their tensor cores.
#pragma once

#include "sm100.cuh"

/// Workbench::open() for a pair.
__device__ inline std::uint32_t open_in_pair(Workbench& bench) {
  if (threadIdx.x == 0) bench.done.init(1), bench.other.init(1);
  clear(bench.tile);
  CLUSTER_SYNC();
  ALLOC(2, bench.address, 32);
  CLUSTER_SYNC();
  return bench.address;
}

__device__ inline void close_in_pair(const Workbench& bench) {
  FENCE_BEFORE();
  CLUSTER_SYNC();
  DEALLOC(2, bench.address, 32);
}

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
  open_in_pair(bench);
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

//> error tmem-allocation
//> needs pairs, but the cluster has 1 block
HAZARD(pair_without_a_cluster, .threads = 32) {
  __shared__ std::uint32_t address;
  if (faulty) ALLOC(2, address, 32);  // <
}

//> error tmem-allocation
//> Give both blocks of the pair the same allocations
HAZARD(pair_asks_for_two_sizes, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ std::uint32_t address;
  CLUSTER_SYNC();
  ALLOC(2, address, faulty ? 32 << blockIdx.x : 32);  // <
  CLUSTER_SYNC();
  DEALLOC(2, address, 32);
}

// The leader's MMA reads the half of B that its peer holds.
//> error unfinished-mma
//> write by thread 0 (warp 0, lane 0) of block 1
//> Release the stage with tcgen05.commit
HAZARD(peer_refills_under_the_leaders_mma, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ Workbench bench;
  const std::uint32_t address = open_in_pair(bench);
  if (is_thread(0, 0)) {
    MMA_WITH(2, address, describe(bench.tile), shape(256, 16), false);  // <
    COMMIT_TO_PAIR(bench.done);
  }
  CLUSTER_SYNC();
  if (!faulty) bench.done.wait(0);
  if (is_thread(0, 1)) bench.tile[0] = 1;  // <
  bench.done.wait(0);
  close_in_pair(bench);
}

//> error missing-tmem-wait
//> that load had not been waited for
HAZARD(peer_releases_the_accumulator_early, .threads = 32, .blocks = 2, .cluster = 2) {
  __shared__ Workbench bench;
  const std::uint32_t address = open_in_pair(bench);
  for (int round = 0; round < 2; ++round) {
    if (is_thread(0, 0)) {
      FENCE_AFTER();
      MMA_WITH(2, address, describe(bench.tile), shape(256, 16), false);  // <
      COMMIT_TO_PAIR(bench.done);
    }
    bench.done.wait(round);
    FENCE_AFTER();
    if (blockIdx.x == 1) TMEM_LD(m.out[threadIdx.x], address);  // <
    if (!faulty || round == 1) WAIT_LD();
    FENCE_BEFORE();
    CLUSTER_SYNC();
  }
  close_in_pair(bench);
}

//> error mbarrier-misuse
//> The multicast mask 0x3 names blocks outside this cluster of 1
HAZARD(commit_to_a_missing_peer, .threads = 1) {
  __shared__ tw::Mbarrier done;
  done.init(1);
  if (faulty) COMMIT_TO_PAIR(done);  // <
}
