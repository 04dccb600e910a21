/// @file
/// Block scales in shared memory, and their TMA loads for a pair of blocks.
#pragma once

#include <cstdint>

#include "tw/atom/scaled_atoms.cuh"
#include "tw/atom/tma_pair_copy.cuh"
#include "tw/collective/gemm_problem.hpp"

namespace tw {

/// The scales of `kRows` rows of an operand, `kChunksK` chunks deep in each of `kStages` stages. The `Sharers` each
/// fetch 128 of the rows for all.
template <int kRows, int kChunksK, int kStages, class Sharers = Layout<_1>>
class ScaleStages {
  // A row of a TMA box has at most 256 elements, so the chunks travel as the widest.
  using Word = std::uint64_t;
  static constexpr int kChunkWords = sizeof(ScaleChunk) / sizeof(Word);
  static constexpr int kRowChunks = kRows / ScaleChunk::kRows;
  using Tile = Shape<Int<kRowChunks>, Int<kChunksK * kChunkWords>>;
  using Words = decltype(make_layout(Shape<Int<kRowChunks>, Int<kChunksK * kChunkWords>, Int<kStages>>{},
                                     Stride<Int<kChunksK * kChunkWords>, _1, Int<size(Tile{})>>{}));
  using Copy = TmaPairCopy<decltype(make_matrix<Major::K, const Word>(nullptr, 0, 0, 0)), Words, Sharers>;

 public:
  static constexpr int kBytes = Copy::kBytes;                                    ///< What lands in each block's stage.
  static constexpr int kColumns = kRowChunks * kChunksK * ScaleChunk::kColumns;  ///< A stage's room in tensor memory.

  /// The shared memory.
  struct alignas(128) Shared {
    ScaleChunk chunks[kStages][kRowChunks][kChunksK];  ///< By stage, by 128 rows, and by four blocks of K.
  };

  /// Builds the tensor map for an operand of `rows` rows and `k_chunks` chunks along K, on the host.
  Status describe(const ScaleChunk* scales, int rows, int k_chunks) {
    const int words = k_chunks * kChunkWords;
    return copy_.describe(
        make_matrix<Major::K>(reinterpret_cast<const Word*>(scales), ceil_div(rows, ScaleChunk::kRows), words, words));
  }

  /// Fetches the tensor map ahead of its first use.
  TW_DEVICE void prefetch() const { copy_.prefetch(); }

  /// Starts loading step `k` of the `tile`-th kRows rows into `stage`. The leader's `full` is credited.
  TW_DEVICE void load(int tile, int k, Shared& shared, int stage, Mbarrier& full) const {
    const Tensor stages = make_tensor(make_smem_ptr(reinterpret_cast<Word*>(shared.chunks)), Words{});
    copy(copy_.with(full), local_tile(copy_.tensor(), Tile{}, make_coord(tile, k)), stages(_, _, stage));
  }

 private:
  Copy copy_;
};

}  // namespace tw
