/// @file
/// Split-KV: with too few queries to fill the card, several blocks share the keys of one tile. Each leaves an output
/// and a log-sum-exp for its part in a workspace, and merge_splits.cuh combines them.
#pragma once

#include <cmath>

#include "tw/layout/integer.hpp"

#ifdef __CUDACC__
#include "tw/arch/fast_math.cuh"
#endif

namespace tw {

/// Whole tiles of keys.
struct KeyRange {
  int first;  ///< Negative if the first tile is ragged.
  int end;    ///< Past the last key.
};

/// Part number `split` of `splits`, of `keys` keys in tiles of `tile_keys` that are counted back from the end. The
/// parts differ by at most a tile. A part with no key is the one tile before key 0, so that it still writes its result.
TW_HD constexpr KeyRange part_of_keys(int keys, int tile_keys, int split, int splits) {
  // TODO: this is right, but leaves all the work to part 0.
  if (split > 0 || keys == 0) return {-tile_keys, 0};
  return {keys - ceil_div(keys, tile_keys) * tile_keys, keys};
}

#ifdef __CUDACC__
/// Four features of one row's attention to some of the keys.
struct PartialRow {
  float4 output = {};             ///< The softmax over those keys, times their values.
  float log_sum_exp = -INFINITY;  ///< Of their scaled scores; -inf if there are none, and then `output` is 0.
};

/// The attention to the keys of all the `parts` together.
template <int kParts>
TW_DEVICE PartialRow merge(const PartialRow (&parts)[kParts]) {
  return parts[0];  // TODO: the other parts count too.
}
#endif

}  // namespace tw
