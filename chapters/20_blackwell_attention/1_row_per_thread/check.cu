#include <kernel.cuh>
#include <numeric>
#include <random>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/seed.hpp"
#include "harness/tmem_block.cuh"
#include "tw/arch/launch.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

using T = half_t;
constexpr int kQueries = 128, kHead = 64, kSteps = 5, kAllKeys = kSteps * ch20::kKeys;

struct Shared {
  SharedArray<T, SmemLayout<T, Major::K, kQueries, kHead, 1>> q;
  SharedArray<T, SmemLayout<T, Major::K, ch20::kKeys, kHead, kSteps>> k;
  TmemBlock<ch20::kKeys> block;
};

struct Params {
  const T *q, *k;
  float scale;
  float* out;
};

__global__ void __launch_bounds__(kQueries) scores_kernel(Params p) {
  auto& shared = shared_storage<Shared>();
  fill_tiles(p.q, shared.q.tensor());
  fill_tiles(p.k, shared.k.tensor());
  shared.block.open();
  p.out[thread_index()] = ch20::log_sum_exp(shared.q.tensor()(_, _, 0), shared.k.tensor(), p.scale,
                                            shared.block.address, shared.block.barriers[0]);
  shared.block.close();
}

void check_rows(float scale) {
  std::mt19937 random(class_seed() + 20);
  const auto draw = [&](int rows) {
    std::vector<T> values(rows * kHead);
    for (T& value : values) value = static_cast<float>(random() % 9) - 4;
    return values;
  };
  const std::vector<T> queries = draw(kQueries), keys = draw(kAllKeys);
  const DeviceVector<T> q(queries), k(keys);
  const DeviceVector<float> out(kQueries);
  require_ok(launch(scores_kernel, {.grid = 1, .threads = kQueries, .shared_bytes = sizeof(Shared)},
                    {q.data(), k.data(), scale, out.data()}));
  const std::vector<float> actual = out.to_host();
  const std::vector<float> wide_keys(keys.begin(), keys.end());
  for (int query = 0; query < kQueries; ++query) {
    const std::vector<float> mine(&queries[query * kHead], &queries[query * kHead] + kHead);
    double sum = 0;
    for (int key = 0; key < kAllKeys; ++key)
      sum += std::exp(1.0 * scale * std::inner_product(mine.begin(), mine.end(), &wide_keys[key * kHead], 0.0));
    const bool right = std::abs(actual[query] - std::log(sum)) < 1e-4 * std::log(sum);
    REQUIRE_MESSAGE(right, "The log-sum-exp of query ", query, " is ", actual[query], ", and should be ", std::log(sum),
                    ".");
  }
}

}  // namespace

TEST_CASE("finds each query's log-sum-exp over 640 keys") { check_rows(0.02f); }

TEST_CASE("stays finite on large scores") { check_rows(1); }

TEST_CASE("keeps each row in one thread") {
  check_rows(0.02f);
  if (!simulated()) return;
  const bool alone = instruction_count("shfl.sync") == instruction_count("shfl.sync.idx");  // That is warp_index().
  REQUIRE_MESSAGE(alone, "Lanes exchanged values by shuffles. A thread has its whole row, and needs no other's.");
  require_at_most("tmem_load_bytes", kQueries * kAllKeys * sizeof(float),
                  "Read each score once: a row of 128 fits in a thread's registers.");
}
