// Cluster launch control, and TMA for a pair of blocks.
#pragma once

#include "sm100.cuh"

#define TRY_CANCEL(form, response, barrier)                                              \
  asm volatile("clusterlaunchcontrol.try_cancel.async.mbarrier::complete_tx::bytes" form \
               ".b128 [%0], [%1];" ::"l"(response),                                      \
               "l"(&(barrier))                                                           \
               : "memory")
#define QUERY_CANCEL(result, query, response)                                                                      \
  asm volatile("{.reg .b128 r; .reg .pred p; ld.shared.b128 r, [%1]; clusterlaunchcontrol.query_cancel." query "}" \
               : "=r"(result)                                                                                      \
               : "r"(shared_address(response))                                                                     \
               : "memory")
#define IS_CANCELLED(result, response) \
  QUERY_CANCEL(result, "is_canceled.pred.b128 p, r; selp.u32 %0, 1, 0, p;", response)
#define FIRST_BLOCK(result, response) QUERY_CANCEL(result, "get_first_ctaid::x.b32.b128 %0, r;", response)
#define LOAD_IN_PAIR(form, to, map, barrier, ...)                                                              \
  asm volatile("cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.mbarrier::complete_tx::bytes" form \
               ";" ::"r"(shared_address(to)),                                                                  \
               "l"(&(map)), "r"(barrier)__VA_OPT__(, ) __VA_ARGS__                                             \
               : "memory")

//> error cancel-misuse
//> after its block has seen a request refused
HAZARD(request_after_a_refusal, .threads = 1, .blocks = 5) {
  __shared__ alignas(16) int response[4];
  __shared__ tw::Mbarrier answered;
  set_up(answered, 1);
  // NOLINTNEXTLINE(bugprone-infinite-loop): the asm sets `cancelled`.
  for (int round = 0, cancelled = 1; cancelled != 0 || faulty; ++round) {
    answered.arrive_and_expect_tx(16);
    TRY_CANCEL("", response, answered);  // <
    answered.wait(round % 2);
    IS_CANCELLED(cancelled, response);
  }
}

//> error cancel-misuse
//> asks a refusal for the position
HAZARD(position_of_a_refusal, .threads = 1) {
  __shared__ alignas(16) int response[4];
  __shared__ tw::Mbarrier answered;
  set_up(answered, 1);
  answered.arrive_and_expect_tx(16);
  TRY_CANCEL("", response, answered);
  answered.wait(0);
  int cancelled = 0;
  IS_CANCELLED(cancelled, response);
  if (cancelled != 0 || faulty) FIRST_BLOCK(m.out[0], response);  // <
}

//> error cancel-misuse
//> not a response
HAZARD(query_of_another_slot, .threads = 1) {
  __shared__ alignas(16) int responses[8];
  __shared__ tw::Mbarrier answered;
  clear(responses);
  set_up(answered, 1);
  answered.arrive_and_expect_tx(16);
  TRY_CANCEL("", responses, answered);
  answered.wait(0);
  IS_CANCELLED(m.out[0], responses + (faulty ? 4 : 0));  // <
}

//> error unfinished-copy
//> shared `response`
HAZARD(response_read_early, .threads = 1) {
  __shared__ alignas(16) int response[4];
  __shared__ tw::Mbarrier answered;
  set_up(answered, 1);
  answered.arrive_and_expect_tx(16);
  TRY_CANCEL("", response, answered);  // <
  if (!faulty) answered.wait(0);
  IS_CANCELLED(m.out[0], response);  // <
  if (faulty) answered.wait(0);
}

//> error block-not-running
//> in block 1, which may have exited
HAZARD(response_to_a_block_that_left, .threads = 1, .blocks = 2, .cluster = 2) {
  __shared__ alignas(16) int response[4];
  __shared__ tw::Mbarrier answered;
  set_up(answered, 1);
  answered.arrive_and_expect_tx(16);
  CLUSTER_SYNC();
  if (blockIdx.x == 0) TRY_CANCEL(".multicast::cluster::all", response, answered);  // <
  if (blockIdx.x == 0 || !faulty) answered.wait(0);
}

//> error bad-copy
//> lie in different pairs of blocks
HAZARD(barrier_in_another_pair, .threads = 1, .blocks = 4, .cluster = 4) {
  __shared__ alignas(128) int tile[64];
  __shared__ tw::Mbarrier full;
  set_up(full, 1);
  CLUSTER_SYNC();
  const int leader = faulty ? 0 : static_cast<int>(blockIdx.x & ~1U);
  LOAD_IN_PAIR(" [%0], [%1, {0, 0}], [%2]", tile, m.narrow, tw::address_in_block(full.address(), leader));  // <
  if (blockIdx.x % 2 == 0) {
    full.arrive_and_expect_tx(2 * sizeof(tile));
    full.wait(0);
  }
  CLUSTER_SYNC();
}

// Block 1 loads for itself and for block 3, and the bytes of each are credited to its leader.
//> error deadlock
//> 256 bytes expected and 0 delivered
HAZARD(waits_in_the_wrong_block_of_a_pair, .threads = 1, .blocks = 4, .cluster = 4) {
  __shared__ alignas(128) int tile[64];
  __shared__ tw::Mbarrier full;
  set_up(full, 1);
  CLUSTER_SYNC();
  if (blockIdx.x == 1) {
    LOAD_IN_PAIR(".multicast::cluster [%0], [%1, {0, 0}], [%2], %3", tile, m.narrow,
                 tw::address_in_block(full.address(), 0), "h"(std::uint16_t{0b1010}));
  }
  if (blockIdx.x == 0 || blockIdx.x == (faulty ? 3 : 2)) {
    full.arrive_and_expect_tx(sizeof(tile));
    full.wait(0);  // <
  }
  CLUSTER_SYNC();  // <
  if (blockIdx.x % 2 == 1) m.out[blockIdx.x] = tile[63];
}
