#include <kernel.cuh>

#include "harness/attention_check.hpp"
#include "harness/ptxas_notes.hpp"

using namespace tw;
using namespace tw::harness;

namespace {

// Your kernel is checked with one small configuration, which compiles sooner. tests/attention_library has them all.
#ifdef TW_FINISHED_KERNEL
using Narrow = ch16::Config<half_t, 64>;
using Wide = ch16::Config<bfloat16_t, 128>;
#else
using Narrow = ch16::Config<half_t, 64, 2, 64>;
using Wide = Narrow;
#endif

template <class Cfg, int kSplits>
Status attend(const typename Cfg::Problem& problem, cudaStream_t stream) {
  const DeviceVector<char> workspace(SplitResults::bytes(problem, kSplits));
  TW_TRY(ch16::attention_with<Cfg>(problem, stream, SplitResults::in(workspace.data(), problem, kSplits)));
  return cuda_status(cudaStreamSynchronize(stream), "run the kernel");
}

template <class Cfg, int kSplits = 1>
void check(const AttentionCase& sizes) {
  check_attention<typename Cfg::Problem::Element>({attend<Cfg, kSplits>, Cfg::kHead}, sizes);
}

void check_both(const AttentionCase& sizes) {
  check<Narrow>(sizes);
  if (!std::is_same_v<Narrow, Wide>) check<Wide>(sizes);
}

int resident_blocks() {
  int blocks = 0;
  require_ok(resident_clusters(ch16::attention_kernel<Wide>, ch16::kShape<Wide>, blocks));
  return blocks;
}

constexpr int kScoresInTile = Wide::kBM * Wide::kBN;

}  // namespace

TEST_CASE("attends to one tile of keys") { check_both({.queries = 64, .keys = 64}); }

TEST_CASE("takes the exponentials while a wgmma is pending") {
  constexpr int kTiles = 2 * Wide::kStages + 1;
  check<Wide>({.queries = 20, .keys = kTiles * Wide::kBN});
  require_at_least("exponentials_under_own_mma", (kTiles - 1) * kScoresInTile,
                   "As in exercise 16.3, weigh() should run while the product with the last tile of V does.");
  require_asynchronous_products();
}

TEST_CASE("rescales the output when a maximum rises") {
  check_both({.queries = 20, .keys = 400, .scale = 4});
  check<Wide>({.queries = 20, .keys = 200, .scale = 1e12f});
}

TEST_CASE("carries the pipeline on from one tile of queries to the next") {
  const int blocks = resident_blocks();
  const int sequences = 2 * blocks + 3;  // Some blocks take three, which goes round the ring of Q.
  check<Wide>({.batch = sequences, .queries = 2, .keys = 9});
  require_at_least(
      "exponentials_under_own_mma", std::int64_t{sequences - blocks} * kScoresInTile,
      "Only a block's very first softmax has no product to run under. Start the scores of the next queries "
      "before you multiply the last weights of these.");
}

TEST_CASE("takes tiles of queries that see unequal numbers of keys") {
  // Only the last eight sequences have queries. The second round of blocks goes backwards, so four blocks get two each.
  const int batch = resident_blocks() + 4;
  std::vector<int> queries(batch), keys(batch);
  for (int i = 0; i < 8; ++i) {
    queries[batch - 1 - i] = 3;
    keys[batch - 1 - i] = 20 + 40 * i;
  }
  check<Narrow>({.batch = batch, .queries = 3, .keys = 300, .scale = 2, .query_lengths = queries, .key_lengths = keys});
}

TEST_CASE("takes any number of queries and keys") {
  check<Narrow>({.queries = 201, .keys = 77, .log_sum_exp = false});
  check<Narrow>({.queries = 5, .keys = 0});
  check<Narrow>({.queries = 0, .keys = 5});
}

TEST_CASE("aligns a causal mask at the bottom right") {
  check_both({.queries = 200, .keys = 260, .causal = true});
  check<Narrow>({.queries = 4, .keys = 2, .causal = true});
}

TEST_CASE("loads K and V once for a group of heads") {
  check<Wide>({.heads = 6, .kv_heads = 2, .queries = 9, .keys = Wide::kBN, .causal = true});
  require_at_most("async_copy_bytes", 2 * (Wide::kBM + 2 * Wide::kBN) * Wide::kHead * 2,
                  "Each group of three heads should share one tile.");
}

TEST_CASE("splits the keys, and reads nothing past a sequence's length") {
  check<Wide, 3>({.batch = 3, .heads = 2, .kv_heads = 1, .queries = 1, .keys = 400, .key_lengths = {390, 32, 0}});
}

TEST_CASE("waits for the kernel before it") {
  // The second call reads what the first one writes. Only its output is judged.
  const auto twice = [](const Narrow::Problem& problem, cudaStream_t stream) {
    Narrow::Problem first = problem;
    const auto& [v, batch_stride, head_stride, row_stride] = problem.v;
    first.o = {const_cast<half_t*>(v), batch_stride, head_stride, row_stride};
    first.v = problem.k;
    TW_TRY(ch16::attention_with<Narrow>(first, stream));
    return ch16::attention_with<Narrow>(problem, stream);
  };
  check_attention<half_t>({twice, Narrow::kHead}, {.queries = 9, .keys = 9});
}

TEST_CASE("is right at large sizes") {
  if (simulated()) return;
  check<Wide>({.batch = 2, .heads = 16, .kv_heads = 4, .queries = 4096, .keys = 4096, .causal = true});
  check<Narrow>({.batch = 3, .heads = 50, .queries = 1001, .keys = 3003, .scale = 1, .key_lengths = {3003, 1, 1500}});
  check<Wide, 16>({.batch = 5, .heads = 32, .kv_heads = 8, .queries = 1, .keys = 8191});
}
