// Split-KV attention for SM80: chapter 11's loop on a part of the keys, with its results left for merge_splits().
#pragma once

#include "11_attention/6_capstone/kernel.cuh"
#include "tw/collective/split_keys.hpp"
#include "tw/collective/split_plan.hpp"

namespace tw::library {

// Keys are split when there are few queries, so the tile is the smallest that gives each of four warps a row of atoms.
template <class T, int kHead>
struct SplitConfig : ch11::Config<T, kHead, 64, 64> {
  struct Params {
    AttentionProblem<T> problem;
    AttentionOrder tiles;
    SplitResults results;
  };
};

// Narrows `p` to part number `split` of the keys that `work` sees, and returns the mask of what is left.
template <class Cfg>
TW_DEVICE AttentionMask keep_part(typename Cfg::Problem& p, QueryTile work, int split, int splits) {
  const AttentionMask whole{p.queries_of(work.sequence), p.keys_of(work.sequence), p.causal};
  const int visible = whole.visible_keys(work.first_query + Cfg::kBM - 1);
  const KeyRange part = part_of_keys(visible, Cfg::kBN, split, splits);
  const int first = max(part.first, 0);
  p.k.data += first * p.k.row_stride;
  p.v.data += first * p.v.row_stride;
  static_assert(Cfg::kBM <= Cfg::kBN, "the diagonal must lie within the last tile of keys");
  if (part.end < visible) return {whole.queries, part.end - first, false};
  return {whole.queries, whole.keys - first, whole.causal};
}

// The grid is (tile of queries, part of the keys).
template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads) split_kernel(const __grid_constant__ typename Cfg::Params params) {
  const SplitResults& results = params.results;
  const QueryTile work = params.tiles[blockIdx.x];
  auto p = params.problem;
  const AttentionMask mask = keep_part<Cfg>(p, work, blockIdx.y, results.splits);
  const int rows = mask.queries - work.first_query;
  if (rows <= 0) return;

  constexpr Shape<Int<Cfg::kBM>, Int<Cfg::kHead>> kOutput;
  const auto mma = Cfg::Mma::get_slice(thread_index());
  Tensor tOrO = partition_fragment_C(mma, kOutput);  // (MMA,MMA_M,MMA_N)
  clear(tOrO);
  OnlineSoftmax<Cfg::kRows> softmax(p.scale);
  ch11::attend<Cfg>(p, work, mask, softmax, tOrO);
  scale_rows(tOrO, softmax.finish());

  const Tensor tOcO = mma.partition_C(make_identity_tensor(kOutput));
  const std::int64_t first_row = p.row_number(work.sequence, work.head, work.first_query);
  TW_UNROLL
  for (int i = 0; i < size(tOrO); i += 2) {
    const int row = tOcO(i)[0], feature = tOcO(i)[1];
    if (row >= rows) continue;
    const std::int64_t place = (first_row + row) * results.splits + blockIdx.y;
    *reinterpret_cast<float2*>(results.outputs + place * Cfg::kHead + feature) = {tOrO(i), tOrO(i + 1)};
    if (i < 2 * Cfg::kRows && feature == 0) results.log_sum_exps[place] = softmax.log_sum_exp(i / 2);
  }
}

}  // namespace tw::library
