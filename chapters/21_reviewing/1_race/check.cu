#include <kernel.cuh>

#include "harness/plain_gemm.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = plain_gemm<tw::ch21::race::gemm>();

TEST_CASE("multiplies, with a K shorter and longer than the ring") {
  check_gemm(kKernel, {{64, 128, 32}, {64, 64, 64}, {128, 64, 288}});
}

TEST_CASE("is repaired at no cost") {
  constexpr int kSteps = 12, kWarps = 4;
  check_gemm_once(kKernel, {.m = 64, .n = 64, .k = 32 * kSteps});
  require_at_most("block_barriers", kWarps * (kSteps + 1),  // One outside the loop costs nothing.
                  "The kernel came with one __syncthreads() for each step, and one is enough.");
  require_at_least("max_copy_groups_in_flight", 2,
                   "The kernel came with two stages in flight while it multiplies a third. Keep them.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3072, 2048, 4128}}); }
