#include <kernel.cuh>

#include "harness/attention_block.cuh"
#include "tw/collective/wgmma_attention.cuh"

using namespace tw;
using namespace tw::harness;

namespace {

constexpr int kRows = AttentionBlock::kRows;

std::string describe(int group, int queries, int tile_rows, const HeadPacking& packing) {
  using std::to_string;
  return "For a group of " + to_string(group) + " heads with " + to_string(queries) + " queries, and tiles of " +
         to_string(tile_rows) + " rows, best() gives " + to_string(packing.heads) + " heads of " +
         to_string(packing.queries) + " queries";
}

HeadPacking legal_packing(int group, int queries, int tile_rows) {
  const HeadPacking packing = HeadPacking::best(group, queries, tile_rows);
  const bool fits = packing.heads >= 1 && packing.queries >= 1 && packing.rows() <= tile_rows;
  REQUIRE_MESSAGE(fits, describe(group, queries, tile_rows, packing), ", which must be from 1 row to a whole tile.");
  const bool divides = group % packing.heads == 0;
  REQUIRE_MESSAGE(divides, describe(group, queries, tile_rows, packing),
                  ". Some tile would then have heads of two groups, which need different keys.");
  return packing;
}

Status packed_attention(const AttentionProblem<half_t>& p, cudaStream_t /*stream*/) {
  const HeadPacking packing = legal_packing(p.heads / p.kv_heads, p.queries, kRows);
  AttentionCut cut;
  cut.rows = {packing.heads, packing.queries};
  for (int row = 0; row < packing.rows(); ++row) {
    const int head = cut.rows.head_of[row] = packing.head_of(row);
    const int query = cut.rows.query_of[row] = packing.query_of(row);
    const bool inside = head >= 0 && head < packing.heads && query >= 0 && query < packing.queries;
    REQUIRE_MESSAGE(inside, "In a tile of ", packing.heads, " heads and ", packing.queries, " queries, row ", row,
                    " cannot be query ", query, " of head ", head, ".");
  }
  return run_attention_blocks<OneRing>(p, cut);
}

void check(const AttentionCase& sizes) { check_attention<half_t>({packed_attention, AttentionBlock::kHead}, sizes); }

}  // namespace

TEST_CASE("serves heads that share no keys") { check({.heads = 2, .queries = 70, .keys = 100, .causal = true}); }

TEST_CASE("loads K and V once for a whole group") {
  check({.heads = 8, .kv_heads = 2, .queries = 1, .keys = 256});
  constexpr int kTileOfQ = kRows * AttentionBlock::kHead * sizeof(half_t);
  require_at_most("async_copy_bytes", 2 * (kTileOfQ + 4 * AttentionBlock::kTileBytes),
                  "The four heads of a group have one query each, so they fit one tile and one pass over the keys.");
}

TEST_CASE("knows which head and query each row holds") {
  check({.heads = 4, .kv_heads = 1, .queries = 3, .keys = 5, .causal = true});
  check({.batch = 2, .heads = 6, .kv_heads = 2, .queries = 40, .keys = 130, .causal = true});
  if (!simulated()) check({.batch = 4, .heads = 40, .kv_heads = 8, .queries = 1001, .keys = 3003, .causal = true});
}

TEST_CASE("takes the fewest tiles") {
  for (const int tile_rows : {64, 128, 192}) {
    for (const int group : {1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 71, 96, 256}) {
      for (int queries = 1; queries <= 300; ++queries) {
        const HeadPacking packing = legal_packing(group, queries, tile_rows);
        const int tiles = group / packing.heads * ceil_div(queries, packing.queries);
        for (int heads = 1; heads <= std::min(group, tile_rows); ++heads) {
          const int others = group / heads * ceil_div(queries, tile_rows / heads);
          if (group % heads != 0 || others >= tiles) continue;
          const bool fewest = false;
          REQUIRE_MESSAGE(fewest, describe(group, queries, tile_rows, packing), ". That takes ", tiles,
                          " tiles, and with ", heads, " heads it would take ", others, ".");
        }
      }
    }
  }
}
