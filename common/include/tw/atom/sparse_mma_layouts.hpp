/// @file
/// Which thread holds which element of the operands of `mma.sp`.
#pragma once

#include "tw/atom/mma_layouts.hpp"

namespace tw {

/// `mma.sp.m16n8k32` on 16-bit elements. A *group* is four neighbours along K, of which A keeps two.
struct SparseMmaLayouts {
  static constexpr int kThreads = 32;     ///< Threads that issue it together.
  using Shape_MNK = Shape<_16, _8, _32>;  ///< The size of the product, with A's zeros counted.
  /// A with its zeros, (M,K). A lane has four groups, and one register for the two kept elements of each.
  using ALayout = Layout<Shape<Shape<_4, _8>, Shape<_4, _2, _2>>, Stride<Stride<_64, _1>, Stride<_16, _8, _256>>>;
  /// B, (N,K).
  using BLayout = Layout<Shape<Shape<_4, _8>, Shape<_2, _4>>, Stride<Stride<_16, _1>, Stride<_8, _64>>>;
  /// C, (M,N).
  using CLayout = MmaSyncLayouts<2>::CLayout;
  /// The metadata of two instructions, (M, group) over 16 by 16 groups. A lane's word has eight fields of four bits,
  /// from the lowest up. Selector 0 reads the lanes that describe the first eight groups of a row, and selector 1 the
  /// others.
  using ELayout = Layout<Shape<Shape<_4, _8>, Shape<_4, _2>>, Stride<Stride<_64, _1>, Stride<_16, _8>>>;
};

}  // namespace tw
