/// @file
/// The rest of a Hopper attention kernel, for the exercises whose answer is only a part of one. A block has one
/// consumer warpgroup and one producer thread, and the host works out what each block does.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/attention_check.hpp"
#include "harness/ptxas_notes.hpp"
#include "tw/arch/tma.cuh"
#include "tw/atom/tensor_map.cuh"
#include "tw/atom/wgmma_atoms.cuh"
#include "tw/collective/attention_mask.hpp"
#include "tw/collective/online_softmax.cuh"
#include "tw/collective/tma_pipeline.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw::harness {

/// The (row, column) of each value that a thread of warpgroup 0 has in an accumulator of `kColumns` columns.
template <int kColumns>
TW_DEVICE auto accumulator_coordinates() {
  const auto mma = TiledMma<SM90_64xNxK_SS<kColumns, half_t>>::get_slice(thread_index());
  return mma.partition_C(make_identity_tensor(Shape<_64, Int<kColumns>>{}));
}

/// One thread's view of its block. A row of 64 halves is as wide as the swizzle, so each tile is one TMA box.
class AttentionBlock {
 public:
  using Element = half_t;                                             ///< Of Q, K, V and O.
  static constexpr int kRows = 64;                                    ///< Of a tile of Q.
  static constexpr int kKeys = 128;                                   ///< Of a tile of K or V.
  static constexpr int kHead = 64;                                    ///< Features.
  static constexpr int kStages = 2;                                   ///< Of each ring.
  static constexpr int kTileBytes = kKeys * kHead * sizeof(Element);  ///< Of K or of V.

  /// What the rows of a tile of Q are.
  struct Rows {
    int heads = 1;          ///< The heads in its box.
    int queries = kRows;    ///< The queries in its box.
    int head_of[kRows]{};   ///< Each row's head, from the box's first.
    int query_of[kRows]{};  ///< Each row's query, likewise.
  };
  /// One block's work.
  struct Work {
    int sequence;   ///< In the batch.
    int head;       ///< The first of Q's box.
    int query;      ///< Likewise.
    int first_key;  ///< It may be negative.
    int tiles;      ///< Of keys; at least 1.
    int split;      ///< Which part of the keys these are.
  };
  /// Where the blocks leave their results if the keys are split, as in SplitResults.
  struct Parts {
    float* outputs = nullptr;       ///< (row, split, feature).
    float* log_sum_exps = nullptr;  ///< (row, split).
    int splits = 1;                 ///< If 1, the blocks write O.
  };
  /// The kernel's arguments.
  struct Params {
    CUtensorMap q, k, v;                ///< Each (feature, head, row, sequence).
    AttentionProblem<Element> problem;  ///< It has no lengths.
    Rows rows;                          ///< The same in every block.
    const Work* work;                   ///< One for each block.
    Parts parts;                        ///< See Parts.
  };
  /// The block's shared memory.
  struct Shared {
    SharedArray<Element, SmemLayout<Element, Major::K, kRows, kHead, 1>> q;           ///< One tile.
    SharedArray<Element, SmemLayout<Element, Major::K, kKeys, kHead, kStages>> k, v;  ///< The rings.
    PipelineBarriers<1> q_barriers;                                                   ///< Q is a ring of one.
    PipelineBarriers<kStages> k_barriers, v_barriers;                                 ///< Those of the rings.
  };

  /// Every thread of the block calls this.
  TW_DEVICE AttentionBlock(const Params& params, Shared& shared)
      : k_ring(shared.k_barriers, kConsumerWarps),
        v_ring(shared.v_barriers, kConsumerWarps),
        tiles(params.work[blockIdx.x].tiles),
        p_(params),
        shared_(shared),
        work_(params.work[blockIdx.x]),
        softmax_(params.problem.scale) {}

  TmaPipeline<kStages> k_ring, v_ring;  ///< Both count the consumer's four warps.
  const int tiles;                      ///< Of keys; at least 1.

  /// The shared tile of Q, (query, feature). It has landed before the consumer starts.
  [[nodiscard]] TW_DEVICE auto q() const { return shared_.q.tensor()(_, _, 0); }
  /// A stage of K, (key, feature).
  [[nodiscard]] TW_DEVICE auto k(int stage) const { return shared_.k.tensor()(_, _, stage); }
  /// A stage of V, (key, feature).
  [[nodiscard]] TW_DEVICE auto v(int stage) const { return shared_.v.tensor()(_, _, stage); }

  /// Producer: starts loading tile number `tile` of K into `stage`, which credits `full` with kTileBytes.
  TW_DEVICE void load_k(int tile, int stage, Mbarrier& full) const { load(p_.k, tile, k(stage), full); }
  /// The same for V.
  TW_DEVICE void load_v(int tile, int stage, Mbarrier& full) const { load(p_.v, tile, v(stage), full); }

  /// An accumulator for the scores of one tile, not initialised.
  [[nodiscard]] static TW_DEVICE auto make_scores() {
    return make_fragment_like<float>(accumulator_coordinates<kKeys>());
  }

  /// Masks the scores of tile number `tile` and turns them into weights. Returns each row's factor for the sums so far.
  template <AnyTensor Scores>
  TW_DEVICE auto weigh(Scores& tSrS, int tile) {
    const Tensor tScS = accumulator_coordinates<kKeys>();
    const AttentionMask mask{p_.problem.queries, p_.problem.keys, p_.problem.causal};
    const int visible[] = {mask.visible_keys(query_of(row(0))), mask.visible_keys(query_of(row(1)))};
    for_each_index(tSrS, [&](int i) {
      const int key = work_.first_key + tile * kKeys + tScS(i)[1];
      if (key < 0 || key >= visible[i / 2 % 2]) tSrS(i) = -INFINITY;
    });
    return softmax_.weigh(tSrS);
  }

  /// The whole life of a block, around `Roles::produce(block)` and `Roles::consume(block, tOrO)`.
  template <class Roles>
  TW_DEVICE void run() {
    const int used_rows = p_.rows.heads * p_.rows.queries;
    for (int i = used_rows * kHead + thread_index(); i < kRows * kHead; i += blockDim.x) shared_.q.elements[i] = 0;
    fence_view_async_shared();
    TmaPipeline<1> q_ring(shared_.q_barriers, kConsumerWarps);
    if (warpgroup_index() == 0) {
      Tensor tOrO = make_fragment_like<float>(accumulator_coordinates<kHead>());
      clear(tOrO);
      q_ring.wait();
      Roles::consume(*this, tOrO);
      store(tOrO);
    } else if (elect_one_sync()) {
      Mbarrier& full = q_ring.acquire(used_rows * kHead * static_cast<int>(sizeof(Element))).full;
      tma_load<4>(p_.q, {0, work_.head, work_.query, work_.sequence}, unswizzled(q().data()).address, full.address());
      Roles::produce(*this);
    }
  }

 private:
  static constexpr int kConsumerWarps = kWarpgroupSize / kWarpSize;

  static TW_DEVICE int row(int which) { return accumulator_coordinates<kHead>()(2 * which)[0]; }
  [[nodiscard]] TW_DEVICE int query_of(int row) const { return work_.query + p_.rows.query_of[row]; }

  template <AnyTensor Stage>
  TW_DEVICE void load(const CUtensorMap& map, int tile, const Stage& stage, Mbarrier& full) const {
    tma_load<4>(map, {0, p_.problem.kv_head_of(work_.head), work_.first_key + tile * kKeys, work_.sequence},
                unswizzled(stage.data()).address, full.address());
  }

  template <AnyTensor Sums>
  TW_DEVICE void store(Sums& tOrO) {
    const auto& [outputs, log_sum_exps, splits] = p_.parts;
    const Tensor factors = softmax_.finish();
    const Tensor o = by_rows(tOrO);
    TW_UNROLL
    for (int which = 0; which < 2; ++which) {
      const int head = work_.head + p_.rows.head_of[row(which)], query = query_of(row(which));
      if (row(which) >= p_.rows.heads * p_.rows.queries || query >= p_.problem.queries) continue;
      const std::int64_t place = p_.problem.row_number(work_.sequence, head, query) * splits + work_.split;
      if (lane_index() % 4 == 0)
        (splits > 1 ? log_sum_exps : p_.problem.log_sum_exp)[place] = softmax_.log_sum_exp(which);
      for_each_index(o(which, _), [&](int i) {
        const int feature = i / 2 * 8 + lane_index() % 4 * 2 + i % 2;
        if (splits > 1) outputs[place * kHead + feature] = o(which, i) * factors(which);
        if (splits == 1) p_.problem.o.row(work_.sequence, head, query)[feature] = o(which, i) * factors(which);
      });
    }
  }

  const Params& p_;
  Shared& shared_;
  Work work_;
  OnlineSoftmax<2> softmax_;
};

/// Roles with one ring, each stage of which holds a tile of K and one of V. The check provides attend_to_tile().
struct OneRing {
  /// The producer thread.
  static TW_DEVICE void produce(AttentionBlock& block) {
    for (int tile = 0; tile < block.tiles; ++tile) {
      const auto [stage, full] = block.k_ring.acquire(2 * AttentionBlock::kTileBytes);
      block.load_k(tile, stage, full);
      block.load_v(tile, stage, full);
    }
  }
  /// The consumer warpgroup.
  template <AnyTensor Sums>
  static TW_DEVICE void consume(AttentionBlock& block, Sums& tOrO) {
    Tensor tSrS = block.make_scores();
    TW_NO_UNROLL
    for (int tile = 0; tile < block.tiles; ++tile) {
      const int stage = block.k_ring.wait();
      attend_to_tile(block.q(), block.k(stage), block.v(stage), tSrS, tOrO,
                     [&](auto& scores) { return block.weigh(scores, tile); });
      block.k_ring.release();
    }
  }
};

/// The kernel: a consumer warpgroup, and then the producer's warp.
template <class Roles>
__global__ void __launch_bounds__(kWarpgroupSize + kWarpSize)
    attention_block_kernel(const __grid_constant__ AttentionBlock::Params params) {
  AttentionBlock(params, shared_storage<AttentionBlock::Shared>()).run<Roles>();
}

/// How a problem is cut into blocks. At first, each has 64 queries of one head, and all the keys that they see.
struct AttentionCut {
  AttentionCut() {
    for (int row = 0; row < AttentionBlock::kRows; ++row) rows.query_of[row] = row;
  }

  AttentionBlock::Rows rows;    ///< Of each tile of Q.
  AttentionBlock::Parts parts;  ///< Of the keys.
  /// The first key and the end of one part of the `visible` keys: one or more whole tiles.
  std::pair<int, int> (*keys)(int visible, int split) = [](int visible, int /*split*/) {
    return std::pair(visible - std::max(1, ceil_div(visible, AttentionBlock::kKeys)) * AttentionBlock::kKeys, visible);
  };
};

/// Runs the kernel on `p`, which must have keys and a log-sum-exp, and waits for it.
template <class Roles>
Status run_attention_blocks(const AttentionProblem<half_t>& p, const AttentionCut& cut) {
  using Block = AttentionBlock;
  std::vector<Block::Work> blocks;
  for (int line = 0; line < p.batch * p.heads; line += cut.rows.heads) {
    for (int query = 0; query < p.queries; query += cut.rows.queries) {
      const int visible = AttentionMask{p.queries, p.keys, p.causal}.visible_keys(query + cut.rows.queries - 1);
      for (int split = 0; split < cut.parts.splits; ++split) {
        const auto [first, end] = cut.keys(visible, split);
        blocks.push_back({line / p.heads, line % p.heads, query, first, (end - first) / Block::kKeys, split});
      }
    }
  }
  const DeviceVector<Block::Work> work(blocks);
  Block::Params params{
      .q = {}, .k = {}, .v = {}, .problem = p, .rows = cut.rows, .work = work.data(), .parts = cut.parts};
  const auto describe = [&](const Heads<const half_t>& tensor, int heads, int rows, int box_heads, int box_rows) {
    return TensorMapSpec{.data = tensor.data,
                         .element_bytes = sizeof(half_t),
                         .rank = 4,
                         .extents = {Block::kHead, heads, rows, p.batch},
                         .strides = {1, tensor.head_stride, tensor.row_stride, tensor.batch_stride},
                         .box = {Block::kHead, box_heads, box_rows, 1},
                         .row_bytes = 128};
  };
  TW_TRY(encode_tensor_map(describe(p.q, p.heads, p.queries, cut.rows.heads, cut.rows.queries), params.q));
  TW_TRY(encode_tensor_map(describe(p.k, p.kv_heads, p.keys, 1, Block::kKeys), params.k));
  TW_TRY(encode_tensor_map(describe(p.v, p.kv_heads, p.keys, 1, Block::kKeys), params.v));
  const LaunchShape shape{
      .grid = dim3(blocks.size()), .threads = kWarpgroupSize + kWarpSize, .shared_bytes = sizeof(Block::Shared)};
  TW_TRY(launch(attention_block_kernel<Roles>, shape, params));
  return cuda_status(cudaDeviceSynchronize(), "run the kernel");
}

/// check_attention() of the kernel with these roles, and the first cut.
template <class Roles>
void check_roles(const AttentionCase& sizes) {
  const auto run = [](const AttentionProblem<half_t>& p, cudaStream_t) { return run_attention_blocks<Roles>(p, {}); };
  check_attention<half_t>({run, AttentionBlock::kHead}, sizes);
}

/// Sizes that are no multiples of a tile, with and without a mask; on a GPU, a large one too.
template <class Roles>
void check_roles_on_any_size() {
  check_roles<Roles>({.heads = 2, .queries = 70, .keys = 131});
  check_roles<Roles>({.queries = 150, .keys = 260, .causal = true});
  check_roles<Roles>({.queries = 70, .keys = 2, .causal = true});
  if (!simulated()) check_roles<Roles>({.batch = 2, .heads = 8, .queries = 2000, .keys = 3001, .causal = true});
}

}  // namespace tw::harness
