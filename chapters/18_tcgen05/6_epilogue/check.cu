#include <kernel.cuh>

#include "harness/umma_kernel.cuh"
#include "tw/collective/umma_pipeline.cuh"

using namespace tw::harness;

using Config = tw::UmmaConfig<tw::GemmProblem<tw::bfloat16_t>, 2, tw::TmemEpilogue>;
constexpr GemmKernel kKernel = gemm_kernel<umma_gemm<Config, tw::UmmaPipeline<2>>>({.row_alignment = 16});

TEST_CASE("stores one strip") { check_gemm(kKernel, {{128, 64, 16}}); }

TEST_CASE("stores four strips through two buffers") { check_gemm(kKernel, {{128, 256, 16}}); }

TEST_CASE("stages whole vectors with no bank conflict, and leaves the rest to TMA") {
  check_gemm_once(kKernel, {.m = 128, .n = 256, .k = 16, .gaps = false});
  require_at_most("shared_store_conflicts", 0,
                  "The swizzle separates pieces of 16 bytes, so store a whole one at once.");
  require_at_most("global_store_requests", 0, "The threads should store nothing to C themselves: send() starts TMA.");
}

TEST_CASE("stores a C of any size and alignment") {
  check_gemm(kKernel, {{130, 269, 20}, {33, 200, 8}, {9, 41, 7, 0.5, 2}});
  check_gemm_on_gpu(kKernel, {{3072, 3072, 64}, {3000, 5001, 51, 0.5, 2}});
}
