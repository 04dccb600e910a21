// Chapter 11's kernel, for the type that TW_TYPE names.
#include <algorithm>

#include "attention/sm80_split.cuh"
#include "attention/typed_call.cuh"
#include "tw/collective/merge_splits.cuh"

namespace tw::library {
namespace {

// With one query each, the heads of a group can pass for the queries of one head, and then share one pass over K and V.
AttentionCall fold_groups(AttentionCall p) {
  constexpr std::int64_t kLongestRowStride = UINT32_MAX / sizeof(std::uint16_t);
  const int group = p.heads / p.kv_heads;
  if (p.queries != 1 || group == 1 || p.query_lengths != nullptr) return p;
  if (std::max(p.q.head_stride, p.o.head_stride) > kLongestRowStride) return p;
  p.q = {p.q.data, p.q.batch_stride, group * p.q.head_stride, p.q.head_stride};
  p.o = {p.o.data, p.o.batch_stride, group * p.o.head_stride, p.o.head_stride};
  p.heads = p.kv_heads;
  p.queries = group;
  p.causal = false;  // A sequence's only query is its last, and sees every key.
  return p;
}

template <class T, int kHead>
struct Sm80 {
  using Cfg = SplitConfig<T, kHead>;
  static constexpr LaunchShape kShape{.threads = Cfg::kThreads, .shared_bytes = sizeof(typename Cfg::Shared)};

  static Status choose_splits(const AttentionCall& call, int& splits) {
    const AttentionCall p = fold_groups(call);
    int blocks = 0;
    TW_TRY(resident_clusters(split_kernel<Cfg>, kShape, blocks));
    const int steps = ceil_div(p.keys, Cfg::kBN);
    const double tiles = 1.0 * p.batch * p.heads * ceil_div(p.queries, Cfg::kBM);
    splits = best_splits(tiles, steps, std::min(1.0, 1.0 * p.queries / Cfg::kBM), blocks);
    // Even on a full card, the split kernel's smaller tile halves the work of a few queries.
    constexpr int kStepsWorthMerging = 16;
    if (p.queries <= Cfg::kBM && ch11::Config<T, kHead>::kBM > Cfg::kBM && steps >= kStepsWorthMerging) {
      splits = std::max(splits, 2);
    }
    return {};
  }

  static Status run(const AttentionCall& call, int splits, void* workspace, cudaStream_t stream) {
    const AttentionProblem<T> p = with_elements<T>(fold_groups(call));
    if (splits == 1) return ch11::attention_with<ch11::Config<T, kHead>>(p, stream);
    typename Cfg::Params params{p, {}, SplitResults::in(workspace, p, splits)};
    TW_TRY(params.tiles.cover(p, Cfg::kBM));
    LaunchShape shape = kShape;
    shape.grid = dim3(params.tiles.count(), splits);
    shape.stream = stream;
    TW_TRY(launch(split_kernel<Cfg>, shape, params));
    return merge_splits<false>(p, params.results, stream);
  }
};

}  // namespace

template <DataType kType>
AttentionKernels sm80_attention(int head_size) {
  return kernels_for_head<Sm80, kType>(head_size);
}

template AttentionKernels sm80_attention<DataType::TW_TYPE>(int);

}  // namespace tw::library
