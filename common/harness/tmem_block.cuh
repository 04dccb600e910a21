/// @file
/// The set-up of a block of 128 threads that tries one step of attention in tensor memory.
#pragma once

#include <cstdint>

#include "tw/arch/tma.cuh"
#include "tw/atom/smem_layouts.hpp"
#include "tw/atom/tmem_atoms.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw::harness {

/// Copies dense rows into `tiles`, (row, feature, tile), 16 bytes at a time. The whole block calls this.
template <class T, AnyTensor Tiles>
TW_DEVICE void fill_tiles(const T* rows, const Tiles& tiles) {
  constexpr int kRows = size_v<Tiles, 0>, kHead = size_v<Tiles, 1>, kVector = sizeof(uint4) / sizeof(T);
  TW_NO_UNROLL
  for (int i = thread_index() * kVector; i < size_v<Tiles>; i += kTmemLanes * kVector) {
    reinterpret_cast<uint4&>(tiles(i / kHead % kRows, i % kHead, i / kHead / kRows)) =
        reinterpret_cast<const uint4&>(rows[i]);
  }
}

/// `kColumns` columns of tensor memory and two barriers, in shared memory. The whole block makes both calls.
template <int kColumns>
struct TmemBlock {
  Mbarrier barriers[2];   ///< Each expects one arrival.
  std::uint32_t address;  ///< Of the columns.

  /// Sets those up, and shows the tiles that have been filled to the tensor core.
  TW_DEVICE void open() {
    if (thread_index() < kWarpSize) TmemAllocator<>::allocate(kColumns, address);
    if (thread_index() < 2) barriers[thread_index()].init(1);
    fence_view_async_shared();
    __syncthreads();
  }

  /// Frees the columns.
  TW_DEVICE void close() const {
    tcgen05_before_thread_sync();
    __syncthreads();
    if (thread_index() < kWarpSize) TmemAllocator<>::free(address, kColumns);
  }
};

}  // namespace tw::harness
