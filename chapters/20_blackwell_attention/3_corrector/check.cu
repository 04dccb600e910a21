#include <kernel.cuh>

#include "harness/umma_attention_kernel.cuh"
#include "tw/collective/attention_issuer.cuh"
#include "tw/collective/row_softmax.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

using Cfg = UmmaAttentionConfig<half_t, 64, 1>;
constexpr auto kKernel = plain_umma_attention<Cfg, RowSoftmax<>, OutputCorrector, AttentionIssuer>();

}  // namespace

// With scores this far apart, many rows move their reference in every step, and others do not.
TEST_CASE("rescales the output when a later step has greater scores") {
  check_attention(kKernel, {.queries = 128, .keys = 4 * kStepKeys, .scale = 4});
}

TEST_CASE("goes on to the next tile of queries") {
  check_attention(kKernel, {.heads = 3, .queries = 100, .keys = 2 * kStepKeys, .scale = 1});
}

TEST_CASE("leaves the output alone when no row of the warp needs it") {
  const AttentionFixture fixture({.queries = 128, .keys = 4 * kStepKeys, .packed = true}, Element::kF16, Cfg::kHead);
  const Cfg::Problem problem = fixture.problem<half_t>();
  require_cuda(cudaMemset(const_cast<half_t*>(problem.q.data), 0, 128 * Cfg::kHead * sizeof(half_t)), "clear Q");
  check_fixture(kKernel, fixture);
  require_at_most("tmem_store_bytes", 128 * 4 * kStepKeys * sizeof(half_t),
                  "All scores here are 0 and all factors 1, so only weights need storing. Let the warp vote on whether "
                  "to rescale.");
}
