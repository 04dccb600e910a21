#include <kernel.cuh>

#include "harness/mainloop_kernel.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

// Your kernel is checked with a small tile, which compiles sooner. tests/gemm_sm80 has the other types and transposes.
#ifdef TW_FINISHED_KERNEL
using Config = ch09::Config<GemmProblem<bfloat16_t>>;
#else
using Config = ch09::Config<GemmProblem<bfloat16_t>, Shape<_64, _32, _64>>;
#endif
constexpr GemmKernel kAligned = gemm_kernel<ch09::gemm<Config>>({.row_alignment = 16});
constexpr GemmKernel kUnaligned = gemm_kernel<ch09::gemm<Config>>();

}  // namespace

TEST_CASE("multiplies whole tiles, with a K shorter and longer than the ring") {
  check_gemm(kAligned, {{128, 128, 64}, {128, 256, 128}, {256, 128, 448}});
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kAligned, {{130, 141, 267}, {35, 79, 19}, {10, 8, 8}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

// The leading dimensions of A and B are K + 1 and K + 2, so each of these leaves one of the two aligned, or neither.
TEST_CASE("takes rows of any alignment") { check_gemm(kUnaligned, {{35, 79, 263}, {35, 79, 70}, {35, 79, 267}}); }

TEST_CASE("applies alpha and beta") {
  check_gemm(kAligned, {{9, 40, 7, -2, 0}, {9, 41, 70, 0.5, 2}, {9, 40, 0, 1, 3}});
}

TEST_CASE("keeps loads in flight while it multiplies") {
  constexpr int kTiles = 12;
  check_gemm_once(kAligned, one_block<Config>(kTiles));
  require_at_least("mma_with_copy_in_flight", (kTiles - Config::kStages) * kMmaPerTile<Config>,
                   "Wait only for the oldest tile: the newer ones should still be on their way while you multiply.");
}

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kAligned, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 520}});
  check_gemm_on_gpu(kUnaligned, {{3000, 1001, 2051}});
}

TEST_CASE("runs the tour's problem" * doctest::test_suite("tour")) { check_gemm_once(kAligned, kTourProblem); }
