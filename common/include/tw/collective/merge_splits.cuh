/// @file
/// The second kernel of split-KV attention, which merges the parts' results. It runs on SM80 and later.
#pragma once

#include "tw/arch/cluster.cuh"
#include "tw/arch/launch.cuh"
#include "tw/arch/number_types.cuh"
#include "tw/collective/split_keys.hpp"
#include "tw/collective/split_plan.hpp"

namespace tw {
namespace detail {

inline constexpr int kMergeThreads = 64;

template <class T>
struct MergeParams {
  AttentionProblem<T> problem;
  SplitResults results;
};

// A thread finishes four features of one row.
template <bool kOverlap, class T>
__global__ void __launch_bounds__(kMergeThreads) merge_kernel(const __grid_constant__ MergeParams<T> params) {
  constexpr int kAtOnce = 16;  // All are requested before any is needed.
  const auto& [p, results] = params;
  const unsigned threads_in_row = p.head_size / 4;
  const unsigned row = blockIdx.x * (kMergeThreads / threads_in_row) + threadIdx.x / threads_in_row;
  const int feature = threadIdx.x % threads_in_row * 4;
  const int query = row % p.queries, head = row / p.queries % p.heads, sequence = row / p.queries / p.heads;
  T* const out = p.o.row(sequence, head, query) + feature;
  if constexpr (kOverlap) {
    allow_next_grid();
    wait_for_previous_grid();
  }
  if (sequence >= p.batch || query >= p.queries_of(sequence)) return;

  PartialRow whole;
  for (int first = 0; first < results.splits; first += kAtOnce) {
    PartialRow parts[kAtOnce + 1];
    parts[kAtOnce] = whole;
    TW_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      const std::int64_t place = std::int64_t{row} * results.splits + first + i;
      if (first + i < results.splits) {
        parts[i] = {*reinterpret_cast<const float4*>(results.outputs + place * p.head_size + feature),
                    results.log_sum_exps[place]};
      }
    }
    whole = merge(parts);
  }
  *reinterpret_cast<Pair<Pair<T>>*>(out) = {round_pair<T>(whole.output.x, whole.output.y),
                                            round_pair<T>(whole.output.z, whole.output.w)};
  if (p.log_sum_exp != nullptr && feature == 0) p.log_sum_exp[row] = whole.log_sum_exp;
}

}  // namespace detail

/// Launches the kernel that turns `results`, if the keys were split, into the outputs of `p`, whose head size must
/// divide 256. With `kOverlap`, which needs code built for SM90, it may start before the main kernel has ended.
template <bool kOverlap, class T>
Status merge_splits(const AttentionProblem<T>& p, const SplitResults& results, cudaStream_t stream) {
  if (results.splits == 1) return {};
  const std::int64_t rows = p.row_number(p.batch, 0, 0);
  if (rows > INT32_MAX) return Status::failure("keys can only be split for fewer than 2^31 rows of O");
  const dim3 grid(ceil_div(rows, std::int64_t{4 * detail::kMergeThreads / p.head_size}));
  return launch(detail::merge_kernel<kOverlap, T>,
                {.grid = grid, .threads = detail::kMergeThreads, .overlap_previous = kOverlap, .stream = stream},
                {p, results});
}

}  // namespace tw
