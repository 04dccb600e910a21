#include <kernel.cuh>
#include <string_view>

#include "harness/gemm_check.hpp"

using namespace tw::harness;

template <class Problem>
constexpr GemmKernel kKernelOf = gemm_kernel<tw::ch18::gemm<tw::ch18::Config<Problem>>>({.row_alignment = 16});
constexpr GemmKernel kKernel = kKernelOf<tw::GemmProblem<tw::bfloat16_t>>;

TEST_CASE("multiplies a tile, whether or not K wraps the ring") {
  check_gemm(kKernel, {{128, 256, 64}, {64, 136, 576}});
}

TEST_CASE("multiplies ragged, tiny and empty matrices") {
  check_gemm(kKernel, {{130, 269, 331}, {35, 200, 19}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

TEST_CASE("scales by alpha, and adds beta times C") {
  check_gemm(kKernel, {{9, 40, 7, -2, 0}, {40, 72, 9, 1, -1}, {9, 77, 70, 0.5, 2}, {9, 40, 0, 1, 3}});
}

TEST_CASE("keeps loads and MMAs running side by side") {
  constexpr int kSteps = 9;
  check_gemm_once(kKernel, {.m = 128, .n = 256, .k = kSteps * 64, .gaps = false});
  require_at_most("mma_by_copying_warps", 0, "The loader and the issuer each need a warp, or one holds up the other.");
  require_at_least("async_copies_overlapping_mma", 2 * (kSteps - 1), "The loader should wait only for empty stages.");
  require_at_most("mma_after_drain", 0, "The issuer should not wait for its own MMAs.");
}

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kKernel, {{4096, 4096, 4096}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 520}});
}

#ifdef TW_FINISHED_KERNEL  // These try the library's parts more than the roles, and would lengthen every compile.
TEST_CASE("moves each byte once, with no bank conflict and no warning") {
  using tw::Major;
  constexpr GemmKernel kTransposed = kKernelOf<tw::GemmProblem<tw::half_t, float, Major::MN, Major::MN>>;
  for (const GemmKernel& kernel : {kKernel, kTransposed}) {
    check_gemm(kernel, {{100, 203, 331}});
    require_at_most("global_load_bytes", (100 + 203) * 331 * 2, "One block should load each element once.");
    require_at_most("shared_store_conflicts", 0, "The strips should be staged in whole vectors.");
    require_at_most("shared_load_conflicts", 0, "A ragged strip should be read along its rows.");
  }
  const bool warned = simulated() && std::string_view(simulator_report()).find("\"warning\"") != std::string_view::npos;
  REQUIRE_FALSE(warned);
}
#endif
