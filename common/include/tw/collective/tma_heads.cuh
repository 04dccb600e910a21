/// @file
/// Loading tiles of Q, K and V by TMA.
#pragma once

#include <cstdint>

#include "tw/arch/thread.cuh"
#include "tw/atom/tma_copy.cuh"
#include "tw/collective/attention_problem.hpp"
#include "tw/collective/head_packing.hpp"
#include "tw/tensor/tiling.hpp"

namespace tw {

/// `heads` as a (row, feature, head, sequence) tensor. A mode with one element gets a stride that TMA accepts, whatever
/// the caller left there.
template <class T>
auto heads_tensor(const Heads<const T>& heads, int rows, int features, int head_count, int batch) {
  const auto step = [](std::int64_t stride, int extent) { return extent == 1 ? std::int64_t{0} : stride; };
  return make_tensor(heads.data, make_shape(rows, features, head_count, batch),
                     make_stride(step(heads.row_stride, rows), _1{}, step(heads.head_stride, head_count),
                                 step(heads.batch_stride, batch)));
}

/// The loads of K, or of V, into the ring `Shared`, (key, feature, stage).
template <class T, class Shared>
class TmaKeys {
  using Tma = TmaCopy<decltype(heads_tensor(Heads<const T>{}, 0, 0, 0, 0)), Shared>;

 public:
  static constexpr int kBytes = Tma::kBytes;  ///< What the barrier of a load must expect.

  /// Builds the tensor map of `heads`, which is `p.k` or `p.v`, on the host.
  Status describe(const AttentionProblem<T>& p, const Heads<const T>& heads) {
    // A tensor map cannot be empty. With no keys every load lies before row 0, so any row will do.
    if (p.keys == 0) return tma_.describe(heads_tensor(Heads<const T>{p.q.data}, 1, p.head_size, p.kv_heads, p.batch));
    return tma_.describe(heads_tensor(heads, p.keys, p.head_size, p.kv_heads, p.batch));
  }

  /// Fetches the tensor map ahead of its first use.
  TW_DEVICE void prefetch() const { tma_.prefetch(); }

  /// Starts loading the rows from `key` on into the stage `dst`. Negative rows arrive as zeros. One thread calls this.
  template <AnyTensor Dst>
  TW_DEVICE void load(int sequence, int kv_head, int key, const Dst& dst, Mbarrier& full) const {
    const Tensor rows = domain_offset(make_coord(key, 0, kv_head, sequence), tma_.tensor());
    copy(tma_.with(full), local_tile(rows, product_each(dst.shape()), make_coord(0, 0, 0, 0)), dst);
  }

 private:
  Tma tma_;
};

/// The loads of packed tiles of Q into `Shared`, (row, feature, stage), which has the 128-byte swizzle. The box takes
/// its shape from the HeadPacking, so it is only known at run time.
template <class T, class Shared>
class TmaQueries {
  static constexpr int kBoxFeatures = 128 / sizeof(T);
  static constexpr unsigned kRows = size_v<decltype(Shared{}.plain()), 0>;
  static constexpr int kHead = size_v<decltype(Shared{}.plain()), 1>;

 public:
  /// Builds the tensor map, on the host.
  Status describe(const AttentionProblem<T>& p, HeadPacking packing) {
    rows_ = packing.rows();
    const Tensor q = heads_tensor(p.q, p.queries, kHead, p.heads, p.batch);
    return encode_tensor_map({.data = q.data(),
                              .element_bytes = sizeof(T),
                              .rank = 4,
                              .extents = {kHead, p.heads, p.queries, p.batch},
                              .strides = {1, stride<2>(q), stride<0>(q), stride<3>(q)},
                              .box = {kBoxFeatures, packing.heads, packing.queries, 1},
                              .row_bytes = 128},
                             map_);
  }

  /// What the barrier of a load must expect.
  [[nodiscard]] TW_DEVICE int bytes() const { return rows_ * kHead * static_cast<int>(sizeof(T)); }

  /// Fetches the tensor map ahead of its first use.
  TW_DEVICE void prefetch() const { prefetch_tma_descriptor(map_); }

  /// Starts loading the tile that begins with `head` and `query` into the stage `dst`. One thread calls this.
  template <AnyTensor Dst>
  TW_DEVICE void load(int sequence, int head, int query, const Dst& dst, Mbarrier& full) const {
    TW_UNROLL
    for (int feature = 0; feature < kHead; feature += kBoxFeatures) {
      const std::uint32_t box = (unswizzled(dst.data()) + dst.layout()(0, feature)).address;
      tma_load<4>(map_, {feature, head, query, sequence}, box, full.address());
    }
  }

  /// Clears the rows of `ring` that no load writes. Every thread of the block calls this, before a barrier.
  template <class Ring>
  TW_DEVICE void clear_unused_rows(Ring& ring) const {
    if (rows_ == kRows) return;
    constexpr unsigned kWordsInRow = 128 / sizeof(uint4);
    for (unsigned word = threadIdx.x; word < sizeof(Ring) / sizeof(uint4); word += blockDim.x) {
      if (word / kWordsInRow % kRows >= rows_) reinterpret_cast<uint4*>(&ring)[word] = {};
    }
    fence_view_async_shared();
  }

 private:
  CUtensorMap map_{};
  unsigned rows_ = 0;
};

}  // namespace tw
