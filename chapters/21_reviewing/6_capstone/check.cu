#include <kernel.cuh>

#include "harness/plain_gemm.hpp"
#include "harness/wgmma_check.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = plain_gemm<tw::ch21::capstone::gemm>();

// More tiles than the simulated card has multiprocessors, so that some blocks take two.
constexpr int kTiles = 140, kMultiprocessors = 132;

TEST_CASE("multiplies a few tiles") { check_gemm(kKernel, {{128, 256, 64}, {256, 128, 576}}); }

TEST_CASE("multiplies at any size that its author promises") {
  check_gemm(kKernel, {{130, 264, 331}, {35, 72, 19}, {1, 8, 1}});
}

TEST_CASE("multiplies many tiles") { check_gemm_once(kKernel, {kTiles * 128, 24, 5 * 64}); }

TEST_CASE("is repaired at no cost") {
  constexpr int kSteps = 3, kWarps = 12;
  check_gemm_once(kKernel, {kTiles * 128, 8, 64 * kSteps});
  require_at_most(
      "block_barriers", kMultiprocessors * kWarps,
      "The kernel came with one block for each multiprocessor, and one __syncthreads() in each. Keep both.");
  require_batch_in_flight();
  require_no_ptxas_note("is injected", "ptxas had to add a wait of its own.");
  require_at_least("async_copies_overlapping_mma", kTiles * (kSteps - 1), "Keep the ring.");
  require_at_least("async_stores_overlapping_mma", kTiles, "Keep the TMA stores.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{4096, 4096, 4096}, {3000, 5000, 2051}}); }
