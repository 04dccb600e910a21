#include <kernel.cuh>

#include "harness/gemm_check.hpp"
#include "harness/microscaled_kernel.cuh"

using namespace tw::harness;
using tw::bfloat16_t;

constexpr GemmKernel kBf16 =
    gemm_kernel<tw::ch19::gemm<tw::ch19::DenseConfig<tw::GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
template <class Format>
constexpr GemmKernel kScaled =
    microscaled_kernel<tw::ch19::gemm<tw::ch19::ScaledConfig<tw::MicroscaledProblem<Format, bfloat16_t>>>>();

// Enough patches for each cluster to use both accumulators twice. Every block reads all its strips, inside C or not.
void check_tile_after_tile(const GemmKernel& kernel, int n, int k, const char* advice) {
  constexpr int kPatches = 9, kLoadsOfPatch = 4 * 4 * 4;
  check_gemm_once(kernel, {.m = kPatches * 256, .n = n, .k = k, .values = Values::kSmallIntegers});
  if (!simulated()) return;
  // Each cancelled cluster's patch follows another. Of the four strips of that, three at least can wait.
  require_at_least("tmem_loads_overlapping_mma", counter("clusters_cancelled") * kLoadsOfPatch * 3 / 4, advice);
}

TEST_CASE("multiplies a patch, with a K shorter and longer than the ring") {
  check_gemm(kBf16, {{256, 512, 64}, {256, 256, 448}});
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kBf16, {{130, 269, 75}, {10, 8, 8}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

TEST_CASE("applies alpha and beta") { check_gemm(kBf16, {{9, 40, 7, -2, 0}, {9, 77, 70, 0.5, 2}, {9, 40, 0, 1, 3}}); }

TEST_CASE("stores one tile while the next multiplies") {
  check_tile_after_tile(kBf16, 200, 8, "Use the two accumulators in turn, and release each when it has been read.");
}

TEST_CASE("does so with block scales too, where the accumulators overlap") {
  check_tile_after_tile(kScaled<tw::Mxfp8>, 200, 32,
                        "Read the shared strips first, and release the accumulator straight after them.");
}

TEST_CASE("multiplies MXFP8 of any size") { check_gemm(kScaled<tw::Mxfp8>, {{130, 269, 651, 0.5, 2}}); }

#ifdef TW_FINISHED_KERNEL  // It runs no line of the exercise that MXFP8 does not, and would lengthen every compile.
TEST_CASE("multiplies NVFP4 of any size") {
  check_gemm(kScaled<tw::Nvfp4>, {{130, 269, 330}, {1, 1, 2}});
  check_gemm_on_gpu(kScaled<tw::Nvfp4>, {{8192, 8192, 1024}, {3000, 5001, 2050, 0.5, 2}});
}
#endif

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kBf16, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 520}});
  check_gemm_on_gpu(kScaled<tw::Mxfp8>, {{8192, 8192, 1024}, {3000, 5001, 2051, 0.5, 2}});
}

TEST_CASE("runs the tour's problem" * doctest::test_suite("tour")) { check_gemm_once(kBf16, kTourProblem); }
