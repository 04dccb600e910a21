// Persistent, warp-specialised attention for SM90a. Three threads feed rings of Q, K and V by TMA. Each of the other
// warpgroups keeps 64 queries, and runs its softmax while the tensor cores multiply.
#pragma once

#include "tw/collective/attention_rows.cuh"
#include "tw/collective/lazy_softmax.cuh"
#include "tw/collective/merge_splits.cuh"
#include "tw/collective/round_robin.cuh"
#include "tw/collective/tma_heads.cuh"
#include "tw/collective/tma_pipeline.cuh"
#include "tw/collective/warm_keys.cuh"
#include "tw/collective/wgmma_attention.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw::ch16 {

// @region config
// Narrow heads have more softmax for each product, and registers to spare for a third warpgroup that hides it. The
// widest have room only for half as many keys.
template <class T, int kHeadSize, int kWarpgroups = (kHeadSize == 64 ? 3 : 2),
          int kTileKeys = (kHeadSize == 256 ? 64 : 128), int kMostStages = 4>
struct Config {
  using Problem = AttentionProblem<T>;
  static constexpr int kHead = kHeadSize, kGroups = kWarpgroups;
  static constexpr int kBM = 64 * kGroups, kBN = kTileKeys;
  static constexpr int kThreads = (1 + kGroups) * kWarpgroupSize;
  using Schedule = AttentionSchedule<kBM, kBN>;
  using Turns = RoundRobin<kHead <= 128 ? kGroups : 1>;  // Wider heads have no register to spare for turns.

  using Stacked = Layout<Shape<Int<kGroups>, _1, _1>>;
  using MmaQK = TiledMma<SM90_64xNxK_SS<kBN, T>, Stacked>;
  using MmaPV = TiledMma<SM90_64xNxK_RS<kHead, T, Major::MN>, Stacked>;

  // The rings share what 1 KiB for barriers leaves of a block's 227 KiB.
  static constexpr int kRowsThatFit = 226 * 1024 / (kHead * sizeof(T));
  static constexpr int kStagesQ = 2 * kBM + 4 * kBN <= kRowsThatFit ? 2 : 1;
  static constexpr int kStages = std::min(kMostStages, (kRowsThatFit - kStagesQ * kBM) / (2 * kBN));
  using SmemQ = SmemLayout<T, Major::K, kBM, kHead, kStagesQ>;  // (BM,HEAD,STAGE)
  using SmemKV = SmemLayout<T, Major::K, kBN, kHead, kStages>;  // (BN,HEAD,STAGE)

  struct Shared {
    SharedArray<T, SmemQ> q;
    SharedArray<T, SmemKV> k, v;
    PipelineBarriers<kStagesQ> q_barriers;
    PipelineBarriers<kStages> k_barriers, v_barriers;
    AttentionWork work[kStagesQ];  // What each stage of Q is for.
  };
  struct Rings {
    TmaPipeline<kStagesQ> q;
    TmaPipeline<kStages> k, v;
  };
  struct Params {
    TmaQueries<T, SmemQ> q;
    TmaKeys<T, SmemKV> k, v;
    Problem problem;
    Schedule schedule;
    SplitResults results;
  };
};

// For at most 64 rows to each head of K and V. Memory sets the pace, and small tiles start and end soonest.
template <class T, int kHead>
using DecodeConfig = Config<T, kHead, 1, (kHead == 64 ? 128 : 64), 2>;
// @end

// @region producers
// Each stage of Q comes with a note of its work, which spares the consumers the schedule's divisions.
template <class Cfg>
TW_DEVICE void produce_queries(const typename Cfg::Params& p, typename Cfg::Shared& shared, auto& ring) {
  const auto send = [&](const AttentionWork& work) {
    const auto [stage, full] = ring.acquire(work.exists() ? p.q.bytes() : 0);
    if (work.exists()) p.q.load(work.sequence, work.head, work.query, shared.q.tensor()(_, _, stage), full);
    shared.work[stage] = work;
    full.arrive();  // A second arrival, which publishes the note.
  };
  p.schedule.for_each_work(p.problem, blockIdx.x, send);
  send({});  // The end.
}

// One thread calls this for K, and another for V, so neither ring ever waits for the other.
template <class Cfg>
TW_DEVICE void produce_keys(const typename Cfg::Params& p, const auto& tma, const auto& stages, auto& ring) {
  p.schedule.for_each_work(p.problem, blockIdx.x, [&](const AttentionWork& work) {
    const int kv_head = p.problem.kv_head_of(work.head);
    TW_NO_UNROLL
    for (int key = work.first_key; key < work.end_key; key += Cfg::kBN) {
      const auto [stage, full] = ring.acquire(tma.kBytes);
      tma.load(work.sequence, kv_head, key, stages(_, _, stage), full);
    }
  });
}
// @end

template <class Cfg>
TW_DEVICE void consume(const typename Cfg::Params& p, typename Cfg::Shared& shared, typename Cfg::Rings& rings) {
  // @region tensors
  using T = typename Cfg::Problem::Element;
  const int thread = thread_index() - kWarpgroupSize;
  const auto qk = Cfg::MmaQK::get_slice(thread);
  const auto pv = Cfg::MmaPV::get_slice(thread);
  const Tensor sVt = make_tensor(shared.v.tensor().data(), select<1, 0, 2>(shared.v.tensor().layout()));
  const Tensor tSsQ = qk.partition_A(shared.q.tensor());  // (MMA,MMA_M,MMA_K,STAGE)
  const Tensor tSsK = qk.partition_B(shared.k.tensor());  // (MMA,MMA_N,MMA_K,STAGE)
  const Tensor tOsV = pv.partition_B(sVt);                // (MMA,MMA_N,MMA_K,STAGE)
  Tensor tSrS = partition_fragment_C(qk, Shape<Int<Cfg::kBM>, Int<Cfg::kBN>>{});
  Tensor tOrO = partition_fragment_C(pv, Shape<Int<Cfg::kBM>, Int<Cfg::kHead>>{});
  decltype(wgmma_sums_as_operand<T>(tSrS)) tOrP;  // (MMA,MMA_M,MMA_K)
  const ThreadRows rows(p.schedule.packing, thread);
  LazySoftmax softmax(p.problem.scale);
  RowMask mask;
  int q_stage = 0, key = 0, end_key = 0;
  // @end

  // @region steps
  const auto begin_queries = [&] {  // False if there are no more.
    q_stage = rings.q.wait();
    const AttentionWork& work = shared.work[q_stage];
    key = __shfl_sync(kFullMask, work.first_key, 0);  // So that ptxas keeps the loop's counters in uniform registers.
    end_key = __shfl_sync(kFullMask, work.end_key, 0);
    mask = RowMask(work, rows);
    return key != end_key;
  };
  const auto end_queries = [&] {  // Their last weights may still be waiting for V.
    const RowOutput<T> output(p.problem, p.results, shared.work[q_stage], rows, softmax);
    __syncwarp();
    rings.q.release();
    return output;
  };
  const auto start_scores = [&] {  // tSrS = Q * K^T
    const int stage = rings.k.wait();
    warpgroup_arrive();
    gemm(qk.accumulate(false), tSsQ(_, _, _, q_stage), tSsK(_, _, _, stage), tSrS);
    warpgroup_commit_batch();
  };
  const auto start_values = [&](bool accumulate) {  // tOrO = P * V, or += if `accumulate`
    const int stage = rings.v.wait();
    warpgroup_arrive();
    gemm(pv.accumulate(accumulate), tOrP, tOsV(_, _, _, stage), tOrO);
    warpgroup_commit_batch();
  };
  const auto weigh = [&] {  // Turns tSrS into weights, and moves on to the next keys.
    mask.apply(tSrS, key);
    softmax.weigh(tSrS);
    warpgroup_fence_operand(tSrS);
    key += Cfg::kBN;
  };
  // @end

  // @solution loop
  //| // TODO: this is right, but nothing overlaps. Run each softmax under the product of the step before, even if that
  //| // step was the last of other queries.
  //| while (begin_queries()) {
  //|   for (bool accumulate = false; key != end_key; accumulate = true) {
  //|     start_scores();
  //|     warpgroup_wait<0>(tSrS);
  //|     rings.k.release();
  //|     weigh();
  //|     if (accumulate) softmax.rescale(tOrO);
  //|     tOrP = wgmma_sums_as_operand<T>(tSrS);
  //|     start_values(accumulate);
  //|     warpgroup_wait<0>(tOrO);
  //|     rings.v.release();
  //|   }
  //|   const RowOutput<T> output = end_queries();
  //|   output.store(tOrO, p.results);
  //| }
  // Each step computes the scores of one tile of keys, and multiplies the weights of the step before by their values.
  // That holds across tiles of queries too, so the pipeline fills and drains only once.
  if (!begin_queries()) return;
  start_scores();
  warpgroup_wait<0>(tSrS);
  rings.k.release();
  weigh();
  tOrP = wgmma_sums_as_operand<T>(tSrS);

  const auto finish_values = [&] {
    warpgroup_wait<0>(tOrO);
    rings.v.release();
    tOrP = wgmma_sums_as_operand<T>(tSrS);  // Only now has the product stopped reading the old weights.
  };
  const typename Cfg::Turns turns(warpgroup_index() - 1);
  RowOutput<T> output;
  bool accumulate = false;
  while (true) {
    const bool last = key == end_key;  // Whether tOrP holds the last weights of its queries.
    if (last) {
      output = end_queries();
      if (!begin_queries()) break;
    }
    turns.in_turn([&] {
      start_scores();
      start_values(accumulate);
    });
    warpgroup_wait<1>(tSrS);
    rings.k.release();
    weigh();
    // With the wait ahead of this branch, ptxas would move it above the exponentials.
    if (last) {
      finish_values();
      output.store(tOrO, p.results);
    } else {
      finish_values();
      softmax.rescale(tOrO);
    }
    accumulate = !last;
  }
  turns.finish();
  start_values(accumulate);
  warpgroup_wait<0>(tOrO);
  output.store(tOrO, p.results);
  // @end
}

// @region kernel
template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads, 1) attention_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& shared = shared_storage<typename Cfg::Shared>();
  if (thread_index() == 0) {
    p.q.prefetch();
    p.k.prefetch();
    p.v.prefetch();
  }
  warm_keys<Cfg::kHead>(p.problem, p.schedule, thread_index(), Cfg::kThreads);
  p.q.clear_unused_rows(shared.q);
  constexpr int kWarps = 4 * Cfg::kGroups;
  typename Cfg::Rings rings{{shared.q_barriers, kWarps, 2}, {shared.k_barriers, kWarps}, {shared.v_barriers, kWarps}};
  allow_next_grid();
  wait_for_previous_grid();

  if (warpgroup_index() == 0) {
    if constexpr (Cfg::kGroups > 1) warpgroup_reg_dealloc<Cfg::kGroups == 2 ? 40 : 32>();
    const int warp = warp_index();
    if (!elect_one_sync()) return;
    if (warp == 0) produce_queries<Cfg>(p, shared, rings.q);
    if (warp == 1) produce_keys<Cfg>(p, p.k, shared.k.tensor(), rings.k);
    if (warp == 2) produce_keys<Cfg>(p, p.v, shared.v.tensor(), rings.v);
  } else {
    if constexpr (Cfg::kGroups > 1) warpgroup_reg_alloc<Cfg::kGroups == 2 ? 232 : 160>();
    consume<Cfg>(p, shared, rings);
  }
}
// @end

// @region launch
template <class Cfg>
constexpr LaunchShape kShape{
    .threads = Cfg::kThreads, .shared_bytes = sizeof(typename Cfg::Shared), .overlap_previous = true};

// Sets `splits` to the number of parts in which the keys are quickest. It looks only at the sizes, which must be valid.
template <class Cfg>
Status choose_splits(const typename Cfg::Problem& problem, int& splits) {
  int blocks = 0;
  TW_TRY(resident_clusters(attention_kernel<Cfg>, kShape<Cfg>, blocks));
  splits = problem.empty() ? 1 : Cfg::Schedule::best_splits(problem, blocks);
  return {};
}

// Attention with one configuration, and so for one head size. To split the keys, pass SplitResults::in() a workspace.
template <class Cfg>
Status attention_with(const typename Cfg::Problem& problem, cudaStream_t stream = nullptr,
                      const SplitResults& results = {}) {
  TW_TRY(problem.validate());
  if (problem.head_size != Cfg::kHead)
    return Status::failure("head_size is %d, but this kernel is built for %d", problem.head_size, Cfg::kHead);
  if (problem.empty()) return {};
  int blocks = 0;
  TW_TRY(resident_clusters(attention_kernel<Cfg>, kShape<Cfg>, blocks));
  typename Cfg::Params params{};
  params.problem = problem;
  params.results = results;
  TW_TRY(params.schedule.cover(problem, results.splits, blocks));
  TW_TRY(params.q.describe(problem, params.schedule.packing));
  TW_TRY(params.k.describe(problem, problem.k));
  TW_TRY(params.v.describe(problem, problem.v));
  LaunchShape shape = kShape<Cfg>;
  shape.grid = dim3(params.schedule.blocks());
  shape.stream = stream;
  TW_TRY(launch(attention_kernel<Cfg>, shape, params));
  return merge_splits<true>(problem, results, stream);
}
// @end

}  // namespace tw::ch16
