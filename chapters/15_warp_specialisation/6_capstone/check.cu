#include <kernel.cuh>

#include "harness/wgmma_check.hpp"

using namespace tw::harness;

using Config = tw::ch15::Config<tw::GemmProblem<tw::bfloat16_t>>;
constexpr GemmKernel kKernel = gemm_kernel<tw::ch15::gemm<Config>>({.row_alignment = 16});

TEST_CASE("multiplies whole tiles, with a K shorter and longer than the ring") {
  check_gemm(kKernel, {{256, 512, 64}, {256, 256, 576}});
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{130, 269, 331}, {35, 79, 19}, {10, 8, 8}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

TEST_CASE("applies alpha and beta") { check_gemm(kKernel, {{9, 40, 7, -2, 0}, {9, 41, 70, 0.5, 2}, {9, 40, 0, 1, 3}}); }

TEST_CASE("carries the ring on from tile to tile") {
  // More tiles than any card has blocks, so that each block takes several.
  check_gemm_once(kKernel, {.m = 140 * 256, .n = 24, .k = 72, .values = Values::kSmallIntegers});
}

TEST_CASE("keeps a batch in flight, and fetches a shared tile once") {
  check_gemm_once(kKernel, {.m = 256, .n = 256, .k = 512, .gaps = false});
  require_at_most("global_load_bytes", (256 + 256) * 512 * 2,
                  "The two blocks of a cluster should share B by multicast.");
  require_batch_in_flight();
}

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 520}});
}

TEST_CASE("runs the tour's problem" * doctest::test_suite("tour")) { check_gemm_once(kKernel, kTourProblem); }
