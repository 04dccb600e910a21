#include <kernel.cuh>

#include "harness/plain_gemm.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = plain_gemm<tw::ch21::hang::gemm>();

TEST_CASE("finishes one step") { check_gemm(kKernel, {{16, 64, 64}}); }

TEST_CASE("finishes many steps") { check_gemm(kKernel, {{16, 128, 13 * 64}}); }

TEST_CASE("finishes at any size") { check_gemm(kKernel, {{4, 128, 512}, {35, 79, 331}, {1, 1, 1}}); }

TEST_CASE("is repaired at no cost") {
  constexpr int kSteps = 12, kWarps = 5;
  check_gemm_once(kKernel, {.m = 16, .n = 64, .k = 64 * kSteps});
  require_at_most("block_barriers", kWarps,
                  "After the set-up, the roles should meet only at the ring's barriers: no more __syncthreads().");
  require_at_least("async_copies_overlapping_mma", 2 * (kSteps - 4),
                   "The producer should run ahead of the consumers. Keep the ring.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{7, 14336, 4096}, {100, 5001, 2051}}); }
