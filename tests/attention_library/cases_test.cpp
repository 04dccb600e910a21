// Inputs of the kinds on which attention kernels have been known to fail, for each family, with whole and split keys.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>

#include "calling.hpp"

using namespace tw;
using namespace tw::test;
using harness::DeviceVector;

namespace {

constexpr int kHead = 64;

template <class Body>
void in_every_way(Body body) {
  for (const AttentionFamily family : families()) {
    for (const int splits : {1, 3}) {
      INFO("family ", static_cast<int>(family), ", ", splits, " splits");
      body(family, splits);
    }
  }
  if (on_blackwell()) body(AttentionFamily::kSm100, 1);
}

void check_in_every_way(const harness::AttentionCase& sizes) {
  harness::AttentionCase many_rows = sizes;  // Hopper has one kernel for up to 64 rows of a group, and one for more.
  many_rows.heads = 64 / sizes.queries + 1;
  many_rows.kv_heads = 1;
  in_every_way([&](AttentionFamily family, int splits) {
    check(Trial(sizes, family, splits));
    if (family == AttentionFamily::kSm90 && many_rows.heads > 1) check(Trial(many_rows, family, splits));
  });
}

using Rows = std::vector<float>;  // Each of kHead numbers, which fp16 holds exactly.

Rows varied_rows(int rows, int seed) {
  Rows values(rows * kHead);
  for (int i = 0; i < std::ssize(values); ++i) values[i] = static_cast<float>((i * i + seed * i) % 61 - 30) / 32;
  return values;
}

Rows row_of(const Rows& rows, int row) { return {rows.begin() + row * kHead, rows.begin() + (row + 1) * kHead}; }

struct Outputs {
  Rows o;
  std::vector<float> log_sum_exp;
};

// One head, with the other `options` as given.
Outputs attend(const Rows& q, const Rows& k, const Rows& v, AttentionArguments options) {
  const auto upload = [](const Rows& rows) { return DeviceVector<__half>({rows.begin(), rows.end()}); };
  const DeviceVector<__half> inputs[] = {upload(q), upload(k), upload(v)};
  const DeviceVector<__half> o(q.size());
  const DeviceVector<float> log_sum_exp(q.size() / kHead);
  options.type = DataType::kF16;
  options.queries = std::ssize(q) / kHead;
  options.keys = std::ssize(k) / kHead;
  options.head_size = kHead;
  options.q = {inputs[0].data(), 0, 0, kHead};
  options.k = {inputs[1].data(), 0, 0, kHead};
  options.v = {inputs[2].data(), 0, 0, kHead};
  options.o = {o.data(), 0, 0, kHead};
  options.log_sum_exp = log_sum_exp.data();
  run(options);
  const std::vector<__half> result = o.to_host();
  return {{result.begin(), result.end()}, log_sum_exp.to_host()};
}

}  // namespace

TEST_SUITE("cases") {
  TEST_CASE("with 4 queries and 2 keys, a causal mask leaves rows 0 and 1 zero, and row 2 sees key 0") {
    in_every_way([](AttentionFamily family, int splits) {
      const Rows v = varied_rows(2, 3);
      const auto [o, log_sum_exp] =
          attend(varied_rows(4, 1), varied_rows(2, 2), v, {.causal = true, .family = family, .key_splits = splits});
      for (const int row : {0, 1}) {
        CHECK((row_of(o, row) == Rows(kHead, 0)));
        CHECK(log_sum_exp[row] == -INFINITY);
      }
      CHECK((row_of(o, 2) == row_of(v, 0)));
    });
    check_in_every_way({.queries = 4, .keys = 2, .causal = true});
  }

  TEST_CASE("a maximum that rises in the last tile is followed, below zero, across it and above it") {
    constexpr int kKeys = 600;
    for (const float low : {-300.0f, -50.0f, 0.0f, 200.0f}) {
      in_every_way([&](AttentionFamily family, int splits) {
        Rows q(kHead), k(kKeys * kHead);
        q[0] = 1;
        for (int key = 0; key < kKeys; ++key) k[key * kHead] = key == kKeys - 1 ? low + 100 : low;
        const Rows v = varied_rows(kKeys, 3);
        CHECK((attend(q, k, v, {.scale = 1, .family = family, .key_splits = splits}).o == row_of(v, kKeys - 1)));
      });
    }
  }

  TEST_CASE("a lone key with a score of -60000 gives its value") {
    in_every_way([](AttentionFamily family, int splits) {
      Rows q(kHead), k(kHead);
      q[0] = 30;
      k[0] = -2000;
      const Rows v = varied_rows(1, 3);
      const auto [o, log_sum_exp] = attend(q, k, v, {.scale = 1, .family = family, .key_splits = splits});
      CHECK((o == v));
      CHECK(log_sum_exp[0] == doctest::Approx(-60000));
    });
  }

  TEST_CASE("a cache of 128 with 32 in use and the rest NaN gives the same output as a clean one") {
    in_every_way([](AttentionFamily family, int splits) {
      const DeviceVector<int> length(std::vector{32});
      const AttentionArguments options{.key_lengths = length.data(), .family = family, .key_splits = splits};
      Rows k = varied_rows(128, 2), v = varied_rows(128, 3);
      const Outputs clean = attend(varied_rows(3, 1), k, v, options);
      for (Rows* cache : {&k, &v}) std::fill(cache->begin() + 32 * kHead, cache->end(), NAN);
      const Outputs dirty = attend(varied_rows(3, 1), k, v, options);
      CHECK((dirty.o == clean.o));
      CHECK((dirty.log_sum_exp == clean.log_sum_exp));
    });
    check_in_every_way({.queries = 3, .keys = 128, .key_lengths = {32}});
  }

  TEST_CASE("a NaN in a key that is in use shows in the output") {
    in_every_way([](AttentionFamily family, int splits) {
      for (const int key : {1, 15}) {  // SM100 takes their exponentials in different ways.
        Rows k = varied_rows(16, 2);
        k[key * kHead] = NAN;
        const Outputs outputs =
            attend(varied_rows(1, 1), k, varied_rows(16, 3), {.family = family, .key_splits = splits});
        CHECK(std::isnan(outputs.o[0]));
      }
    });
  }

  TEST_CASE("rows that see no key are zeros") {
    check_in_every_way({.queries = 5, .keys = 0});
    check_in_every_way({.batch = 2, .queries = 2, .keys = 9, .key_lengths = {0, 9}});
    check_in_every_way({.queries = 200, .keys = 3, .causal = true});
  }

  TEST_CASE("lengths outside the tensors are clamped") {
    check_in_every_way(
        {.batch = 3, .queries = 5, .keys = 9, .query_lengths = {999, -1, 5}, .key_lengths = {999, 9, -7}});
  }

  TEST_CASE("large scores stay finite and right") {
    for (const float scale : {4.0f, 300.0f, 1e12f}) check_in_every_way({.queries = 9, .keys = 300, .scale = scale});
  }

  TEST_CASE("decoding takes grouped heads, a causal mask, and sequences that have ended") {
    harness::AttentionCase sizes{
        .batch = 2, .heads = 6, .kv_heads = 2, .queries = 1, .keys = 140, .causal = true, .key_lengths = {140, 7}};
    check_in_every_way(sizes);
    sizes.query_lengths = {0, 1};
    check_in_every_way(sizes);
  }

  TEST_CASE("a second call with as many queries, but new pointers and keys, remembers nothing") {
    for (const AttentionFamily family : families()) {
      const Trial first({.queries = 9, .keys = 130}, family), second({.queries = 9, .keys = 60}, family);
      check(first);
      check(second);
    }
  }

  TEST_CASE("every type and head size has its kernels") {
    const int length = harness::simulated() ? 70 : 1500;
    for (const DataType type : {DataType::kF16, DataType::kBf16}) {
      for (const int head_size : {64, 128, 256}) {
        in_every_way([&](AttentionFamily family, int splits) {
          if (family == AttentionFamily::kSm100 && head_size == 256) return;
          check(Trial({.queries = length, .keys = length + 75, .causal = true}, family, splits, head_size, type));
          if (splits > 1) check(Trial({.queries = 2, .keys = 3 * length}, family, splits, head_size, type));
        });
      }
    }
  }

  TEST_CASE("tensors past 2^31 elements, and more sequences than a grid has rows" *
            doctest::skip(harness::simulated())) {
    const harness::AttentionCase sizes{.batch = 70000, .heads = 2, .queries = 1, .keys = 130};
    for (const AttentionFamily family : families()) check(Trial(sizes, family, 0, 128, DataType::kBf16));
    check(Trial(sizes, AttentionFamily::kSm80, 2, 128, DataType::kBf16));
  }
}
