// What can be known of the speed of chapter 19's kernels without the card: they do no more work than CUTLASS's with the
// same tile and cluster, and nothing in them waits that need not. It prints the figures of docs/blackwell.md.
#include <fmt/format.h>

#include "bench/kernels_sm100a.hpp"
#include "harness/gemm_check.hpp"
#include "peers.hpp"

namespace cutlass_gemms {
namespace {

using namespace tw::harness;

constexpr double kMostRatio = 1.1;
constexpr int kM = 1024, kN = 512;  // Four patches, so that the two clusters which start each take a second.
constexpr int kTiles = kM / 256 * (kN / 256);
constexpr int kSteps = 8;  // More than any of the rings has stages.

tw::Status launch_ours(Narrow format, const Product& p) {
  const NarrowMatrix a(p.a, format), b(p.b, format);
  return tw::bench::microscaled_gemm(format, p, a, b, nullptr);
}

constexpr GemmForm kForm{Element::kBf16, Element::kBf16};
constexpr GemmKernel kOurMxfp8{kForm, [](const Product& p, cudaStream_t) { return launch_ours(Narrow::kMxfp8, p); }};
constexpr GemmKernel kOurNvfp4{kForm, [](const Product& p, cudaStream_t) { return launch_ours(Narrow::kNvfp4, p); }};

struct Work {
  double load_bytes, instructions;
};

/// For each tile of 256 x 256.
Work work_of(const GemmKernel& kernel, int k) {
  check_gemm_once(kernel, {.m = kM, .n = kN, .k = k, .gaps = false, .values = Values::kSmallIntegers});
  return {static_cast<double>(counter("global_load_bytes")) / kTiles,
          static_cast<double>(counter("warp_instructions")) / kTiles};
}

/// What one more step along K adds is the main loop.
struct Cost {
  Cost(const GemmKernel& kernel, int step_depth) {
    const Work shorter = work_of(kernel, kSteps * step_depth), longer = work_of(kernel, 2 * kSteps * step_depth);
    step = {(longer.load_bytes - shorter.load_bytes) / kSteps, (longer.instructions - shorter.instructions) / kSteps};
    rest = {shorter.load_bytes - kSteps * step.load_bytes, shorter.instructions - kSteps * step.instructions};
  }
  Work step, rest;
};

/// Of the last launch.
void check_nothing_waits(bool accumulators_overlap) {
  CHECK(counter("shared_load_conflicts") == 0);
  CHECK(counter("shared_store_conflicts") == 0);
  CHECK(counter("local_load_bytes") == 0);
  CHECK(counter("fma_flops") == 0);
  CHECK(counter("global_store_bytes") == kM * kN * 2);
  CHECK(counter("global_store_requests") == 0);  // All by TMA.
  CHECK(counter("mma_issuing_threads") == (kTiles / 2 - counter("clusters_cancelled")) * 2);

  // A cluster's first loads precede all its MMAs, and its last epilogue follows them. Everything else overlaps.
  const std::int64_t clusters = kTiles / 2 - counter("clusters_cancelled");
  CHECK(clusters == 2);
  const std::int64_t copies_of_step = counter("async_copies") / (kTiles / 2) / (2 * kSteps);
  CHECK(counter("async_copies_overlapping_mma") >= counter("async_copies") - clusters * copies_of_step);
  const std::int64_t loads_with_a_successor = counter("tmem_load_requests") / 2;
  CHECK(counter("tmem_loads_overlapping_mma") == loads_with_a_successor * (accumulators_overlap ? 3 : 4) / 4);
  CHECK(counter("async_stores_overlapping_mma") == loads_with_a_successor);
  // Overlapping accumulators make the issuer wait once for each later tile.
  CHECK(counter("mma_after_drain") == (accumulators_overlap ? kTiles / 2 : 0));
}

void compare(const char* name, const GemmKernel& our_kernel, const GemmKernel& their_kernel, int step_depth) {
  const Cost ours(our_kernel, step_depth);
  check_nothing_waits(step_depth > 64);
  const Cost theirs(their_kernel, step_depth);
  CHECK(ours.step.load_bytes <= kMostRatio * theirs.step.load_bytes);
  CHECK(ours.rest.load_bytes <= theirs.rest.load_bytes);
  CHECK(ours.step.instructions <= kMostRatio * theirs.step.instructions);
  CHECK(ours.rest.instructions <= kMostRatio * theirs.rest.instructions);
  fmt::print("| {} | 256x256x{} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", name, step_depth,
             ours.step.load_bytes, theirs.step.load_bytes, ours.step.instructions, theirs.step.instructions,
             ours.rest.instructions, theirs.rest.instructions);
}

TEST_CASE("bf16 beside CUTLASS") { compare("bf16", tw::bench::blackwell_gemm(), kBf16Pairs, 64); }
TEST_CASE("MXFP8 beside CUTLASS") { compare("MXFP8", kOurMxfp8, kMxfp8Pairs, 128); }
TEST_CASE("NVFP4 beside CUTLASS") { compare("NVFP4", kOurNvfp4, kNvfp4Pairs, 256); }

}  // namespace
}  // namespace cutlass_gemms
