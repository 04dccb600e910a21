/// @file
/// Attention on `tcgen05` with the plainest softmax warps, in which a check tries one of the other parts.
#pragma once

#include "harness/attention_check.hpp"
#include "tw/arch/cluster.cuh"
#include "tw/arch/scheduling.cuh"
#include "tw/arch/warpgroup.cuh"
#include "tw/collective/umma_attention_config.cuh"

namespace tw::harness {

/// One tile's softmax warps. They have no mask, and announce a step's weights all at once.
template <class Cfg, class Softmax>
TW_DEVICE void plain_softmax(const typename Cfg::Params& p, const typename Cfg::Tile& tile) {
  int steps = 0, works = 0;
  p.for_each_work([&](const AttentionWork& work) {
    Softmax softmax(p.problem.scale);
    TW_NO_UNROLL
    for (int step = 0; step < Cfg::steps_of(work); ++step) {
      tile.exchange.scores_full.wait(steps++ % 2);
      tcgen05_after_thread_sync();
      RowScores row = tile.load_scores();
      const float factor = softmax.follow(row);
      if (step > 0) tile.exchange.factors[tmem_row_index()] = factor;
      if (step > 0) tile.exchange.factors_full.arrive();
      TW_UNROLL
      for (int piece = 0; piece < kPieces; ++piece) {
        softmax.weigh(row, piece);
        tile.store_weights(row, piece);
        scheduling_boundary();  // Or ptxas keeps all the rounded weights in registers too, and spills.
      }
      softmax.add(row);
      tmem_store_wait();
      tcgen05_before_thread_sync();
      for (Mbarrier& full : tile.exchange.weights_full) full.arrive();
    }
    tile.exchange.send_total(softmax.total(), works++ % 2);
  });
}

/// The kernel. The keys must be a multiple of 128, and the mask not causal.
template <class Cfg, class Softmax, class Corrector, class Issuer>
__global__ void __launch_bounds__(Cfg::kThreads, 1) plain_umma_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& shared = shared_storage<typename Cfg::Shared>();
  Cfg::set_up(p, shared);
  wait_for_previous_grid();
  const int group = warpgroup_index();
  if (group < Cfg::kTiles) {
    warpgroup_reg_alloc<184>();
    return plain_softmax<Cfg, Softmax>(p, shared.tile(group));
  }
  if (group == Cfg::kTiles) {
    warpgroup_reg_dealloc<80>();
    return Corrector::run(p, shared);
  }
  warpgroup_reg_dealloc<64>();
  const int warp = warp_index() % 4;
  if (!elect_one_sync()) return;
  if (warp == 0) Issuer::run(p, shared);
  if (warp == 1) Cfg::load_keys(p, shared);
  if (warp == 2) Cfg::load_queries(p, shared);
}

/// That kernel on a single block, which then has to carry its barriers on from one piece of work to the next.
template <class Cfg, class Softmax, template <class> class Corrector, template <class> class Issuer>
constexpr AttentionKernel<typename Cfg::Element> plain_umma_attention() {
  return {[](const typename Cfg::Problem& problem, cudaStream_t stream) {
            return Cfg::run(plain_umma_kernel<Cfg, Softmax, Corrector<Cfg>, Issuer<Cfg>>, problem, stream, 1);
          },
          Cfg::kHead};
}

}  // namespace tw::harness
