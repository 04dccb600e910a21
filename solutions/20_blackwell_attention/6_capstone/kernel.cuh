// Persistent attention for SM100a. Two warpgroups each take the softmax of 128 queries, a row to a thread, while the
// tensor core works for the other. A third corrects and stores the outputs, and three lone threads load and issue.
// Checked in the simulator, not run on hardware.
#pragma once

#include "tw/arch/cluster.cuh"
#include "tw/arch/scheduling.cuh"
#include "tw/arch/warpgroup.cuh"
#include "tw/collective/attention_issuer.cuh"
#include "tw/collective/output_corrector.cuh"
#include "tw/collective/row_softmax.cuh"

namespace tw::ch20 {

template <class T, int kHeadSize, int kTiles = 2>
using Config = UmmaAttentionConfig<T, kHeadSize, kTiles>;

// @region hide
// Sets to -inf the scores outside [first, end). Only the first and the last steps have any. The whole warp calls this.
TW_DEVICE void hide_outside(RowScores& scores, int first, int end) {
  if (first > 0) for_each_index(scores, [&](int i) { scores(i) = i < first ? -INFINITY : scores(i); });
  if (__any_sync(kFullMask, end < kStepKeys))
    for_each_index(scores, [&](int i) { scores(i) = i < end ? scores(i) : -INFINITY; });
}
// @end

// One step of one row: from the scores of the 128 keys from `key` on, to their weights. The row sees the keys from 0 to
// `visible`, and `key` is negative in a ragged first step. `parity` is that of scores_full.
template <class Tile>
TW_DEVICE void weigh_step(const Tile& tile, RowSoftmax<>& softmax, int key, int visible, bool is_first, int parity) {
  TileExchange& exchange = tile.exchange;
  // @solution step
  //| // TODO: this keeps the other roles going, but gives them neither weights nor a true factor.
  //| exchange.scores_full.wait(parity);
  //| if (!is_first) exchange.factors[tmem_row_index()] = 1;
  //| if (!is_first) exchange.factors_full.arrive();
  //| exchange.weights_full[0].arrive();
  //| exchange.weights_full[1].arrive();
  exchange.scores_full.wait(parity);
  tcgen05_after_thread_sync();
  RowScores scores = tile.load_scores();
  hide_outside(scores, -key, visible - key);

  const float factor = softmax.follow(scores);
  if (!is_first) {
    exchange.factors[tmem_row_index()] = factor;
    exchange.factors_full.arrive();
  }
  TW_UNROLL
  for (int piece = 0; piece < kPieces; ++piece) {
    softmax.weigh(scores, piece);
    tile.store_weights(scores, piece);
    if (piece < kEarlyPieces - 1) continue;
    tmem_store_wait();
    tcgen05_before_thread_sync();
    exchange.weights_full[piece / kEarlyPieces].arrive();
    scheduling_boundary();  // Or ptxas starts on what follows, and the issuer hears later.
  }
  softmax.add(scores);
  // @end
}

// @region softmax
template <class Cfg>
TW_DEVICE void weigh_rows(const typename Cfg::Params& p, typename Cfg::Shared& shared, int index) {
  const typename Cfg::Tile tile = shared.tile(index);
  const int query = p.schedule.packing.query_of(thread_index());  // A thread's number is that of its row.
  int step_parity = 0, work_parity = 0;
  p.for_each_work([&](const AttentionWork& work) {
    RowSoftmax<> softmax(p.problem.scale);
    const int visible = work.mask.visible_keys(work.query + query);
    TW_NO_UNROLL
    for (int key = work.first_key; key < work.end_key; key += kStepKeys, step_parity ^= 1)
      weigh_step(tile, softmax, key, visible, key == work.first_key, step_parity);
    tile.exchange.send_total(softmax.total(), work_parity);
    work_parity ^= 1;
  });
}
// @end

// @region kernel
template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads, 1) attention_kernel(const __grid_constant__ typename Cfg::Params p) {
  auto& shared = shared_storage<typename Cfg::Shared>();
  Cfg::set_up(p, shared);
  allow_next_grid();
  wait_for_previous_grid();

  const int group = warpgroup_index();  // Their registers add up to the 4 x 128 that the block starts with.
  if (group < Cfg::kTiles) {
    warpgroup_reg_alloc<184>();
    weigh_rows<Cfg>(p, shared, group);
  } else if (group == Cfg::kTiles) {
    warpgroup_reg_dealloc<80>();
    OutputCorrector<Cfg>::run(p, shared);
  } else {
    warpgroup_reg_dealloc<64>();
    const int warp = warp_index() % 4;
    if (!elect_one_sync()) return;
    if (warp == 0) AttentionIssuer<Cfg>::run(p, shared);
    if (warp == 1) Cfg::load_keys(p, shared);
    if (warp == 2) Cfg::load_queries(p, shared);
  }
}
// @end

// Attention with one configuration, and so for one head size. With `blocks` of 0, it fills the card.
template <class Cfg>
Status attention_with(const typename Cfg::Problem& problem, cudaStream_t stream = nullptr, int blocks = 0) {
  return Cfg::run(attention_kernel<Cfg>, problem, stream, blocks);
}

}  // namespace tw::ch20
