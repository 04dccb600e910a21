// Instructions that break a rule of their own.
#pragma once

#include <cassert>

#include "hazard.cuh"

//> error member-mask
//> Lane 16 executes this with the member mask 0xffff
//> Name every lane that takes part
HAZARD(lane_outside_its_mask, .threads = 32) {
  m.out[threadIdx.x] = static_cast<int>(__ballot_sync(faulty ? 0xffff : ~0U, m.data[0]));  // <
}

//> error incomplete-warp
//> needs all 32 lanes, but the warp has only 0xfffff left
//> do not return early
HAZARD(early_return_before_ldmatrix, .threads = 32) {
  __shared__ alignas(16) int tile[32];
  clear(tile);
  if (faulty && threadIdx.x >= 20) return;
  const std::uint32_t row = shared_address(tile + threadIdx.x % 8 * 4);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(m.out[threadIdx.x]) : "r"(row));  // <
}

//> error divergence
//> different addresses
//> from the warp's index alone
HAZARD(wmma_address_by_lane, .threads = 32) {
  const int* corner = m.data + (faulty ? threadIdx.x / 16 * 8 : 0);
  asm volatile("{.reg .b32 c<4>; wmma.load.c.sync.aligned.row.m16n16k16.f16 {c0,c1,c2,c3}, [%0];}" ::"l"(corner));  // <
}

//> error trap
//> thread 40 (warp 1, lane 8) of block 0
HAZARD(trap) {
  if (faulty && is_thread(40)) __trap();  // <
}

//> error assertion
//> assertion `threadIdx.x < 64 - faulty` failed
//> thread 63 (warp 1, lane 31) of block 0
HAZARD(failed_assertion) {
  assert(threadIdx.x < 64 - faulty);  // <
}

// An mma.sp of zeros, with the metadata `e` and selector 1.
#define SPARSE_MMA(form, a, b, e)                                                                                      \
  asm volatile("{ .reg .f32 d<4>; mma." form " {d0,d1,d2,d3}, " a ", " b ", {%2,%2,%2,%2}, %1, 1; }" ::"r"(0), "r"(e), \
               "f"(0.0F))
#define SPARSE_F16(variant, e) \
  SPARSE_MMA(variant ".sync.aligned.m16n8k32.row.col.f32.f16.f16.f32", "{%0,%0,%0,%0}", "{%0,%0,%0,%0}", e)

//> error bad-metadata
//> group 5 of row 9 of A, in bits 20 to 23 of lane 7, is 0b1010, which names one place twice
//> even for a group of zeros
HAZARD(sparse_place_named_twice, .threads = 32) {
  const unsigned sound = threadIdx.x % 4 < 2 ? 0 : 0x4411bbee;  // Any order will do, and unread lanes hold anything.
  const unsigned metadata = faulty && threadIdx.x == 7 ? 0x44a44444 : sound;
  SPARSE_F16("sp", metadata);  // <
}

//> error bad-metadata
//> is 0b0001, whose places are not in increasing order
HAZARD(sparse_places_out_of_order, .threads = 32) {
  SPARSE_F16("sp::ordered_metadata", faulty ? 0x44444441 : 0x489cde44);  // <
}

//> error bad-metadata
//> is 0b1000, but tf32 takes only 0b0100 and 0b1110
HAZARD(sparse_half_of_a_tf32, .threads = 32) {
  const unsigned metadata = faulty ? 0x4e4e4e48 : 0x4e4e4e4e;
  SPARSE_MMA("sp.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", "{%0,%0}", "{%0,%0}", metadata);  // <
}
