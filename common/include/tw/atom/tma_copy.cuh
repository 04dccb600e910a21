/// @file
/// TmaCopy: tiles between global and shared memory, with the tensor map, boxes and multicast derived from layouts.
#pragma once

#include <cstdint>
#include <type_traits>

#include "tw/arch/cluster.cuh"
#include "tw/arch/mbarrier.cuh"
#include "tw/arch/tma.cuh"
#include "tw/atom/smem_layouts.hpp"
#include "tw/atom/tensor_map.cuh"
#include "tw/atom/tma_box.hpp"
#include "tw/tensor/tensor.hpp"

namespace tw {

/// Whether TMA can address the flat tensor `global`: it starts on a 16-byte boundary, and every stride but the unit one
/// is a multiple of 16 bytes, below 2^40.
template <AnyTensor Global>
bool tma_can_address(const Global& global) {
  constexpr std::int64_t kElementBytes = sizeof(ValueOf<Global>);
  const auto fits = []<class S>(S step) {
    return std::is_same_v<S, _1> ||
           (step >= 0 && step < (std::int64_t{1} << 40) / kElementBytes && step * kElementBytes % 16 == 0);
  };
  return reinterpret_cast<std::uintptr_t>(global.data()) % 16 == 0 && [&]<int... I>(detail::Indices<I...>) {
    return (fits(stride<I>(global)) && ...);
  }(detail::IndicesTo<rank_v<Global>>{});
}

/// A TmaCopy with the barrier that its load will signal; made by TmaCopy::with().
template <class Tma>
struct TmaLoad {
  const Tma& tma;     ///< The copy.
  Mbarrier& barrier;  ///< Credited with the bytes of the whole tile, whichever block fetched them.
};

/// Moves tiles of a global tensor of type `Global` to or from shared memory laid out as `Shared`.
///
/// The first two modes of both are the tile's, and one of them has the compile-time stride 1 in `Global`. Further modes
/// of `Global` (up to five in all) are batches; further modes of `Shared` are stages. `Sharers` is the layout of the
/// cluster ranks that load the same tile: each fetches a part and multicasts it to the rest.
///
/// It must reach the kernel inside a `const __grid_constant__` parameter.
template <class Global, class Shared, class Sharers = Layout<_1>>
class TmaCopy {
 protected:
  /// @cond
  using T = ValueOf<Global>;
  using Buffer = decltype(make_tensor(SharedPtr<T>{}, Shared{}));
  using TileLayout = decltype(take<0, 2>(LayoutTypeOf<Buffer>{}));
  template <int kMode>
  static constexpr bool kContiguous = std::is_same_v<decltype(get<kMode>(LayoutTypeOf<Global>{}.stride())), _1>;

  static constexpr int kRank = rank_v<Global>;
  static_assert(kRank >= 2 && kRank <= 5 && leaf_count_v<typename Global::ShapeType> == kRank,
                "TMA needs a flat global tensor of two to five modes");
  static_assert(kContiguous<0> || kContiguous<1>,
                "TMA needs the stride _1 in one of the global tensor's first two modes");
  static_assert(leaf_count_v<typename Sharers::ShapeType> == 1, "the blocks that share a tile must be evenly spaced");

  static constexpr int kInner = kContiguous<0> ? 0 : 1;
  static constexpr int kSharers = size_v<Sharers>;
  static constexpr int kRowBytes = swizzle_row_bytes_v<SwizzleOf<typename Buffer::Iterator>, sizeof(T)>;
  static constexpr TmaBox kBox = tma_box(value_v<TileLayout>, kInner, sizeof(T), kRowBytes, kSharers);
  /// @endcond

 public:
  /// The bytes of one tile, which a load's barrier must expect.
  static constexpr int kBytes = size_v<TileLayout> * static_cast<int>(sizeof(T));

  /// Builds the tensor map for `global`, on the host.
  Status describe(const Global& global) {
    extents_ = global.shape();
    return encode(global, kBox.outer, map_);
  }

  /// As describe(), for a tensor that will be stored to. TMA clips a store to whole 16-byte pieces of a row, so a row
  /// that ends inside one is refused: the store would run on into whatever follows.
  Status describe_output(const Global& global) {
    const auto row_bytes = static_cast<long long>(shape<kInner>(global) * sizeof(T));  // NOLINT(*-cast): for %lld.
    if (row_bytes % 16 == 0) return describe(global);
    return Status::failure("TMA can only store rows that are multiples of 16 bytes, and these have %lld", row_bytes);
  }

  /// The global tensor's coordinates. Tile this, and hand a tile to copy() in place of the data.
  [[nodiscard]] TW_DEVICE auto tensor() const { return make_identity_tensor(extents_); }

  /// The load that signals `barrier`.
  [[nodiscard]] TW_DEVICE TmaLoad<TmaCopy> with(Mbarrier& barrier) const { return {*this, barrier}; }

  /// Fetches the tensor map ahead of its first use.
  TW_DEVICE void prefetch() const { prefetch_tma_descriptor(map_); }

  /// Starts loading the tile at the coordinates `src` into `dst`, in every sharing block. One thread calls this.
  template <class Src, class Dst>
  TW_DEVICE void load(Mbarrier& barrier, const Src& src, const Dst& dst) const {
    for_each_box(src, dst, my_part(),
                 [&](const TmaCoordinates& at, std::uint32_t shared) { load_box(map_, at, shared, barrier); });
  }

  /// Starts storing `src` to the tile at the coordinates `dst`. One thread calls this, after tma_store_fence().
  template <class Src, class Dst>
  TW_DEVICE void store(const Src& src, const Dst& dst) const {
    static_assert(kSharers == 1, "only loads can be multicast");
    for_each_box(dst, src, 0,
                 [&](const TmaCoordinates& at, std::uint32_t shared) { tma_store<kRank>(map_, at, shared); });
  }

 protected:
  /// @cond
  static constexpr int kSpacing = decltype(leaf<0>(Sharers{}.stride()))::value;  // Between the sharers' ranks.

  static TW_DEVICE int my_part() {
    if constexpr (kSharers == 1) {
      return 0;
    } else {
      return static_cast<int>(static_cast<unsigned>(block_rank_in_cluster()) / kSpacing % kSharers);
    }
  }

  // The multicast mask: a bit for the rank of each block that shares with this one.
  static TW_DEVICE std::uint16_t sharing_blocks() {
    constexpr int kFirstGroup = ((1 << kSharers * kSpacing) - 1) / ((1 << kSpacing) - 1);  // One bit every kSpacing.
    return static_cast<std::uint16_t>(kFirstGroup << (block_rank_in_cluster() - my_part() * kSpacing));
  }

  static Status encode(const Global& global, int box_rows, CUtensorMap& map) {
    TensorMapSpec spec{.data = global.data(), .element_bytes = sizeof(T), .rank = kRank, .row_bytes = kRowBytes};
    describe_modes(spec, global, detail::IndicesTo<kRank>{});
    spec.box[0] = kBox.inner;
    spec.box[1] = box_rows;
    return encode_tensor_map(spec, map);
  }

  static TW_DEVICE void load_box(const CUtensorMap& map, const TmaCoordinates& at, std::uint32_t shared,
                                 Mbarrier& barrier) {
    if constexpr (kSharers == 1) {
      tma_load<kRank>(map, at, shared, barrier.address());
    } else {
      tma_load_multicast<kRank>(map, at, shared, barrier.address(), sharing_blocks());
    }
  }

  // The contiguous mode is the tensor map's first dimension.
  static TW_HD constexpr int dimension_of(int mode) { return mode < 2 ? mode ^ kInner : mode; }

  template <int... I>
  static void describe_modes(TensorMapSpec& spec, const Global& global, detail::Indices<I...> /*modes*/) {
    ((spec.extents[dimension_of(I)] = shape<I>(global), spec.strides[dimension_of(I)] = stride<I>(global)), ...);
  }

  template <class Coords, class Tile, class Issue>
  static TW_DEVICE void for_each_box(const Coords& coords, const Tile& tile, int part, Issue issue) {
    static_assert(std::is_same_v<ValueOf<Coords>, Point<kRank>>,
                  "TMA takes a tile of TmaCopy::tensor(), not of the data");
    static_assert(
        std::is_same_v<typename Tile::Iterator, typename Buffer::Iterator> && kSameOffsets<LayoutTypeOf<Tile>>,
        "copy: the shared tile's layout, swizzle or type is not the one that the TmaCopy was made for");
    static_assert(rank_v<Coords> == 2 && size_v<Coords, 0> == size_v<Tile, 0> && size_v<Coords, 1> == size_v<Tile, 1>,
                  "copy: the source and the destination have different sizes");
    TW_UNROLL
    for (int run = 0; run < size_v<Tile, 1 - kInner>; run += Int<kBox.run>::value) {
      TW_UNROLL
      for (int inner = 0; inner < size_v<Tile, kInner>; inner += Int<kBox.inner>::value) {
        const int outer = run + part * Int<kBox.outer>::value;
        const auto corner = kInner == 0 ? make_coord(inner, outer) : make_coord(outer, inner);
        const Point<kRank> origin = coords(corner);
        TmaCoordinates at = {origin[kInner], origin[1 - kInner], origin[2], origin[3], origin[4]};
        issue(at, (unswizzled(tile.data()) + tile.layout()(corner)).address);
      }
    }
  }

  template <class L>
  static constexpr bool kSameOffsets = coalesce_by_mode(value_v<L>) == coalesce_by_mode(value_v<TileLayout>);

  CUtensorMap map_{};
  typename Global::ShapeType extents_;
  /// @endcond
};

/// Starts a TMA load: `copy(tma.with(barrier), gA(_, _, k), sA(_, _, stage))`. See TmaCopy::load().
template <class Tma, AnyTensor Src, AnyTensor Dst>
TW_DEVICE void copy(const TmaLoad<Tma>& load, const Src& src, const Dst& dst) {
  load.tma.load(load.barrier, src, dst);
}

/// Starts a TMA store: `copy(tma, sC, gC)`. See TmaCopy::store().
template <class Global, class Shared, class Sharers, AnyTensor Src, AnyTensor Dst>
TW_DEVICE void copy(const TmaCopy<Global, Shared, Sharers>& tma, const Src& src, const Dst& dst) {
  tma.store(src, dst);
}

}  // namespace tw
