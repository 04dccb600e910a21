/// @file
/// Pointers into Blackwell's tensor memory, and the layout of a tile there.
#pragma once

#include <cstdint>

#include "tw/tensor/tensor.hpp"

namespace tw {

inline constexpr int kTmemLanes = 128;  ///< Rows of tensor memory.

/// A pointer to tensor memory, in whose 32-bit columns elements of `T` are packed. Offsets must be whole columns.
template <class T>
struct TmemPtr {
  /// The offset from one lane to the next.
  static constexpr int kLaneStride = (1 << 16) * 4 / static_cast<int>(sizeof(T));

  std::uint32_t address = 0;  ///< The lane in the upper 16 bits, and the column in the lower.

  /// The pointer `offset` elements further on.
  TW_HD constexpr TmemPtr operator+(int offset) const {
    return {address + static_cast<std::uint32_t>(offset) / static_cast<std::uint32_t>(4 / sizeof(T))};
  }

  /// Only names the element type.
  TW_HD T operator*() const {
    static_assert(sizeof(T) == 0, "tensor memory has no single elements: copy() a row with an SM100_TMEM atom");
    return {};
  }
};

/// A tile of `T` in tensor memory, `(128, kLength)`: row `m` lies in lane `m`.
template <class T, int kLength>
using TmemTile =
    Tensor<TmemPtr<T>, Layout<Shape<Int<kTmemLanes>, Int<kLength>>, Stride<Int<TmemPtr<T>::kLaneStride>, _1>>>;

/// The TmemTile that starts at `address`: that of an allocation, plus a number of columns.
template <class T, int kLength>
TW_HD constexpr TmemTile<T, kLength> make_tmem_tensor(std::uint32_t address) {
  static_assert(kLength * sizeof(T) % 4 == 0 && kLength * sizeof(T) <= 512 * 4,
                "a row of tensor memory has whole columns of 4 bytes, and at most 512");
  return {{address}, {}};
}

}  // namespace tw
