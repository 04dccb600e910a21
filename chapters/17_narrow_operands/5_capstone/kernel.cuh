// GEMM on 8-bit floats with block scales, for SM90a: chapter 15's ring, schedule and way out, round another main loop.
#pragma once

#include "tw/atom/wgmma_atoms.cuh"
#include "tw/collective/partial_sums.cuh"
#include "tw/collective/scale_feeder.cuh"
#include "tw/collective/tma_epilogue.cuh"
#include "tw/collective/tma_operand.cuh"
#include "tw/collective/warm_start.cuh"

namespace tw::ch17 {

// A tile has 64 rows for each consumer, and one or two parts: blocks of B. kClusterM blocks share each tile of B.
template <class ScaledProblem, int kRows = 128, int kColumns = 256, int kClusterM = 2, class Epilogue = NoEpilogue>
struct Config {
  using Problem = ScaledProblem;  // A BlockScaledProblem.
  using T = typename Problem::Input;
  static_assert(sizeof(typename Problem::Output) == 2, "a held tile of floats would not fit in the registers");
  static constexpr int kBM = kRows, kBN = kColumns, kBK = kScaleBlock, kParts = kBN / kScaleBlock;
  using Tile = Shape<Int<kBM>, Int<kBN>, Int<kBK>>;
  using Mma = TiledMma<SM90_64xNxK_SS<kScaleBlock, T>, Layout<Shape<Int<kBM / 64>, _1, _1>>>;  // As wide as a part.
  static constexpr int kConsumers = Mma::kThreads;
  static constexpr int kThreads = kWarpgroupSize + kConsumers;

  using Output = TmaEpilogue<decltype(Problem{}.tensor_c()), kBM, kBN, kConsumers / kWarpSize>;
  using Scales = StageScales<kBM, kBN>;
  static constexpr int kStages =
      (227 * 1024 - sizeof(typename Output::Storage)) / ((kBM + kBN) * kBK + sizeof(Scales) + 2 * sizeof(Mbarrier));
  // The simulator warns that its releases reach other blocks at CTA scope. As in chapter 15, they publish no writes.
  using Pipeline = TmaPipeline<kStages, kClusterM>;
  template <int kHeight>
  using Ring = SmemLayout<T, Major::K, kHeight, kBK, kStages>;
  struct Shared {
    SharedArray<T, Ring<kBM>> a;
    SharedArray<T, Ring<kBN>> b;
    typename Output::Storage c;
    Scales scales[kStages];
    PipelineBarriers<kStages> barriers;
  };

  using Operand = decltype(Batch{}.stack(Problem{}.tensor_a(), 0));  // TmaOperand takes a batch, here of one.
  using Task = Job<Problem, Epilogue, BatchSchedule<Tile, Shape<Int<kClusterM>, _1>>>;
  struct Params {
    Task job;
    WarmStart warm_start;
    TmaOperand<Operand, Ring<kBM>, Layout<_1>> a;
    TmaOperand<Operand, Ring<kBN>, Layout<Int<kClusterM>>> b;
    typename Output::Store c;
  };
  static constexpr LaunchShape kShape{
      .threads = kThreads, .shared_bytes = sizeof(Shared), .cluster = kClusterM, .overlap_previous = true};
};

// One thread of warp 0 feeds A, one of warp 1 feeds B, and the whole of warp 2 feeds the scales.
template <class Cfg>
TW_DEVICE void produce(const typename Cfg::Params& p, typename Cfg::Shared& shared, typename Cfg::Pipeline& pipe) {
  const auto feed = [&](const auto& operand, int Work::* first_row, const auto& ring) {
    for (const Work work : p.job.schedule.of_block(blockIdx.x)) {
      const auto tiles = operand.reader(work.*first_row, 0);
      TW_NO_UNROLL
      for (int step = 0; step < work.k_steps; ++step) {
        const auto [stage, full] = pipe.acquire(operand.bytes());
        tiles.load(work.k_begin + step, ring(_, _, stage), full);
      }
    }
  };
  const int warp = warp_index();
  wait_for_previous_grid();
  if (warp == 0 && elect_one_sync()) feed(p.a, &Work::row, shared.a.tensor());
  if (warp == 1 && elect_one_sync()) {
    feed(p.b, &Work::column, shared.b.tensor());
    pipe.drain();
  }
  if (warp == 2) {
    ScaleFeeder feeder(shared.scales, shared.barriers);
    for (const Work work : p.job.schedule.of_block(blockIdx.x)) feeder.feed(p.job.problem, work);
  }
}

// Multiplies the ring's next stage, and releases it. The product, times its scales, is added to `totals`, which are
// (MMA,1,PART), or in a tile's first step replaces them. `meanwhile()` must run once for each part, after its batch is
// issued. `mma` is this thread's slice of Cfg::Mma, and `tCsA`, which is (MMA,1,MMA_K,STAGE), its share of A's ring.
template <class Cfg, bool kFirstStep, class Mma, AnyTensor RingA, AnyTensor Totals, class Meanwhile>
TW_DEVICE void multiply_step(typename Cfg::Shared& shared, typename Cfg::Pipeline& pipe, const Mma& mma,
                             const RingA& tCsA, Totals& totals, Meanwhile meanwhile) {
  constexpr Shape<Int<Cfg::kBM>, Int<kScaleBlock>> kPart;
  const Tensor sB = local_tile(shared.b.tensor(), Shape<Int<kScaleBlock>, Int<kScaleBlock>>{}, make_coord(_, 0));
  const Tensor tCsB = mma.partition_B(sB);                             // (MMA,1,MMA_K,PART,STAGE)
  const int row = mma.partition_C(make_identity_tensor(kPart))(0)[0];  // This thread's upper row of the tile.
  Tensor partial = partition_fragment_C(mma, kPart);                   // (MMA,1,1)
  // TODO: this stores the last step's sums as they are. Scale them by shared.scales[stage], and add them up.
  const int stage = pipe.wait();
  TW_UNROLL
  for (int part = 0; part < Cfg::kParts; ++part) {
    warpgroup_arrive();
    gemm(mma.accumulate(false), tCsA(_, _, _, stage), tCsB(_, _, _, part, stage), partial);
    warpgroup_commit_batch();
    meanwhile();
    warpgroup_wait<0>(partial);
    for_each_index(partial, [&](int i) { totals(i, 0, part) = partial(i); });
  }
  pipe.release();
}

template <class Cfg>
TW_DEVICE void consume(const typename Cfg::Params& p, typename Cfg::Shared& shared, typename Cfg::Pipeline& pipe) {
  constexpr auto kTileMN = select<0, 1>(typename Cfg::Tile{});
  const int thread = thread_index() - kWarpgroupSize;
  const auto mma = Cfg::Mma::get_slice(thread);
  const Tensor tCsA = mma.partition_A(shared.a.tensor());  // This costs a shuffle, so it is done only once.
  typename Cfg::Output output(p.c, shared.c, warp_index() - 4);
  p.warm_start(p.job.problem, thread, Cfg::kConsumers);
  if (thread == 0) p.c.prefetch();
  p.a.clear_missing_rows(shared.a, thread, Cfg::kConsumers);
  p.b.clear_missing_rows(shared.b, thread, Cfg::kConsumers);

  for (const Work work : p.job.schedule.of_block(blockIdx.x)) {
    // The previous tile is held in the registers that the totals do not need yet, and leaves a part at a time.
    Tensor totals = partition_fragment_C(mma, kTileMN);
    multiply_step<Cfg, true>(shared, pipe, mma, tCsA, totals, [&] { output.store_piece(); });
    TW_NO_UNROLL
    for (int k = 1; k < work.k_steps; ++k) multiply_step<Cfg, false>(shared, pipe, mma, tCsA, totals, [] {});

    const bool whole = work.slot < 0;
    if (whole) {
      p.job.finish(work, totals, mma.partition_C(work.coordinates(kTileMN)));
    } else {
      store_partial_sums<typename Cfg::Tile>(p.job.workspace, work, mma, totals);
    }
    // Even with no row to store: otherwise ptxas would keep the old held tile alive, all through the main loop.
    output.hold_at(totals, {{work.row, work.column}}, whole ? work.end_row : 0);
  }
  output.finish();
}

template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads, 1) gemm_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& shared = shared_storage<typename Cfg::Shared>();
  if (thread_index() == 0) {
    p.a.prefetch();
    p.b.prefetch();
  }
  // A stage is full when the threads for A and B have had their bytes, and each lane of the third warp its scales.
  typename Cfg::Pipeline pipe(shared.barriers, Cfg::kConsumers / kWarpSize, 2 + kWarpSize);
  if (!p.job.schedule.splits()) allow_next_grid();

  if (warpgroup_index() > 0) {
    if constexpr (Cfg::kConsumers > kWarpgroupSize) warpgroup_reg_alloc<232>();
    consume<Cfg>(p, shared, pipe);
  } else {
    if constexpr (Cfg::kConsumers > kWarpgroupSize) warpgroup_reg_dealloc<40>();
    produce<Cfg>(p, shared, pipe);
  }
}

// Runs one product whose schedule has been covered, with no extent of 0. TMA must be able to address A and B.
template <class Cfg>
Status run(const typename Cfg::Task& job, cudaStream_t stream) {
  typename Cfg::Params params{.job = job, .warm_start = WarmStart(job.problem), .a = {}, .b = {}, .c = {}};
  TW_TRY(params.a.describe(Batch{}.stack(job.problem.tensor_a(), 0)));
  TW_TRY(params.b.describe(Batch{}.stack(job.problem.tensor_b(), 0)));
  TW_TRY(params.c.describe(job.problem.tensor_c()));
  LaunchShape shape = Cfg::kShape;
  shape.grid = dim3(job.schedule.blocks());
  shape.stream = stream;
  return launch(gemm_kernel<Cfg>, shape, params);
}

// In whole tiles. Rows of A and B must start on 16-byte boundaries.
template <class Cfg>
Status gemm(const typename Cfg::Problem& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate(16));
  if (problem.m == 0 || problem.n == 0) return {};
  if (problem.k == 0) return scale_output(problem, stream);
  typename Cfg::Task job{.problem = problem};
  int clusters = 0;
  TW_TRY(resident_clusters(gemm_kernel<Cfg>, Cfg::kShape, clusters));
  TW_TRY(job.schedule.cover(problem.m, problem.n, problem.k, 1, clusters));
  return run<Cfg>(job, stream);
}

}  // namespace tw::ch17
