#include <kernel.cuh>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "tw/arch/launch.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

constexpr int kBlocks = 2, kThreads = 128;

struct Output {
  std::uint32_t* sums;
};

// Each thread leaves its number in the first and the last column of its lane, and adds up what it then finds there.
template <int kNeeded>
__global__ void touch_kernel(const Output out) {
  __shared__ std::uint32_t slot;
  const TmemAllocation<kNeeded> columns(slot);
  const std::uint32_t first = columns.address() + (warp_index() * kWarpSize << 16), last = first + kNeeded - 1;
  const std::uint32_t number = blockIdx.x * kThreads + threadIdx.x;
  std::uint32_t found[2];
  TmemMove<1>::store(first, &number);
  TmemMove<1>::store(last, &number);
  tmem_store_wait();
  TmemMove<1>::load(first, &found[0]);
  TmemMove<1>::load(last, &found[1]);
  tmem_load_wait();
  out.sums[number] = found[0] + found[1];
  columns.free();
}

template <int kNeeded>
void check_allocation(int columns) {
  const DeviceVector<std::uint32_t> sums(kBlocks * kThreads);
  require_ok(launch(touch_kernel<kNeeded>, {.grid = kBlocks, .threads = kThreads}, Output{sums.data()}));
  for (std::uint32_t thread = 0; const std::uint32_t sum : sums.to_host()) {
    const bool kept = sum == 2 * thread;
    REQUIRE_MESSAGE(kept, "Thread ", thread, " did not find what it had stored. Every thread needs the address.");
    ++thread;
  }
  require_at_most("max_tmem_columns", columns, "Leave the other columns to other blocks: allocate kColumns, once.");
}

}  // namespace

TEST_CASE("rounds up to a count that can be allocated") {
  for (int columns = kTmemColumns, needed = columns; needed > 0; --needed) {
    if (needed == columns / 2 && columns > 32) columns /= 2;
    const bool right = tmem_columns_for(needed) == columns;
    REQUIRE_MESSAGE(right, "tmem_columns_for(", needed, ") is ", tmem_columns_for(needed), ", and should be ", columns,
                    ". An allocation is a power of two, and at least 32.");
  }
}

TEST_CASE("gives every warp the columns, and frees them") {
  check_allocation<8>(32);
  check_allocation<200>(256);
  check_allocation<512>(512);
}

TEST_CASE("lets other blocks allocate") {
  check_allocation<8>(32);
  const bool released = !simulated() || instruction_count("tcgen05.relinquish_alloc_permit") >= kBlocks;
  REQUIRE_MESSAGE(released, "The block keeps its permit to allocate, which holds up other blocks on its ",
                  "multiprocessor. Call release_allocation_lock() after the allocation.");
}
