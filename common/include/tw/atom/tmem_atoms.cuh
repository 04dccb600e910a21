/// @file
/// Copies between tensor memory and registers, in which each thread moves one row.
#pragma once

#include <cstdint>
#include <type_traits>

#include "tw/arch/thread.cuh"
#include "tw/arch/tmem.cuh"
#include "tw/tensor/tmem_ptr.hpp"

namespace tw {

/// The row of a TmemTile that this thread moves. Any four successive warps cover the tile.
TW_DEVICE int tmem_row_index() { return thread_index() % kTmemLanes; }

/// Row tmem_row_index() of the TmemTile `tile`, in pieces: `(kPiece, pieces)`. The whole warp calls this.
///
/// Its address is that of the warp's first row, since the instructions add each thread's lane by themselves.
template <int kPiece, AnyTensor Tile>
TW_DEVICE auto partition_tmem_row(const Tile& tile) {
  static_assert(size_v<Tile, 1> % kPiece == 0, "the pieces must divide the row");
  return make_tensor(tile.data() + tile.layout()(warp_index() % 4 * kWarpSize, _0{}),
                     Layout<Shape<Int<kPiece>, Int<size_v<Tile, 1> / kPiece>>>{});
}

/// `tcgen05.ld` of `kColumns` columns at a time. Call tmem_load_wait() before the columns are handed on.
template <int kColumns>
struct SM100_TMEM_LOAD_32dp32b {};

/// `tcgen05.st` of `kColumns` columns at a time. Call tmem_store_wait() before the columns are handed on.
template <int kColumns>
struct SM100_TMEM_STORE_32dp32b {};

namespace detail {

// Calls `issue(address, first word)` for each instruction that moves between `row` and `registers`.
template <int kColumns, class Row, class Registers, class Issue>
TW_DEVICE void for_each_tmem_move(const Row& row, const Registers& /*registers*/, Issue issue) {
  using T = ValueOf<Registers>;
  constexpr int kBytes = size_v<Row> * static_cast<int>(sizeof(T));
  static_assert(std::is_same_v<typename Row::Iterator, TmemPtr<T>> && std::is_pointer_v<typename Registers::Iterator>,
                "copy: this atom moves between tensor memory and registers of the same element type");
  static_assert(size_v<Row> == size_v<Registers>, "copy: the source and the destination have different sizes");
  static_assert(cosize_v<LayoutTypeOf<Row>> == size_v<Row> && cosize_v<LayoutTypeOf<Registers>> == size_v<Row>,
                "copy: take a piece of partition_tmem_row(), and compact registers");
  static_assert(kBytes % (4 * kColumns) == 0, "copy: the atom's columns must divide those of the piece");
  TW_UNROLL
  for (int column = 0; column < kBytes / 4; column += kColumns) issue(row.data().address + column, column);
}

}  // namespace detail

/// Loads `src`, a piece of partition_tmem_row(), into the registers `dst`. The whole warp calls this.
template <int kColumns, AnyTensor Src, AnyTensor Dst>
TW_DEVICE void copy(SM100_TMEM_LOAD_32dp32b<kColumns> /*atom*/, const Src& src, Dst&& dst) {
  auto* words = reinterpret_cast<std::uint32_t*>(dst.data());
  detail::for_each_tmem_move<kColumns>(
      src, dst, [words](std::uint32_t address, int first) { TmemMove<kColumns>::load(address, words + first); });
}

/// Stores the registers `src` to `dst`, a piece of partition_tmem_row(). The whole warp calls this.
template <int kColumns, AnyTensor Src, AnyTensor Dst>
TW_DEVICE void copy(SM100_TMEM_STORE_32dp32b<kColumns> /*atom*/, const Src& src, const Dst& dst) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(src.data());
  detail::for_each_tmem_move<kColumns>(
      dst, src, [words](std::uint32_t address, int first) { TmemMove<kColumns>::store(address, words + first); });
}

}  // namespace tw
