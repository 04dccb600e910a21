#include <kernel.cuh>

#include "harness/plain_gemm.hpp"
#include "harness/ptxas_notes.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = plain_gemm<tw::ch21::slow::gemm>();

TEST_CASE("is still right") { check_gemm(kKernel, {{256, 128, 576}, {300, 136, 75}, {1, 8, 1}}); }

TEST_CASE("wastes nothing") {
  constexpr int kM = 256, kN = 128, kSteps = 8;
  check_gemm_once(kKernel, {.m = kM, .n = kN, .k = 64 * kSteps, .gaps = false});
  require_no_ptxas_note("spilled", "How many registers may a thread have, who decided that, and what did it buy?");
  require_no_ptxas_note("serialized", "Each wgmma now waits for the one before. The note says why.");
  require_at_least("max_mma_groups_in_flight", 2, "The kernel came with a batch of wgmma in flight. Keep it.");
  require_at_least("async_copies_overlapping_mma", 2 * (kSteps - 4), "Keep the ring.");
  require_at_most("local_store_bytes", 0, "An array that is indexed at run time lives in local memory.");
  constexpr const char* kFindTheLine = "./tw review names the line.";
  require_at_most("global_store_sectors", kM * kN * 2 / 32, kFindTheLine);
  require_at_most("shared_store_conflicts", 0, kFindTheLine);
  require_at_most("shared_load_conflicts", 0, kFindTheLine);
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5000, 2051}}); }
