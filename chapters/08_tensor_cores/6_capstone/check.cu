#include <kernel.cuh>

#include "harness/mainloop_kernel.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

// Your kernel is checked with a small tile, which compiles sooner. tests/gemm_sm80 has the other types and transposes.
#ifdef TW_FINISHED_KERNEL
using Config = ch08::Config<GemmProblem<half_t>>;
#else
using Config = ch08::Config<GemmProblem<half_t>, Shape<_64, _32, _64>>;
#endif
constexpr GemmKernel kAligned = gemm_kernel<ch08::gemm<Config>>({.row_alignment = 16});
constexpr GemmKernel kUnaligned = gemm_kernel<ch08::gemm<Config>>();

}  // namespace

TEST_CASE("multiplies whole tiles") { check_gemm(kAligned, {{128, 128, 64}, {256, 128, 192}}); }

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kAligned, {{130, 141, 139}, {35, 79, 19}, {10, 8, 8}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

TEST_CASE("takes rows of any alignment") { check_gemm(kUnaligned, {{35, 79, 83}, {35, 79, 84}}); }

TEST_CASE("applies alpha and beta") {
  check_gemm(kAligned, {{9, 40, 7, -2, 0}, {9, 41, 70, 0.5, 2}, {9, 40, 0, 1, 3}});
}

TEST_CASE("multiplies on the tensor cores") {
  constexpr int kTiles = 5;
  check_gemm_once(kAligned, one_block<Config>(kTiles));
  require_at_least("mma_instructions", kTiles * kMmaPerTile<Config>, "Multiply through `fragments`.");
}

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kAligned, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 520}});
  check_gemm_on_gpu(kUnaligned, {{3000, 1001, 2052}});
}

TEST_CASE("runs the tour's problem" * doctest::test_suite("tour")) { check_gemm_once(kAligned, kTourProblem); }
