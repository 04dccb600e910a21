/// @file
/// The types that an `mma.sp` main loop is built from.
#pragma once

#include "tw/atom/sparse_mma_atoms.cuh"
#include "tw/collective/mainloop_config.cuh"
#include "tw/collective/sparse_problem.hpp"

namespace tw {

/// A MainloopConfig for a compressed A. Tiles are `(BM, BN)`, and one chunk deep.
template <class Element, Major kB, class TileShape, class Warps, int kRing>
struct SparseMainloopConfig {
  using T = Element;                                        ///< The elements of A and B: fp16 or bf16.
  static constexpr Major kMajorB = kB;                      ///< B's contiguous mode, in global and in shared memory.
  static constexpr int kBM = get<0>(TileShape{});           ///< Rows of a tile of C.
  static constexpr int kBN = get<1>(TileShape{});           ///< Columns of a tile of C.
  static constexpr int kBK = SparseChunk::kColumns;         ///< The depth of a tile, A's zeros included.
  static constexpr int kChunks = kBM / SparseChunk::kRows;  ///< In a tile of A.
  static constexpr int kStages = kRing;                     ///< Tiles of each operand in shared memory.

  /// One `ldmatrix.x4` loads one atom of B.
  using Mma = TiledMma<SM80_SPARSE_16x8x32_TN<T>, Layout<Warps>>;
  static constexpr int kThreads = Mma::kThreads;   ///< Threads in the block.
  static constexpr int kWarpsM = get<0>(Warps{});  ///< Warps along M, which take a tile's chunks in turn.
  static constexpr int kSteps = 4;  ///< Two instructions along K, each for half of a warp's chunks at a time.

  using LoadB = AsyncTileCopy<T, kB, kBN, kBK, kThreads>;                   ///< B, from global to shared memory.
  using ReadB = decltype(make_tiled_copy_B(FragmentCopy<T, kB>{}, Mma{}));  ///< B, from shared memory to registers.

  /// The block's shared memory.
  struct Shared {
    SharedArray<T, SmemLayout<T, kB, kBN, kBK, kStages>> b;                          ///< (BN,BK,STAGE).
    SharedArray<SparseChunk, Layout<Shape<Int<kChunks>, _1, Int<kStages>>>, 128> a;  ///< (CHUNK,1,STAGE).
  };
};

}  // namespace tw
