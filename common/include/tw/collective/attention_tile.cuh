/// @file
/// A tile of 128 queries on Blackwell: its columns of tensor memory, and the barriers at which its three roles meet.
#pragma once

#include <cstdint>

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/number_types.cuh"
#include "tw/atom/tmem_atoms.cuh"

namespace tw {

inline constexpr int kStepKeys = 128;                   ///< Keys in one step.
inline constexpr int kPieceKeys = 32;                   ///< Weights go to tensor memory this many at a time.
inline constexpr int kPieces = kStepKeys / kPieceKeys;  ///< In one step.
inline constexpr int kEarlyPieces = kPieces - 1;        ///< The product with V starts on these.

/// A thread's row of one step's scores, `(key, piece)`, in registers.
using RowScores = decltype(make_tensor<float>(Shape<Int<kPieceKeys>, Int<kPieces>>{}));

/// What a finished row comes to.
struct alignas(8) RowTotal {
  float factor;       ///< Makes its weights add up to 1; 0 if it saw no key.
  float log_sum_exp;  ///< The natural logarithm of the sum of exp(scaled score); -inf if it saw no key.
};

/// What the roles of one tile tell each other, in shared memory. A warpgroup arrives with all its threads.
struct TileExchange {
  Mbarrier scores_full;         ///< Issuer to softmax, each step. All of the issuer's earlier MMAs are over too.
  Mbarrier weights_full[2];     ///< Softmax to issuer, each step: the early pieces, and the rest.
  Mbarrier factors_full;        ///< Softmax to corrector, each step but the first.
  Mbarrier output_empty;        ///< Corrector to issuer: the next product may add to the output, or overwrite it.
  Mbarrier output_full;         ///< Issuer to corrector, after the last step.
  Mbarrier totals_full;         ///< Softmax to corrector, after the last step.
  Mbarrier totals_empty;        ///< Corrector to softmax.
  float factors[kTmemLanes];    ///< For each row, what its output must be multiplied by before this step adds to it.
  RowTotal totals[kTmemLanes];  ///< For each row.

  /// One thread calls this, before a barrier of the block.
  TW_DEVICE void init() {
    scores_full.init(1);
    output_full.init(1);
    weights_full[0].init(kTmemLanes);
    weights_full[1].init(kTmemLanes);
    factors_full.init(kTmemLanes);
    output_empty.init(kTmemLanes);
    totals_full.init(kTmemLanes);
    totals_empty.init(kTmemLanes);
  }

  /// Hands this thread's finished row to the corrector. `parity` flips with each call, and starts at 0.
  TW_DEVICE void send_total(RowTotal total, int parity) {
    totals_empty.wait(parity ^ 1);
    totals[tmem_row_index()] = total;
    totals_full.arrive();
  }

  /// The other end of send_total().
  TW_DEVICE RowTotal receive_total(int parity) {
    totals_full.wait(parity);
    const RowTotal total = totals[tmem_row_index()];
    totals_empty.arrive();
    return total;
  }
};

/// One tile's part of tensor memory and of shared memory, for heads of `kHead` elements of `T`.
template <class T, int kHead>
struct AttentionTile {
  static constexpr int kColumns = kStepKeys + kHead;  ///< Its scores, then its output.

  TileExchange& exchange;  ///< Its barriers.
  std::uint32_t address;   ///< Of its first column.

  /// `(query, key)`.
  [[nodiscard]] TW_DEVICE auto scores() const { return make_tmem_tensor<float, kStepKeys>(address); }
  /// One piece of the weights, `(query, key)`. They lie over the first half of the scores.
  [[nodiscard]] TW_DEVICE auto weights(int piece) const {
    return make_tmem_tensor<T, kPieceKeys>(address + piece * (kPieceKeys * sizeof(T) / sizeof(float)));
  }
  /// `(query, feature)`.
  [[nodiscard]] TW_DEVICE auto output() const { return make_tmem_tensor<float, kHead>(address + kStepKeys); }

  /// This thread's row of the scores. The whole warp calls this, and has finished reading when it returns.
  [[nodiscard]] TW_DEVICE RowScores load_scores() const {
    RowScores row;
    copy(SM100_TMEM_LOAD_32dp32b<kPieceKeys>{}, partition_tmem_row<kStepKeys>(scores())(_, 0), row);
    tmem_load_wait();
    return row;
  }

  /// Rounds one piece of this thread's `row` of weights, and starts storing it. The whole warp calls this.
  TW_DEVICE void store_weights(const RowScores& row, int piece) const {
    Tensor rounded = make_tensor<T>(Shape<Int<kPieceKeys>>{});
    TW_UNROLL
    for (int i = 0; i < kPieceKeys; i += 2)
      reinterpret_cast<Pair<T>&>(rounded(i)) = round_pair<T>(row(i, piece), row(i + 1, piece));
    copy(SM100_TMEM_STORE_32dp32b<kPieceKeys / 2>{}, rounded, partition_tmem_row<kPieceKeys>(weights(piece))(_, 0));
  }
};

}  // namespace tw
