/// @file
/// How attention is cut into pieces for persistent blocks that load by TMA, and which block takes which.
///
/// Tiles are counted back from the end of a sequence, so the ragged one starts at a negative row, which TMA fills with
/// zeros. Nothing past a sequence's length is ever loaded: a cache may hold NaN there, and 0 times NaN is NaN.
#pragma once

#include <algorithm>
#include <cmath>

#include "tw/collective/attention_mask.hpp"
#include "tw/collective/head_packing.hpp"
#include "tw/collective/split_keys.hpp"
#include "tw/collective/split_plan.hpp"

namespace tw {

/// A tile of queries, and the keys that are to stream past it.
struct AttentionWork {
  int sequence = 0;    ///< In the batch.
  int head = 0;        ///< The first of the heads of Q that share the tile.
  int query = 0;       ///< The tile's first query. It may be negative.
  int first_key = 0;   ///< The first key of the first tile of keys. It may be negative.
  int end_key = 0;     ///< Whole tiles further on. It equals `first_key` if there is nothing to do.
  int split = 0;       ///< Which part of the keys these are.
  AttentionMask mask;  ///< The sequence's.

  /// Whether there is anything to do. If so, there is at least one tile of keys, though all of them may be hidden.
  [[nodiscard]] TW_HD constexpr bool exists() const { return first_key != end_key; }
};

/// Deals out tiles of `kRows` rows, which meet `kKeys` keys at a time.
///
/// Under a causal mask the tiles of a head differ in length. So heads are taken in sections whose keys and values fit
/// in L2, and the tiles of a section are sorted by length, up in one section and down in the next, and dealt to the
/// blocks back and forth. That evens out the loads with no queue, and so with no counter to reset.
template <int kRows, int kKeys>
class AttentionSchedule {
 public:
  HeadPacking packing;  ///< What the rows of a tile are.

  /// Into how many parts the keys of the valid, non-empty problem `p` are best split, for `blocks` blocks.
  template <class T>
  static int best_splits(const AttentionProblem<T>& p, int blocks) {
    const HeadPacking packing = HeadPacking::best(p.heads / p.kv_heads, p.queries, kRows);
    const double tiles = 1.0 * p.batch * static_cast<double>(packing.tiles(p.heads, p.queries));
    return tw::best_splits(tiles, ceil_div(p.keys, kKeys), 1.0 * packing.rows() / kRows, blocks);
  }

  /// Covers the valid, non-empty problem `p`, with its keys in `splits` parts, for at most `blocks` blocks.
  template <class T>
  Status cover(const AttentionProblem<T>& p, int splits, int blocks) {
    if (splits < 1 || splits > kMostSplits)
      return Status::failure("keys can be split into 1 to %d parts, not %d", kMostSplits, splits);
    packing = HeadPacking::best(p.heads / p.kv_heads, p.queries, kRows);
    splits_ = splits;
    tiles_ = ceil_div(p.queries, packing.queries);
    packs_ = p.heads / packing.heads;
    if (const double all = 1.0 * p.batch * packs_ * tiles_ * splits; all > 1 << 30)
      return Status::failure("batch, heads and queries make %.0f tiles, which is more than 2^30", all);
    lines_ = p.batch * packs_ * splits;
    blocks_ = std::min(blocks, count());

    // A section is an even number of rounds long, so that each way back makes up for a way there.
    const double line_bytes = std::max(1.0, 2.0 * sizeof(T) * p.batch * p.kv_heads * p.keys * p.head_size / lines_);
    const double rounds = 2 * std::max(1.0, std::round(kCacheBytes / line_bytes * tiles_ / (2 * blocks_)));
    const double lines = std::clamp(std::round(rounds * blocks_ / tiles_), 1.0, 1.0 * lines_);
    section_ = p.causal ? static_cast<unsigned>(lines) : 1;
    sections_ = ceil_div(lines_, section_);
    return {};
  }

  /// The blocks to launch.
  [[nodiscard]] constexpr int blocks() const { return blocks_; }

  /// The first work of block number `block`. It may not exist, if `p` has query lengths.
  template <class T>
  [[nodiscard]] TW_HD AttentionWork first_work(const AttentionProblem<T>& p, int block) const {
    return work_at(p, block);
  }

  /// Calls `body(work)` for each AttentionWork of block number `block`, in order.
  template <class T, class Body>
  TW_HD void for_each_work(const AttentionProblem<T>& p, int block, Body body) const {
    TW_NO_UNROLL
    for (int round = 0, place = block; round + place < count(); round += blocks_, place = blocks_ - 1 - place) {
      if (const AttentionWork work = work_at(p, round + place); work.exists()) body(work);
    }
  }

 private:
  static constexpr double kCacheBytes = 32 << 20;

  [[nodiscard]] TW_HD constexpr int count() const { return lines_ * tiles_; }

  template <class T>
  [[nodiscard]] TW_HD AttentionWork work_at(const AttentionProblem<T>& p, unsigned index) const {
    const unsigned section = index / (section_ * tiles_);
    const unsigned first_line = section * section_;
    const unsigned width = lines_ - first_line < section_ ? lines_ - first_line : section_;
    const unsigned place = index - first_line * tiles_;
    const unsigned line = first_line + place % width;
    const int from_end = (sections_ - section) % 2 == 1 ? place / width : tiles_ - 1 - place / width;

    AttentionWork work;
    work.split = line % splits_;
    work.head = line / splits_ % packs_ * packing.heads;
    work.sequence = line / splits_ / packs_;
    work.mask = {p.queries_of(work.sequence), p.keys_of(work.sequence), p.causal};
    const int end_query = work.mask.queries - from_end * packing.queries;
    work.query = end_query - packing.queries;
    if (end_query <= 0) return work;

    const KeyRange keys = part_of_keys(work.mask.visible_keys(end_query - 1), kKeys, work.split, splits_);
    work.first_key = keys.first;
    work.end_key = keys.end;
    return work;
  }

  int blocks_ = 0;
  int splits_ = 1;
  int tiles_ = 0;          // In one line: a pack of heads of one sequence, with one part of the keys.
  int packs_ = 0;          // In one sequence.
  unsigned lines_ = 0;     // In all.
  unsigned section_ = 0;   // Lines in a section; the last may have fewer.
  unsigned sections_ = 0;  // The last goes from its longest tiles to its shortest.
};

}  // namespace tw
