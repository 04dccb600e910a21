/// @file
/// Cluster launch control: a running cluster cancels one that has not started, and does its work. Needs the target
/// SM100a.
#pragma once

#include <cstdint>

#include "tw/arch/mbarrier.cuh"

namespace tw {

/// The answer to try_cancel(), to be placed in shared memory. Its bytes are opaque.
class alignas(16) CancelResponse {
 public:
  /// The `blockIdx.x` of the first block of the cancelled cluster, or -1 if the request was refused. Call it after
  /// waiting on the request's barrier.
  [[nodiscard]] TW_DEVICE int first_block() const {
    int block = 0;
    asm volatile(
        "{\n"
        ".reg .b128 response; .reg .pred cancelled;\n"
        "ld.shared.b128 response, [%1];\n"
        "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 cancelled, response;\n"
        "mov.s32 %0, -1;\n"
        "@cancelled clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {%0, _, _, _}, response;\n"
        "}"
        : "=r"(block)
        : "r"(address())
        : "memory");
    return block;
  }

  /// The shared-memory address.
  [[nodiscard]] TW_DEVICE std::uint32_t address() const {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(bytes_));
  }

 private:
  std::uint8_t bytes_[16];
};

/// Asks to cancel a cluster of this grid that has not started. The answer lands in `response` in every block of this
/// cluster, none of which may have exited, and credits each block's `barrier` with `sizeof(response)` bytes. One thread
/// of the cluster calls this, and never after its block has seen a refusal.
TW_DEVICE void try_cancel(CancelResponse& response, Mbarrier& barrier) {
  asm volatile(
      "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.multicast::cluster::all.b128"
      " [%0], [%1];" ::"r"(response.address()),
      "r"(barrier.address())
      : "memory");
}

/// Mbarrier::arrive_and_expect_tx() at the counterpart of `barrier` in block `rank`. Like Mbarrier::arrive_in_block(),
/// it publishes no writes.
TW_DEVICE void arrive_and_expect_tx_in_block(Mbarrier& barrier, int rank, int bytes) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cluster.b64 _, [%0], %1;" ::"r"(address_in_block(barrier.address(), rank)),
      "r"(bytes)
      : "memory");
}

}  // namespace tw
