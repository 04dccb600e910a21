#include <kernel.cuh>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"

using namespace tw::harness;

namespace {

// Takes `n` floats from element `first` of a buffer that ends with them. The workspace starts as NaN.
void check_moments(int n, int first = 0) {
  std::vector<float> values(first + n, 1000);
  float2 expected{};
  for (int i = first; i < first + n; ++i) {
    values[i] = static_cast<float>(i % 3 == 0 ? 2 : i % 7 == 0 ? -1 : 1);  // Never 0, and the sums are exact.
    expected.x += values[i];
    expected.y += values[i] * values[i];
  }
  const DeviceVector<float> buffer(values);
  const DeviceVector<float2> workspace(tw::ch21::tools::MAX_BLOCKS), result(1);
  require_ok(tw::ch21::tools::moments(buffer.data() + first, n, workspace.data(), result.data()));
  const float2 got = result.to_host()[0];
  const bool right = got.x == expected.x && got.y == expected.y;
  REQUIRE_MESSAGE(right, "For ", n, " floats from element ", first, " of a buffer, the sums are ", got.x, " and ",
                  got.y, ", and should be ", expected.x, " and ", expected.y, ".");
}

}  // namespace

TEST_CASE("adds up a short vector") { check_moments(1000); }

TEST_CASE("takes any length") {
  for (const int n : {1001, 1002, 1003, 1, 0}) check_moments(n);
}

TEST_CASE("takes any slice of a buffer") {
  for (const int first : {1, 2, 3}) {
    for (const int n : {1000, 2}) check_moments(n, first);
  }
}

TEST_CASE("adds up long vectors, one after another") {
  check_moments(20000);
  check_moments(9001, 3);
}

TEST_CASE("is repaired at no cost") {
  if (!simulated()) return;
  constexpr int kBlocks = 8, kWarps = 8, kFloats = kBlocks * 4096;
  const int before = launch_count();
  check_moments(kFloats + 2, 1);
  const bool once = launch_count() == before + 1;
  REQUIRE_MESSAGE(once, "The numbers are right, but the method is not: the kernel came as one launch. Keep it so.");
  require_at_least("global_load_width_16", kFloats / 4 / 32, "All but a few floats should be loaded four at a time.");
  require_at_most("block_barriers", kWarps * (3 * kBlocks + 2), "The kernel came with all the barriers that it needs.");
  require_at_most("atomics", kBlocks, "Floats that are added by atomics give other bits on every run.");
  require_at_least("global_store_requests", kBlocks, "Keep the blocks, each with its share.");
}

TEST_CASE("is right at large sizes") {
  if (!simulated()) check_moments(5000003, 1);
}
