#include <kernel.cuh>

#include "harness/gemm_check.hpp"
#include "harness/gemm_fixture.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = gemm_kernel<ch22::gemm>({.row_alignment = 16});

TEST_CASE("multiplies any M, and any N and K that are multiples of 8") {
  check_gemm(kKernel, {{256, 512, 64}, {130, 264, 328}, {1, 8, 8}, {0, 8, 8}});
}

TEST_CASE("applies alpha and beta") { check_gemm(kKernel, {{9, 40, 8, -2, 0}, {9, 48, 72, 0.5, 2}}); }

TEST_CASE("has the tile and the cluster of chapter 15") {
  check_gemm_once(kKernel, {.m = 256, .n = 256, .k = 512, .gaps = false});
  require_at_most("global_load_bytes", (256 + 256) * 512 * 2,
                  "Two blocks, each with a tile of 128 x 256, should share B by multicast.");
}

TEST_CASE("passes on CUTLASS's refusal of a ragged row") {
  const GemmFixture fixture(kKernel.form, {.m = 9, .n = 35, .k = 16});
  const bool refused = !kKernel.launch(fixture.product(), nullptr).ok();
  REQUIRE_MESSAGE(refused,
                  "N is 35, and TMA's stores would run on past each row. run() checks nothing: call can_implement.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5000, 2056, 0.5, 2}}); }
