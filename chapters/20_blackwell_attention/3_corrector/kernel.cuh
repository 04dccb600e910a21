/// @file
/// The warpgroup that rescales the outputs in tensor memory while the softmax goes on, and in the end stores them.
#pragma once

#include <cstdint>

#include "tw/arch/float_pair.cuh"
#include "tw/arch/global_store.cuh"
#include "tw/collective/umma_attention_config.cuh"

namespace tw {

/// The corrector of a block that `Cfg`, an UmmaAttentionConfig, describes. A thread has one row of each tile.
template <class Cfg>
class OutputCorrector {
  using T = typename Cfg::Element;
  using Tile = typename Cfg::Tile;

 public:
  /// The role. It is the last to use tensor memory, and frees it. The whole warpgroup calls this.
  static TW_DEVICE void run(const typename Cfg::Params& p, typename Cfg::Shared& shared) {
    int step_parity = 0, work_parity = 0;
    p.for_each_work([&](const AttentionWork& work) {
      for (int step = 1; step < Cfg::steps_of(work); ++step, step_parity ^= 1) {
        TW_NO_UNROLL
        for (int tile = 0; tile < Cfg::kTiles; ++tile) correct(shared.tile(tile), step_parity);
      }
      TW_NO_UNROLL
      for (int tile = 0; tile < Cfg::kTiles; ++tile) finish(p, shared, work, tile, work_parity);
      work_parity ^= 1;
    });
    named_barrier_sync(1, kWarpgroupSize);
    if (warp_index() % 4 == 0) TmemAllocator<>::free(shared.address, Cfg::kColumns);
  }

 private:
  static constexpr int kStrip = 16;  // Columns in registers at a time.
  static constexpr int kVector = sizeof(uint4) / sizeof(T);
  static constexpr int kStaged = 128 / sizeof(T);  // Columns in shared memory at a time.
  using Strip = decltype(make_tensor<float>(Shape<Int<kStrip>>{}));

  // One step's correction of one tile. `parity` is that of factors_full.
  static TW_DEVICE void correct(const Tile& tile, int parity) {
    // TODO: multiply this thread's row of tile.output() by its factor, before the issuer is told.
    tile.exchange.factors_full.wait(parity);
    tile.exchange.output_empty.arrive();
  }

  static TW_DEVICE void scale(Strip& sums, float factor) {
    TW_UNROLL
    for (int i = 0; i < kStrip; i += 2) {
      const float2 scaled = mul2({sums(i), sums(i + 1)}, twice(factor));
      sums(i) = scaled.x;
      sums(i + 1) = scaled.y;
    }
  }

  // Writes a tile's rows of O and their log-sum-exp.
  static TW_DEVICE void finish(const typename Cfg::Params& p, typename Cfg::Shared& shared, const AttentionWork& work,
                               int index, int parity) {
    const Tile tile = shared.tile(index);
    const HeadPacking& packing = p.schedule.packing;
    const int row = index * kTmemLanes + tmem_row_index();
    const int head = work.head + packing.head_of(row), query = work.query + packing.query_of(row);
    const bool exists = query >= 0 && row < packing.rows();
    T* const out = exists ? p.problem.o.row(work.sequence, head, query) : nullptr;

    const RowTotal total = tile.exchange.receive_total(parity);
    if (exists && p.problem.log_sum_exp != nullptr)
      p.problem.log_sum_exp[p.problem.row_number(work.sequence, head, query)] = total.log_sum_exp;
    tile.exchange.output_full.wait(parity);
    tcgen05_after_thread_sync();
    const Tensor sO = shared.staging.tensor()(_, _, warp_index() % 4);  // (32,STAGED)
    TW_NO_UNROLL
    for (int feature = 0; feature < Cfg::kHead; feature += kStaged) {
      stage(tile, feature, total.factor, sO(lane_index(), _));
      if (feature + kStaged == Cfg::kHead) {
        tcgen05_before_thread_sync();
        tile.exchange.output_empty.arrive();
      }
      __syncwarp();
      store_rows(sO, out, feature);
      __syncwarp();
    }
  }

  // Eight lanes store at a time, and the swizzle sends their 16 bytes to eight different groups of banks.
  template <class Row>
  static TW_DEVICE void stage(const Tile& tile, int feature, float factor, const Row& staged) {
    TW_UNROLL
    for (int first = 0; first < kStaged; first += kStrip) {
      Strip sums;
      copy(SM100_TMEM_LOAD_32dp32b<kStrip>{}, partition_tmem_row<kStrip>(tile.output())(_, (feature + first) / kStrip),
           sums);
      tmem_load_wait();
      scale(sums, factor);
      Array<Pair<T>, kStrip / 2> rounded;
      TW_UNROLL
      for (int i = 0; i < kStrip; i += 2) rounded.elements[i / 2] = round_pair<T>(sums(i), sums(i + 1));
      TW_UNROLL
      for (int i = 0; i < kStrip; i += kVector)
        reinterpret_cast<uint4&>(staged(first + i)) = reinterpret_cast<const uint4&>(rounded.elements[i / 2]);
    }
  }

  // A row of a packed tile may go anywhere, so TMA cannot store it. Eight lanes write 128 bytes of each, at the `out`
  // of the lane that owns it.
  template <class Staged>
  static TW_DEVICE void store_rows(const Staged& sO, T* out, int feature) {
    constexpr int kLanesInRow = kStaged / kVector;
    const int column = lane_index() % kLanesInRow * kVector;
    TW_UNROLL
    for (int first = 0; first < kWarpSize; first += kWarpSize / kLanesInRow) {
      const int row = first + lane_index() / kLanesInRow;
      T* const theirs = reinterpret_cast<T*>(__shfl_sync(kFullMask, reinterpret_cast<std::uintptr_t>(out), row));
      const uint4 piece = reinterpret_cast<const uint4&>(sO(row, column));
      if (theirs != nullptr) store_global(reinterpret_cast<uint4*>(theirs + feature + column), piece);
    }
  }
};

}  // namespace tw
