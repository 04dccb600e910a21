/// @file
/// TmaPairCopy: TMA loads for the MMAs of a pair of blocks.
#pragma once

#include <cstdint>

#include "tw/arch/block_pair.cuh"
#include "tw/atom/tma_copy.cuh"

namespace tw {

/// A TmaCopy of a matrix whose loads land in this block, or in all `Sharers`, but are credited to the barrier of each
/// receiver's leader. The thread that issues a pair's MMAs then has one barrier to wait on, which must expect the bytes
/// of both blocks.
template <class Global, class Shared, class Sharers = Layout<_1>>
class TmaPairCopy : public TmaCopy<Global, Shared, Sharers> {
  using Base = TmaCopy<Global, Shared, Sharers>;
  static_assert(Base::kRank == 2, "this library's loads for pairs take a matrix, and no batch");

 public:
  /// The load that signals the leader's counterpart of `barrier`.
  [[nodiscard]] TW_DEVICE TmaLoad<TmaPairCopy> with(Mbarrier& barrier) const { return {*this, barrier}; }

  /// Starts loading the tile at the coordinates `src` into `dst`, in every sharing block. One thread calls this.
  template <class Src, class Dst>
  TW_DEVICE void load(Mbarrier& barrier, const Src& src, const Dst& dst) const {
    Base::for_each_box(src, dst, Base::my_part(), [&](const TmaCoordinates& at, std::uint32_t shared) {
      if constexpr (Base::kSharers == 1) {
        tma_load_in_pair(this->map_, at, shared, barrier.address());
      } else {
        tma_load_multicast_in_pairs(this->map_, at, shared, barrier.address(), Base::sharing_blocks());
      }
    });
  }
};

}  // namespace tw
