/// @file
/// The columns of tensor memory that a lone block holds from its start to its end.
#pragma once

#include <cstdint>

#include "tw/arch/thread.cuh"
#include "tw/arch/tmem.cuh"

namespace tw {

/// The smallest allocation that holds `needed` columns, of which there are 1 to 512.
TW_HD constexpr int tmem_columns_for(int needed) {
  return needed;  // TODO: not every count can be allocated.
}

/// A block's only allocation, of at least `kNeeded` columns. Every thread of the block makes one, and calls free().
template <int kNeeded>
class TmemAllocation {
  static_assert(kNeeded > 0 && kNeeded <= kTmemColumns, "tensor memory has 512 columns: ask for 1 to 512");
  static constexpr int kColumns = tmem_columns_for(kNeeded);

 public:
  /// Allocates, through `slot` in shared memory. This passes a block barrier, which also publishes new mbarriers.
  TW_DEVICE explicit TmemAllocation(std::uint32_t& slot) {
    // TODO: allocate kColumns, let other blocks allocate too, and set address_ in every thread.
  }

  /// The address of lane 0 of the first column.
  [[nodiscard]] TW_DEVICE std::uint32_t address() const { return address_; }

  /// Gives the columns back. Each warp must have waited for its own loads and stores, and some thread for the MMAs.
  TW_DEVICE void free() const {
    // TODO: free the columns, once no warp is using them.
  }

 private:
  std::uint32_t address_ = 0;
};

}  // namespace tw
