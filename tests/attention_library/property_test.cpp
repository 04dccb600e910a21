// Seeded random problems, with every option drawn at once.
#include <algorithm>
#include <cmath>
#include <random>

#include "calling.hpp"

using namespace tw;
using namespace tw::test;

namespace {

struct Draw {
  explicit Draw(int seed) : random(seed) {
    const int longest = harness::simulated() ? 400 : 3000;
    sizes.batch = 1 + below(3);
    sizes.kv_heads = 1 + below(2);
    sizes.heads = sizes.kv_heads * (below(2) == 0 ? 1 : 2 + below(6));
    sizes.queries = below(3) == 0 ? 1 + below(4) : length(longest / (harness::simulated() ? sizes.heads : 1));
    sizes.keys = length(longest);
    sizes.causal = below(2) == 0;
    sizes.scale = below(2) == 0 ? 0 : std::ldexp(1.3f, below(12) - 7);
    sizes.query_lengths = lengths(sizes.queries);
    sizes.key_lengths = lengths(sizes.keys);
    sizes.log_sum_exp = below(4) != 0;
    sizes.packed = below(4) == 0;
    head_size = 64 << below(3);
    type = below(2) == 0 ? DataType::kF16 : DataType::kBf16;
    splits = below(2) == 0 ? 0 : 1 + below(harness::simulated() ? 4 : 128);
  }

  // The standard fixes this generator's sequence, but not those of the distributions.
  int below(int end) { return static_cast<int>(random() % end); }

  // Half of them are at the edge of a tile, or next to it.
  int length(int most) {
    const int any = 1 + below(most);
    return below(2) == 0 ? any : std::max(1, any / 16 * 16 + below(3) - 1);
  }

  std::vector<int> lengths(int most) {
    std::vector<int> each(below(2) == 0 ? 0 : sizes.batch);
    for (int& one : each) one = below(most + 1);
    return each;
  }

  [[nodiscard]] Trial trial(AttentionFamily family) const { return Trial(sizes, family, splits, head_size, type); }

  std::mt19937 random;
  harness::AttentionCase sizes;
  int head_size = 0;
  DataType type = DataType::kF16;
  int splits = 0;
};

}  // namespace

TEST_SUITE("properties") {
  TEST_CASE("any problem agrees with fp64") {
    for (int seed = 0; seed < (harness::simulated() ? 24 : 150); ++seed) {
      INFO("seed ", seed);
      for (const AttentionFamily family : families()) check(Draw(seed).trial(family));
    }
  }

  TEST_CASE("with as many splits, a sequence gets the same bits alone as in its batch") {
    for (int seed = 1000; seed < (harness::simulated() ? 1004 : 1040); ++seed) {
      INFO("seed ", seed);
      for (const AttentionFamily family : families()) {
        Draw draw(seed);
        draw.splits = std::max(draw.splits, 1);
        const Trial together = draw.trial(family);
        Trial alone = draw.trial(family);
        alone.arguments.batch = 1;
        run(together.arguments);
        run(alone.arguments);
        const std::vector<std::uint16_t> first = output_of(alone.arguments);
        CHECK(std::equal(first.begin(), first.end(), output_of(together.arguments).begin()));
      }
    }
  }
}
