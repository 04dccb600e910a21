#include <kernel.cuh>

#include "harness/gemm_check.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = gemm_kernel<tw::ch18::k_loop::gemm>({.row_alignment = 16});

TEST_CASE("overwrites what the columns held before") { check_gemm(kKernel, {{128, 40, 16}}); }

TEST_CASE("adds up the four instructions of a stage") {
  INFO("A stage is 64 deep, and one instruction takes 16: 32 bytes of each row.");
  check_gemm(kKernel, {{128, 40, 64}});
}

TEST_CASE("adds up the steps") {
  INFO("Only the first instruction of the first step may overwrite the sums.");
  check_gemm(kKernel, {{128, 256, 192}});
}

TEST_CASE("commits a step as a whole") {
  check_gemm_once(kKernel, {.m = 16, .n = 24, .k = 192});
  require_at_most("mma_after_drain", 2, "MMAs on the same sums run in order by themselves: wait once for each step.");
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{130, 269, 75}, {9, 41, 7, 0.5, 2}});
  check_gemm_on_gpu(kKernel, {{3000, 5001, 2051}});
}
