#include <kernel.cuh>

#include "harness/umma_attention_kernel.cuh"
#include "tw/collective/attention_issuer.cuh"
#include "tw/collective/output_corrector.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

using T = half_t;
constexpr int kHead = 64, kQueries = 128, kSteps = 10, kKeys = kSteps * kStepKeys;
constexpr auto kKernel =
    plain_umma_attention<UmmaAttentionConfig<T, kHead, 1>, RowSoftmax<>, OutputCorrector, AttentionIssuer>();

constexpr int kWeightBytes = kQueries * kKeys * sizeof(T);
constexpr int kRescaleBytes = kQueries * kHead * sizeof(float);

// Sets feature 0 of each row.
template <class Value>
void set_first_feature(const T* rows, int count, Value value) {
  std::vector<T> column(count);
  for (int i = 0; i < count; ++i) column[i] = value(i);
  require_cuda(cudaMemcpy2D(const_cast<T*>(rows), kHead * sizeof(T), column.data(), sizeof(T), sizeof(T), count,
                            cudaMemcpyHostToDevice),
               "copy to the device");
}

// Nearly equal scores within a step, whose weights grow by 2^rise from one step to the next.
void check_rising(float rise) {
  constexpr float kScale = 1.0f / 256, kQuery = 64;
  const AttentionFixture fixture({.queries = kQueries, .keys = kKeys, .scale = kScale, .packed = true}, Element::kF16,
                                 kHead);
  const AttentionProblem<T> problem = fixture.problem<T>();
  set_first_feature(problem.q.data, kQueries, [](int) { return kQuery; });
  set_first_feature(problem.k.data, kKeys, [=](int key) {
    const int step = key / kStepKeys;
    return step * rise / (kLog2E * kScale * kQuery);
  });
  check_fixture(kKernel, fixture);
}

__global__ void follow_masked(float* factors) {
  RowSoftmax<> softmax(1);
  for (int step = 0; step < 2; ++step) {
    RowScores scores;
    fill(scores, -INFINITY);
    factors[step] = softmax.follow(scores);
  }
}

}  // namespace

TEST_CASE("is right when the scores leap") { check_attention(kKernel, {.queries = kQueries, .keys = 512, .scale = 4}); }

TEST_CASE("gives no NaN while every key is masked") {
  const DeviceVector<float> factors(2);
  follow_masked<<<1, kWarpSize>>>(factors.data());
  for (const float factor : factors.to_host()) {
    const bool finite = std::isfinite(factor);
    REQUIRE_MESSAGE(finite, "The factor is ", factor, " when the reference and the greatest score are both -inf.");
  }
}

TEST_CASE("keeps the weights in range when the scores creep up") {
  check_rising(3);
  require_at_most("tmem_store_bytes", kWeightBytes + kSteps / 3 * kRescaleBytes,
                  "The weights grow 8 times a step, so a slack of 2^8 needs a rescale only in every third.");
}

TEST_CASE("never rescales on ordinary scores") {
  check_attention(kKernel, {.queries = kQueries, .keys = 512});
  require_at_most("tmem_store_bytes", kQueries * 512 * sizeof(T), "Return exactly 1 when the reference stays.");
}
