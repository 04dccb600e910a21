#include <kernel.cuh>

#include "harness/role_kernel.cuh"

using namespace tw::harness;

constexpr GemmKernel kKernel =
    gemm_kernel<role_gemm<RoleGemm<LoneMainloop, tw::AccumulatorRing, 2>>>({.row_alignment = 16});

TEST_CASE("hands one tile to the epilogue") { check_gemm(kKernel, {{128, 256, 64}}); }

TEST_CASE("goes round the ring, and reads one tile while the next multiplies") {
  constexpr int kTiles = 7, kLoadsOfTile = 4 * 4;
  check_gemm_once(kKernel, {.m = kTiles * 128, .n = 40, .k = 130, .values = Values::kSmallIntegers});
  require_at_least("tmem_loads_overlapping_mma", (kTiles - 1) * kLoadsOfTile,
                   "Use both accumulators, and let the issuer wait only for the one that it is about to overwrite.");
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{130, 269, 75}, {9, 41, 7, 0.5, 2}});
  check_gemm_on_gpu(kKernel, {{3000, 1001, 2051}});
}
