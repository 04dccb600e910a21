// Faults in allocating, addressing and freeing tensor memory, and in descriptors.
#pragma once

#include "sm100.cuh"

//> error tmem-allocation
//> cannot be allocated 96 columns at a time
//> Round up
HAZARD(columns_not_a_power_of_two, .threads = 32) {
  __shared__ std::uint32_t address;
  ALLOC(1, address, faulty ? 96 : 128);  // <
  DEALLOC(1, address, 128);
}

//> error tmem-allocation
//> This allocation of 64 columns follows one of 32
HAZARD(growing_allocation, .threads = 32) {
  __shared__ std::uint32_t first, second;
  ALLOC(1, first, 32);
  ALLOC(1, second, faulty ? 64 : 32);  // <
  DEALLOC(1, first, 32);
  DEALLOC(1, second, 32);
}

//> error tmem-allocation
//> after it has given up the permit
HAZARD(allocation_without_permit, .threads = 32) {
  __shared__ std::uint32_t address;
  if (faulty) TCGEN05("relinquish_alloc_permit.cta_group::1.sync.aligned");
  ALLOC(1, address, 32);  // <
  DEALLOC(1, address, 32);
}

//> error tmem-allocation
//> exits without freeing these 64 columns
HAZARD(leaked_columns, .threads = 32) {
  __shared__ std::uint32_t address;
  ALLOC(1, address, 64);  // <
  if (!faulty) DEALLOC(1, address, 64);
}

//> error tmem-allocation
//> frees 32 columns at the address 0x1c0, but the block holds no such allocation
HAZARD(half_of_an_allocation_freed, .threads = 32) {
  __shared__ std::uint32_t address;
  ALLOC(1, address, 64);
  DEALLOC(1, address, faulty ? 32 : 64);  // <
}

//> error deadlock
//> waits for 512 columns of tensor memory, which the block does not have free
HAZARD(both_warps_take_all_columns) {
  __shared__ std::uint32_t address[2];
  ALLOC(1, address[warp()], 512);  // <
  if (faulty) __syncthreads();     // <
  DEALLOC(1, address[warp()], 512);
}

//> error deadlock
//> for the divergent lanes 0xfffffffe of the warp
HAZARD(one_thread_allocates, .threads = 32) {
  __shared__ std::uint32_t address;
  if (!faulty || is_thread(0)) ALLOC(1, address, 32);  // <
  __syncthreads();                                     // <
  DEALLOC(1, address, 32);
}

// The mbarrier that lacks the arrivals of the stuck lanes is only a consequence.
//> error deadlock
//> for the divergent lanes 0xaaaaaaaa of the warp
//> Move the instruction out of the divergent branch
HAZARD(some_lanes_skip_a_store, .threads = 32) {
  __shared__ Workbench bench;
  __shared__ tw::Mbarrier stored;
  set_up(stored, 32);
  const std::uint32_t address = bench.open();
  if (!faulty || threadIdx.x % 2 == 0) {
    TMEM_ST(address, 1);  // <
    WAIT_ST();
  }
  stored.arrive();
  stored.wait(0);  // <
  bench.close();
}

//> error out-of-bounds
//> reaches columns 0 to 0 of tensor memory
//> has allocated columns 480 to 511
HAZARD(columns_taken_to_start_at_zero, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_ST(faulty ? 0 : address, 1);  // <
  WAIT_ST();
  bench.close();
}

//> error use-after-free
//> which have been freed
HAZARD(store_after_dealloc, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  bench.close();
  if (faulty) TMEM_ST(address, 1);  // <
}

//> error tmem-lane
//> Warp 1 reaches lanes 0 to 31 of tensor memory, but it has only lanes 32 to 63
HAZARD(another_warps_lanes) {
  __shared__ Workbench bench;
  TMEM_ST(bench.open() + (faulty ? 0 : warp() * 32 << 16), 1);  // <
  WAIT_ST();
  bench.close();
}

//> error divergence
//> different operands
HAZARD(address_by_thread, .threads = 32) {
  __shared__ Workbench bench;
  TMEM_ST(bench.open() + (faulty ? threadIdx.x << 16 : 0), 1);  // <
  WAIT_ST();
  bench.close();
}

//> error unwritten-read
//> lane 0, column 481 of tensor memory, which nothing has written
HAZARD(unwritten_column, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_ST(address, 1);
  WAIT_ST();
  int value;
  TMEM_LD(value, address + faulty);  // <
  WAIT_LD();
  m.out[threadIdx.x] = value;  // <
  bench.close();
}

//> error unwritten-read
//> The first MMA into an accumulator must overwrite it
HAZARD(first_mma_accumulates, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA(address, bench.tile, faulty);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error bad-descriptor
//> has M = 256, but this MMA takes 64 or 128
HAZARD(pair_shape_in_one_block, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA_WITH(1, address, describe(bench.tile), shape(faulty ? 256 : 128, 16), false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error bad-descriptor
//> of B does not hold 1 in bits 46 to 48
HAZARD(hoppers_descriptor, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    MMA_WITH(1, address, describe(bench.tile) ^ std::uint64_t{faulty} << 46, shape(128, 16), false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}
