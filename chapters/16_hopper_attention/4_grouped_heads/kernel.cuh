/// @file
/// Grouped-query heads side by side in one tile, so that their keys and values are loaded once for all of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tw/layout/integer.hpp"

namespace tw {

/// The rows of a tile, as TMA writes a box of (feature, head, query). Rows from rows() on are unused.
struct HeadPacking {
  int heads = 1;    ///< Neighbouring heads of Q, all with the same head of K and V.
  int queries = 1;  ///< Of each of them.

  /// The packing of tiles of `tile_rows` rows that takes the fewest tiles for a group of `group` heads with `queries`
  /// queries each. Of two that take as many, it is the one with fewer heads.
  static constexpr HeadPacking best(int group, int queries, int tile_rows) {
    return {1, std::min(queries, tile_rows)};  // TODO: that gives each head tiles of its own.
  }

  /// The tiles that such a group takes.
  [[nodiscard]] constexpr std::int64_t tiles(int group, int all_queries) const {
    return std::int64_t{group / heads} * ceil_div(all_queries, queries);
  }
  /// The rows in use.
  [[nodiscard]] TW_HD constexpr int rows() const { return heads * queries; }
  /// Which of the tile's heads `row` belongs to.
  [[nodiscard]] TW_HD constexpr int head_of(int row) const {
    return 0;  // TODO: that is right only for one head.
  }
  /// Which of the tile's queries it holds.
  [[nodiscard]] TW_HD constexpr int query_of(int row) const {
    return row;  // TODO: so is this.
  }
};

}  // namespace tw
