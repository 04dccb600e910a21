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
  // @solution part
  //| // TODO: this is right, but leaves all the work to part 0.
  //| if (split > 0 || keys == 0) return {-tile_keys, 0};
  //| return {keys - ceil_div(keys, tile_keys) * tile_keys, keys};
  const unsigned tiles = ceil_div(keys, tile_keys);
  const int first = tiles * (splits - split) / splits;  // Both count tiles from the end.
  const int end = tiles * (splits - split - 1) / splits;
  if (first == end) return {-tile_keys, 0};
  return {keys - first * tile_keys, keys - end * tile_keys};
  // @end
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
  // @solution merge
  //| return parts[0];  // TODO: the other parts count too.
  float greatest = -INFINITY;
  TW_UNROLL
  for (const PartialRow& part : parts) greatest = fmaxf(greatest, part.log_sum_exp);
  if (greatest == -INFINITY) greatest = 0;  // Not yet proof of an empty row: fmaxf passes over a NaN.
  float4 sum = {};
  float total = 0;
  TW_UNROLL
  for (const auto& [output, log_sum_exp] : parts) {
    const float weight = fast_exp2((log_sum_exp - greatest) * kLog2E);
    sum = {sum.x + weight * output.x, sum.y + weight * output.y, sum.z + weight * output.z, sum.w + weight * output.w};
    total += weight;
  }
  if (total == 0) return {};
  const float share = __fdividef(1, total);
  return {{sum.x * share, sum.y * share, sum.z * share, sum.w * share}, greatest + __logf(total)};
  // @end
}
#endif

}  // namespace tw
