#include <kernel.cuh>

#include "harness/gemm_check.hpp"
#include "harness/gemm_fixture.hpp"
#include "harness/require.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = gemm_kernel<tw::ch05::sgemm>({.row_alignment = 16});

// The sizes are multiples of 128 x 128 x 32, so that other tiles than ours pass too.
TEST_CASE("multiplies matrices of whole tiles") {
  check_gemm(kKernel, {{128, 128, 32}, {128, 256, 96}, {256, 128, 64}});
}

TEST_CASE("applies alpha and beta") { check_gemm(kKernel, {{128, 128, 32, -2, 0}, {128, 128, 32, 0.5, 2}}); }

TEST_CASE("takes an M, N or K of 0") { check_gemm(kKernel, {{0, 128, 32}, {128, 0, 32}, {128, 128, 0, 1, 3}}); }

TEST_CASE("refuses a size that is no whole number of tiles, unless it gets it right") {
  for (const GemmCase& problem : {GemmCase{129, 128, 32}, GemmCase{128, 127, 32}, GemmCase{128, 128, 33}}) {
    const GemmFixture fixture(kKernel.form, problem);
    require_no_fault(kKernel.launch(fixture.product(), nullptr).ok() ? fixture.fault() : "", describe(problem) + ": ");
  }
}

TEST_CASE("loads each tile once, 16 bytes at a time, and stores C once" * doctest::test_suite("method")) {
  constexpr int kM = 128, kN = 128, kK = 64;
  check_gemm_once(kKernel, {.m = kM, .n = kN, .k = kK, .gaps = false});
  if (!simulated()) return;
  constexpr int kNaiveBytes = 2 * 4 * kM * kN * kK;
  require_at_most("global_load_bytes", kNaiveBytes / 32,
                  "Load each tile once for the whole block, multiply from sA and sB, and keep the sums in registers.");
  require_at_least("global_load_width_16", counter("global_load_requests"),
                   "Every load of A and B should go through an atom of 16 bytes.");
  require_at_most("global_load_sectors", counter("global_load_bytes") / 32,
                  "Successive threads should go along K in A's tile, and along N in B's.");
  require_at_most("global_store_bytes", kM * kN * 4, "Keep the sums in registers, and store them after the last step.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {1024, 2048, 544, 0.5, 2}}); }

TEST_CASE("runs the tour's problem" * doctest::test_suite("tour")) { check_gemm_once(kKernel, kTourProblem); }
