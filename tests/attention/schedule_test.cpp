// How the Hopper kernel's work is dealt out, at sizes that are too large to simulate too.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "tw/collective/attention_schedule.hpp"

using namespace tw;

namespace {

constexpr int kRows = 128, kKeys = 128, kBlocks = 132;
using Problem = AttentionProblem<std::uint16_t>;
using Schedule = AttentionSchedule<kRows, kKeys>;

Problem problem_of(int batch, int heads, int kv_heads, int queries, int keys, bool causal) {
  Problem p{batch, heads, kv_heads, queries, keys, 128};
  p.causal = causal;
  return p;
}

// Requires that each row is in one tile of each part, and that its parts together hold the keys that it sees.
void require_covered(const Problem& p, int splits, int blocks) {
  Schedule schedule;
  REQUIRE(schedule.cover(p, splits, blocks).ok());
  std::map<std::tuple<int, int, int>, std::map<int, AttentionWork>> tiles;
  for (int block = 0; block < schedule.blocks(); ++block) {
    schedule.for_each_work(p, block, [&](const AttentionWork& work) {
      REQUIRE(tiles[{work.sequence, work.head, work.query}].emplace(work.split, work).second);
    });
  }
  std::vector<int> visits(p.row_number(p.batch, 0, 0));
  for (const auto& [corner, parts] : tiles) {
    const auto [sequence, head, query] = corner;
    REQUIRE(std::ssize(parts) == splits);
    REQUIRE(p.kv_head_of(head) == p.kv_head_of(head + schedule.packing.heads - 1));
    int covered = 0;
    for (const auto& [split, work] : parts) {
      if (work.end_key == 0) continue;
      REQUIRE(std::max(0, work.first_key) == covered);
      covered = work.end_key;
    }
    const AttentionMask mask{p.queries_of(sequence), p.keys_of(sequence), p.causal};
    REQUIRE(covered == mask.visible_keys(query + schedule.packing.queries - 1));
    for (int row = 0; row < schedule.packing.rows(); ++row) {
      const int mine = query + schedule.packing.query_of(row);
      if (mine >= 0) ++visits.at(p.row_number(sequence, head + schedule.packing.head_of(row), mine));
    }
  }
  for (int line = 0; line < p.batch * p.heads; ++line) {
    const auto first = visits.begin() + p.row_number(0, line, 0), last = first + p.queries_of(line / p.heads);
    REQUIRE(std::count(first, last, 1) == last - first);
    REQUIRE(std::accumulate(last, first + p.queries, 0) == 0);
  }
}

}  // namespace

TEST_CASE("the schedule gives each row its visible keys once") {
  for (const int blocks : {1, 7, kBlocks}) {
    for (const int splits : {1, 5}) {
      for (const bool causal : {false, true}) {
        INFO(blocks, " blocks, ", splits, " splits, causal: ", causal);
        require_covered(problem_of(3, 10, 10, 1000, 9001, causal), splits, blocks);
        require_covered(problem_of(2, 12, 2, 40, 300, causal), splits, blocks);
        require_covered(problem_of(1, 1, 1, 500, 3, causal), splits, blocks);

        Problem ragged = problem_of(4, 6, 3, 300, 700, causal);
        const int query_lengths[] = {300, 0, 129, 1}, key_lengths[] = {0, 700, 257, 1};
        ragged.query_lengths = query_lengths;
        ragged.key_lengths = key_lengths;
        require_covered(ragged, splits, blocks);
      }
    }
  }
}

TEST_CASE("the schedule holds for the longest keys, and for tensors past 2^31 elements") {
  require_covered(problem_of(1, 1, 1, 1, 1 << 30, true), kMostSplits, kBlocks);
  require_covered(problem_of(70000, 2, 2, 1, 130, false), 1, kBlocks);
  const Problem large = problem_of(70000, 32, 8, 1000, 1000, false);
  CHECK(large.row_number(69999, 31, 999) == 2239999999);
  CHECK(SplitResults::bytes(large, 2) == std::size_t{2240000000} * 2 * 129 * sizeof(float));
}

TEST_CASE("under a causal mask no block gets much more than its share") {
  for (const int length : {1024, 4096, 16384}) {
    const Problem p = problem_of(16384 / length, 16, 16, length, length, true);
    Schedule schedule;
    REQUIRE(schedule.cover(p, 1, kBlocks).ok());
    std::vector<int> keys(kBlocks);
    for (int block = 0; block < kBlocks; ++block)
      schedule.for_each_work(p, block,
                             [&](const AttentionWork& work) { keys[block] += work.end_key - work.first_key; });
    CHECK(std::ranges::max(keys) <= 1.1 * std::accumulate(keys.begin(), keys.end(), 0.0) / kBlocks);
  }
}

TEST_CASE("one query on a long cache fills most of the card") {
  const Problem p = problem_of(1, 32, 8, 1, 8192, false);
  Schedule schedule;
  REQUIRE(schedule.cover(p, Schedule::best_splits(p, kBlocks), kBlocks).ok());
  CHECK(schedule.blocks() >= 0.9 * kBlocks);
}

TEST_CASE("the schedule refuses what it cannot number") {
  const auto refusal = [](const Problem& p, int splits) {
    return std::string(Schedule().cover(p, splits, kBlocks).message());
  };
  CHECK(refusal(problem_of(1, 1, 1, 1, 1, false), kMostSplits + 1).starts_with("keys can be split into 1 to"));
  CHECK(refusal(problem_of(1 << 30, 2, 2, 1, 1, false), 1).ends_with("more than 2^30"));
}
