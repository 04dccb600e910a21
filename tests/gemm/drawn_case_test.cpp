#include "harness/drawn_case.hpp"

#include <doctest/doctest.h>

#include <set>

using namespace tw::harness;

TEST_CASE("a drawn problem is new, no larger than the largest, and in whole tiles if those listed are") {
  const GemmCase listed[] = {{64, 8, 32}, {256, 8, 320, 0.5F}, {0, 8, 96}};
  std::set<std::pair<int, int>> seen;
  for (std::uint64_t seed = 1; seed < 400; ++seed) {
    const std::optional<GemmCase> drawn = drawn_case(listed, seed);
    if (!drawn) continue;
    CHECK((drawn->m % 64 == 0 && drawn->k % 32 == 0 && drawn->n == 8 && drawn->alpha == 0.5F));
    seen.emplace(drawn->m, drawn->k);
  }
  CHECK(seen.size() == 4 * 10 - 2);
  CHECK((*seen.begin() == std::pair(64, 64) && *seen.rbegin() == std::pair(256, 288)));
  CHECK_FALSE(drawn_case(listed, 0));
  CHECK_FALSE(drawn_case({listed, 1}, 5));
}
