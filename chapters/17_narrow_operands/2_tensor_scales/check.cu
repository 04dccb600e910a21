#include <kernel.cuh>

#include "harness/fp8_check.hpp"

using namespace tw::harness;

const Fp8Kernel kKernel = fp8_kernel(tw::ch17::tensor_scales::gemm);

TEST_CASE("applies both scales") {
  INFO("An element stands for its code's value times its matrix's scale.");
  check_fp8(kKernel, {{8, 16, 128}, {64, 128, 384}});
}

TEST_CASE("multiplies matrices of any size") {
  INFO("A row may end inside a group of 16 elements. The rest of that group must become zeros.");
  check_fp8(kKernel, {{70, 141, 203}, {1, 1, 1}, {9, 41, 7, 0.5, 2}, {5, 3, 0}});
}

TEST_CASE("keeps the operands in 8 bits, and moves them 16 at a time") {
  constexpr int kM = 64, kN = 128, kK = 256;
  check_fp8_once(kKernel, {.m = kM, .n = kN, .k = kK});
  require_at_most(
      "mma_instructions", kK / 32,
      "One wgmma takes 32 bytes of K. That is 32 elements if they stay in 8 bits, and 16 if they are widened.");
  constexpr int kWarpBytes = 32 * 16, kScaleLoads = 2 * 4;
  require_at_most("global_load_requests", (kM + kN) * kK / kWarpBytes + kScaleLoads,
                  "With nothing to convert, a thread can move 16 elements in one instruction. Read each scale once.");
}

TEST_CASE("is right at large sizes") { check_fp8_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}}); }
