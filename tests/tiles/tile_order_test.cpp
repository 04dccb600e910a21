#include "tw/collective/tile_order.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <set>
#include <utility>

using namespace tw;

TEST_CASE("a TileOrder visits every tile once") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    TileOrder order{.band = static_cast<int>(random() % 9 + 1)};
    REQUIRE(order.cover(random() % 3000 + 1, random() % 3000 + 1, 128, 64).ok());
    std::set<std::pair<int, int>> seen;
    for (int i = 0; i < order.count(); ++i) {
      const auto [row, column] = order[i];
      REQUIRE((row >= 0 && row < order.rows && column >= 0 && column < order.columns));
      seen.emplace(row, column);
    }
    REQUIRE(std::ssize(seen) == order.count());
  }
}

TEST_CASE("a TileOrder keeps a wave compact, and refuses more tiles than it can number") {
  TileOrder order;
  REQUIRE(order.cover(8192, 8192, 256, 256).ok());
  std::set<int> rows, columns;
  for (int i = 224; i < 224 + 64; ++i) {  // Around the turn from one band into the next.
    rows.insert(get<0>(order[i]));
    columns.insert(get<1>(order[i]));
  }
  CHECK(rows.size() + columns.size() == 16 + 4);
  CHECK_FALSE(order.cover(INT32_MAX, INT32_MAX, 128, 128).ok());
}
