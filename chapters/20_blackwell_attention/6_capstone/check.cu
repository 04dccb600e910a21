#include <kernel.cuh>

#include "harness/attention_check.hpp"

using namespace tw;
using namespace tw::harness;

namespace {

// Two blocks, so that each takes several pieces of work.
template <class Cfg, int kBlocks = 2>
constexpr AttentionKernel<typename Cfg::Element> kernel_of() {
  return {
      [](const typename Cfg::Problem& p, cudaStream_t stream) { return ch20::attention_with<Cfg>(p, stream, kBlocks); },
      Cfg::kHead};
}

using Wide = ch20::Config<bfloat16_t, 128>;
// With a single tile of queries, only the early announcement lets a product run beside the softmax.
using Narrow = ch20::Config<half_t, 64, 1>;
constexpr auto kWide = kernel_of<Wide>();
constexpr auto kNarrow = kernel_of<Narrow>();

}  // namespace

TEST_CASE("attends to one step of keys") { check_attention(kNarrow, {.queries = 128, .keys = 128}); }

TEST_CASE("attends to several steps of keys, and rescales") {
  check_attention(kNarrow, {.queries = 128, .keys = 384, .scale = 2});
  check_attention(kWide, {.queries = 256, .keys = 384, .scale = 0.5});
}

TEST_CASE("takes any number of queries and keys") {
  check_attention(kWide, {.queries = 131, .keys = 77});
  check_attention(kNarrow, {.queries = 1, .keys = 201, .log_sum_exp = false});
  check_attention(kNarrow, {.queries = 5, .keys = 0});
  check_attention(kNarrow, {.queries = 0, .keys = 5});
}

TEST_CASE("aligns a causal mask at the bottom right") {
  check_attention(kWide, {.queries = 300, .keys = 300, .causal = true});
  check_attention(kNarrow, {.queries = 70, .keys = 260, .causal = true});
  check_attention(kNarrow, {.queries = 4, .keys = 2, .causal = true});
  check_attention(kNarrow, {.queries = 200, .keys = 40, .causal = true});
}

TEST_CASE("shares keys and values within a group of heads") {
  check_attention(kWide, {.batch = 3, .heads = 6, .kv_heads = 2, .queries = 9, .keys = 70});
}

TEST_CASE("reads and writes nothing past a sequence's length") {
  check_attention(kNarrow, {.queries = 3, .keys = 128, .key_lengths = {32}});
  check_attention(kNarrow, {.batch = 4,
                            .heads = 2,
                            .queries = 140,
                            .keys = 200,
                            .causal = true,
                            .query_lengths = {133, 7, 0, 20},
                            .key_lengths = {67, 200, 50, 0}});
}

TEST_CASE("stays finite on huge scores") { check_attention(kNarrow, {.queries = 20, .keys = 200, .scale = 1e12f}); }

TEST_CASE("starts the product with V before the last weights are ready") {
  check_attention(kNarrow, {.queries = 128, .keys = 384});
  if (!simulated()) return;
  require_at_least("exponentials_overlapping_mma", counter("exponentials") / 5,
                   "Announce the first three pieces before you take the exponentials of the fourth.");
}

#ifdef TW_FINISHED_KERNEL
TEST_CASE("is built for speed") {
  constexpr int kQueries = 512, kKeys = 512;
  constexpr int kSteps = 2 + 4;  // The first 256 queries see two steps, and the others four.
  check_attention(kWide, {.queries = kQueries, .keys = kKeys, .causal = true});
  if (!simulated()) return;
  CHECK(counter("mma_instructions") == kSteps * Wide::kTiles * (Wide::kHead + kStepKeys) / 16);
  CHECK(counter("global_load_bytes") == (kQueries + 2 * kSteps * kStepKeys) * Wide::kHead * 2);
  CHECK(counter("shared_load_conflicts") + counter("shared_store_conflicts") + counter("local_store_bytes") == 0);
  CHECK(counter("global_store_sectors") * 32 == counter("global_store_bytes"));
  CHECK(counter("exponentials_overlapping_mma") == counter("exponentials"));
  CHECK(counter("exponentials") <= kSteps * Wide::kRows * (kStepKeys * 3 / 4 + 1));
  CHECK(counter("tmem_store_bytes") == kSteps * Wide::kRows * kStepKeys * 2);
}

__global__ void take_powers(float2* values) { values[threadIdx.x] = polynomial_exp2(values[threadIdx.x]); }

TEST_CASE("the polynomial is as exact as the lesson says, and hides no NaN") {
  std::vector<float> exponents{0, -127, -INFINITY, NAN};
  for (int i = 0; i < 2000; ++i) exponents.push_back(8 - 0.0667f * static_cast<float>(i));
  const DeviceVector<float> values(exponents);
  take_powers<<<1, exponents.size() / 2>>>(reinterpret_cast<float2*>(values.data()));
  const std::vector<float> powers = values.to_host();
  CHECK((powers[0] == 1 && powers[1] == 0 && powers[2] == 0 && std::isnan(powers[3])));
  int inexact = 0;
  for (std::size_t i = 4; i < powers.size(); ++i)
    inexact += std::abs(powers[i] / std::exp2(1.0 * exponents[i]) - 1) < 3.5e-6 ? 0 : 1;
  CHECK(inexact == 0);
}
#endif

TEST_CASE("is right at large sizes") {
  check_attention_on_gpu(kernel_of<Wide, 0>(),
                         {.batch = 2, .heads = 16, .kv_heads = 4, .queries = 4096, .keys = 4096, .causal = true});
  check_attention_on_gpu(kernel_of<Narrow, 0>(),
                         {.batch = 3, .heads = 5, .queries = 1001, .keys = 3003, .key_lengths = {3003, 1, 1500}});
}
