#include <kernel.cuh>

#include <algorithm>

#include "harness/attention_block.cuh"
#include "tw/collective/split_plan.hpp"
#include "tw/collective/wgmma_attention.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

constexpr int kKeys = AttentionBlock::kKeys, kHead = AttentionBlock::kHead;

// The tiles of each part, once it is certain that together they hold every key once.
std::vector<int> tiles_of_parts(int keys, int splits) {
  const std::string call = "Of " + std::to_string(keys) + " keys in " + std::to_string(splits) + " parts, ";
  std::vector<int> tiles(splits), visits(ceil_div(keys, kKeys));
  for (int split = 0; split < splits; ++split) {
    const auto [first, end] = part_of_keys(keys, kKeys, split, splits);
    if (first == -kKeys && end == 0) continue;
    const bool whole =
        first > -kKeys && first < end && end <= keys && (keys - end) % kKeys == 0 && (end - first) % kKeys == 0;
    REQUIRE_MESSAGE(whole, call, "part ", split, " goes from ", first, " to ", end,
                    ". It must be one or more tiles of ", kKeys,
                    ", counted back from the end. A part with no key goes from ", -kKeys, " to 0.");
    tiles[split] = (end - first) / kKeys;
    for (int tile = 0; tile < tiles[split]; ++tile) ++visits[(keys - end) / kKeys + tile];
  }
  for (int tile = 0; tile < std::ssize(visits); ++tile) {
    const bool once = visits[tile] == 1;
    REQUIRE_MESSAGE(once, call, "key ", keys - 1 - tile * kKeys, " is in ", visits[tile], " parts.");
  }
  return tiles;
}

struct Merge {
  AttentionProblem<half_t> problem;
  AttentionBlock::Parts parts;
};

// A block takes a row, and a thread four of its features. The parts come two at a time, beside the result so far.
__global__ void merge_rows(Merge merging) {
  const auto& [p, parts] = merging;
  const int row = blockIdx.x, feature = 4 * thread_index();
  const auto part = [&](int split) -> PartialRow {
    if (split >= merging.parts.splits) return {};
    const int place = row * merging.parts.splits + split;
    return {*reinterpret_cast<float4*>(merging.parts.outputs + place * kHead + feature),
            merging.parts.log_sum_exps[place]};
  };
  PartialRow whole;
  for (int split = 0; split < parts.splits; split += 2) {
    const PartialRow three[] = {part(split), whole, part(split + 1)};
    whole = merge(three);
  }
  half_t* const out = p.o.row(row / p.queries / p.heads, row / p.queries % p.heads, row % p.queries) + feature;
  const float values[] = {whole.output.x, whole.output.y, whole.output.z, whole.output.w};
  for (int i = 0; i < 4; ++i) out[i] = values[i];
  if (feature == 0) p.log_sum_exp[row] = whole.log_sum_exp;
}

template <int kSplits>
Status split_attention(const AttentionProblem<half_t>& p, cudaStream_t /*stream*/) {
  const auto rows = static_cast<int>(p.row_number(p.batch, 0, 0));
  const DeviceVector<float> outputs(rows * kSplits * kHead), log_sum_exps(rows * kSplits);
  AttentionCut cut;
  cut.parts = {outputs.data(), log_sum_exps.data(), kSplits};
  cut.keys = [](int visible, int split) {
    tiles_of_parts(visible, kSplits);
    const KeyRange range = part_of_keys(visible, kKeys, split, kSplits);
    return std::pair(range.first, range.end);
  };
  TW_TRY(run_attention_blocks<OneRing>(p, cut));
  TW_TRY(launch(merge_rows, {.grid = dim3(rows), .threads = kHead / 4}, {p, cut.parts}));
  return cuda_status(cudaDeviceSynchronize(), "merge the parts");
}

template <int kSplits>
void check(const AttentionCase& sizes) {
  check_attention<half_t>({split_attention<kSplits>, kHead}, sizes);
}

}  // namespace

TEST_CASE("fills the grid with one query") {
  constexpr int kMultiprocessors = 132, kTilesOfQueries = 8;
  for (const int keys : {8192, 5000, 100000}) {
    const int splits = best_splits(kTilesOfQueries, ceil_div(keys, kKeys), 1.0 / 64, kMultiprocessors);
    const auto [fewest, most] = std::ranges::minmax(tiles_of_parts(keys, splits));
    const bool even = most - fewest <= 1;
    REQUIRE_MESSAGE(even, "Of ", keys, " keys in ", splits, " parts, one part has ", most, " tiles and another ",
                    fewest, ". Every block waits for the longest, so they should differ by at most one.");
  }
}

TEST_CASE("puts every key in one part") {
  for (const int keys : {0, 1, 127, 128, 129, 640, 1000, 1 << 20}) {
    for (const int splits : {1, 2, 3, 7, 128}) tiles_of_parts(keys, splits);
  }
}

TEST_CASE("merges the parts") {
  check<2>({.queries = 1, .keys = 256});
  check<3>({.heads = 2, .queries = 5, .keys = 600, .causal = true});
}

TEST_CASE("merges parts that are empty") {
  check<5>({.queries = 1, .keys = 130});
  check<2>({.queries = 4, .keys = 2, .causal = true});
}

TEST_CASE("merges parts whose scores are large") { check<3>({.queries = 9, .keys = 384, .scale = 30}); }

TEST_CASE("is right at large sizes") {
  if (!simulated()) check<16>({.batch = 2, .heads = 8, .queries = 3, .keys = 30001, .causal = true});
}
