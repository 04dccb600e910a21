#include <kernel.cuh>

#include "harness/umma_kernel.cuh"
#include "tw/collective/row_epilogue.cuh"

using namespace tw::harness;

constexpr int kStages = 4;
using Config = tw::UmmaConfig<tw::GemmProblem<tw::bfloat16_t>, kStages, tw::RowEpilogue>;
constexpr GemmKernel kKernel = gemm_kernel<umma_gemm<Config, tw::UmmaPipeline<kStages>>>({.row_alignment = 16});

TEST_CASE("goes twice round the ring") { check_gemm(kKernel, {{128, 40, 576}}); }

TEST_CASE("drains a ring that was never full") { check_gemm(kKernel, {{128, 256, 64}, {24, 40, 130}}); }

TEST_CASE("never lets the tensor core run dry") {
  check_gemm_once(kKernel, {.m = 16, .n = 24, .k = 576});
  require_at_most("mma_after_drain", 0, "The issuer should not wait for its own MMAs. Only the loader needs to know.");
  require_at_least("max_mma_groups_in_flight", kStages, "The issuer should be free to start on every full stage.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3000, 5001, 2051}}); }
