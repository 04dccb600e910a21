#include <kernel.cuh>

#include "harness/umma_attention_kernel.cuh"
#include "tw/collective/output_corrector.cuh"
#include "tw/collective/row_softmax.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

using Cfg = UmmaAttentionConfig<half_t, 128, 2>;
constexpr auto kKernel = plain_umma_attention<Cfg, RowSoftmax<>, OutputCorrector, AttentionIssuer>();

}  // namespace

TEST_CASE("attends to one step of keys") { check_attention(kKernel, {.heads = 2, .queries = 200, .keys = kStepKeys}); }

TEST_CASE("goes round the ring, and on to the next queries") {
  check_attention(kKernel, {.queries = 260, .keys = 3 * kStepKeys, .scale = 1});
}

TEST_CASE("multiplies for one tile during the other's softmax") {
  check_attention(kKernel, {.queries = 256, .keys = 4 * kStepKeys});
  if (!simulated()) return;
  require_at_least("exponentials_overlapping_mma", counter("exponentials"),
                   "Before the issuer waits for one tile's weights, it should have started a product for the other.");
}
