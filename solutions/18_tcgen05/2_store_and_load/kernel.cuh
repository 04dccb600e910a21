// Tensor memory as a mailbox: warps 0 to 3 post tiles of 128 rows, and warps 4 to 7 collect them.
#pragma once

#include "tw/collective/tmem_allocation.cuh"

namespace tw::ch18::mailbox {

constexpr int kThreads = 2 * kWarpgroupSize;
constexpr int kWords = 48;            // In a row, and so columns in the mailbox.
constexpr int kFull = 1, kEmpty = 2;  // Named barriers, each for all kThreads.

using Row = std::uint32_t[kWords];

// The address with which warp number `warp` of the block reaches its lanes of the allocation at `base`, `column`
// columns into it.
TW_HD constexpr std::uint32_t address_for(std::uint32_t base, int warp, int column) {
  // @solution address
  //| return base;  // TODO
  const int first_lane = warp % 4 * kWarpSize;
  return base + (first_lane << 16) + column;
  // @end
}

// Puts this thread's `row` in the mailbox, and returns when the mailbox may be filled again.
TW_DEVICE void post(std::uint32_t base, const Row& row) {
  // @solution post
  //| // TODO: store the row, and add the wait and the fences that the barriers need.
  //| named_barrier_arrive(kFull, kThreads);
  //| named_barrier_sync(kEmpty, kThreads);
  const int warp = warp_index();
  TmemMove<32>::store(address_for(base, warp, 0), row);
  TmemMove<16>::store(address_for(base, warp, 32), row + 32);
  tmem_store_wait();
  tcgen05_before_thread_sync();
  named_barrier_arrive(kFull, kThreads);
  named_barrier_sync(kEmpty, kThreads);
  tcgen05_after_thread_sync();
  // @end
}

// Waits for the row of the thread 128 places before this one, and takes it out.
TW_DEVICE void collect(std::uint32_t base, Row& row) {
  // @solution collect
  //| // TODO: load the row, and add the wait and the fences that the barriers need.
  //| named_barrier_sync(kFull, kThreads);
  //| named_barrier_arrive(kEmpty, kThreads);
  const int warp = warp_index();
  named_barrier_sync(kFull, kThreads);
  tcgen05_after_thread_sync();
  TmemMove<32>::load(address_for(base, warp, 0), row);
  TmemMove<16>::load(address_for(base, warp, 32), row + 32);
  tmem_load_wait();
  tcgen05_before_thread_sync();
  named_barrier_arrive(kEmpty, kThreads);
  // @end
}

struct Mail {
  const Row* in = nullptr;
  Row* out = nullptr;
  int rows = 0;  // A multiple of 128.
};

static __global__ void __launch_bounds__(kThreads) mail_kernel(const Mail mail) {
  __shared__ std::uint32_t slot;
  const TmemAllocation<kWords> mailbox(slot);
  const bool posts = warpgroup_index() == 0;
  for (int r = thread_index() % kWarpgroupSize; r < mail.rows; r += kWarpgroupSize) {
    Row row = {};
    if (posts) {
      for (int i = 0; i < kWords; ++i) row[i] = mail.in[r][i];
      post(mailbox.address(), row);
    } else {
      collect(mailbox.address(), row);
      for (int i = 0; i < kWords; ++i) mail.out[r][i] = row[i];
    }
  }
  mailbox.free();
}

}  // namespace tw::ch18::mailbox
