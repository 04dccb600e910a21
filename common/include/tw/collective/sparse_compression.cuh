/// @file
/// Between a 2:4 matrix with its zeros and its chunks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tw/arch/launch.cuh"
#include "tw/arch/thread.cuh"
#include "tw/atom/sparse_mma_layouts.hpp"
#include "tw/collective/sparse_problem.hpp"

namespace tw {

/// The bits of a matrix of fp16 or bf16, with any strides. `Bits` is `std::uint16_t`, constant or not.
template <class Bits>
struct GroupedMatrix {
  Bits* data = nullptr;            ///< Element (0, 0), in device memory.
  int rows = 0;                    ///< Along M.
  int columns = 0;                 ///< Along K.
  std::int64_t row_stride = 0;     ///< In elements.
  std::int64_t column_stride = 1;  ///< In elements.

  /// The element at `place`, from 0 to 3, of a row's group number `group`; null if that is outside the matrix.
  [[nodiscard]] TW_DEVICE Bits* find(int row, int group, unsigned place) const {
    const int column = 4 * group + static_cast<int>(place);
    return row < rows && column < columns ? data + row * row_stride + column * column_stride : nullptr;
  }
  /// That element, or zero outside the matrix.
  TW_DEVICE std::uint32_t operator()(int row, int group, unsigned place) const {
    const Bits* element = find(row, group, place);
    return element == nullptr ? 0 : *element;
  }
  /// Bit `place` tells whether that element of the group is other than 0 and -0.
  [[nodiscard]] TW_DEVICE unsigned nonzeros(int row, int group) const {
    unsigned mask = 0;
    for (unsigned place = 0; place < 4; ++place) mask |= ((*this)(row, group, place) % 0x8000 != 0 ? 1 : 0) << place;
    return mask;
  }
};

/// The (row, group) in a chunk of a lane's `values[half][lane].pairs[pair]`.
TW_DEVICE Coord<int, int> group_of_pair(int half, int lane, int pair) {
  const auto [row, column] = idx2crd(SparseMmaLayouts::ALayout{}(lane, 4 * pair), Shape<_16, _32>{});
  return make_coord(row, 8 * half + column / 4);
}

/// The (row, group) in a chunk that field number `field` of `metadata[lane]` describes.
TW_DEVICE Coord<int, int> group_of_field(int lane, int field) {
  return idx2crd(SparseMmaLayouts::ELayout{}(lane, field), Shape<_16, _16>{});
}

namespace detail {

template <class Work>
struct ChunkWork {
  Work work;
  int across;
  std::int64_t chunks;
};

template <class Work>
__global__ void for_each_chunk_kernel(const __grid_constant__ ChunkWork<Work> p) {
  const unsigned warps = gridDim.x * blockDim.x / kWarpSize;
  for (std::int64_t chunk = (blockIdx.x * blockDim.x + threadIdx.x) / kWarpSize; chunk < p.chunks; chunk += warps) {
    p.work(chunk, static_cast<int>(chunk / p.across) * SparseChunk::kRows,
           static_cast<int>(chunk % p.across) * (SparseChunk::kColumns / 4));
  }
}

template <class ChoosePlaces>
struct CompressChunk {
  GroupedMatrix<const std::uint16_t> dense;
  SparseChunk* chunks;

  // A group's values and its field belong to different lanes. Both work it out, which is simpler than an exchange.
  TW_DEVICE void operator()(std::int64_t chunk, int first_row, int first_group) const {
    const int lane = lane_index();
    for (int half = 0; half < 2; ++half) {
      SparseChunk::Kept kept;
      TW_UNROLL
      for (int pair = 0; pair < 4; ++pair) {
        const auto [r, g] = group_of_pair(half, lane, pair);
        const int row = first_row + r, group = first_group + g;
        const unsigned places = ChoosePlaces{}(dense.nonzeros(row, group));
        kept.pairs[pair] = dense(row, group, places % 4) | dense(row, group, places / 4 % 4) << 16;
      }
      chunks[chunk].values[half][lane] = kept;
    }
    std::uint32_t word = 0;
    for (int field = 0; field < 8; ++field) {
      const auto [r, g] = group_of_field(lane, field);
      word |= ChoosePlaces{}(dense.nonzeros(first_row + r, first_group + g)) << 4 * field;
    }
    chunks[chunk].metadata[lane] = word;
  }
};

}  // namespace detail

/// Has one warp call `work(number, first row, first group)` for each chunk of a `rows` by `columns` matrix.
template <class Work>
Status for_each_chunk(int rows, int columns, const Work& work, cudaStream_t stream) {
  constexpr int kWarps = 4;
  constexpr std::int64_t kMostBlocks = 1 << 16;
  const std::int64_t chunks = count_chunks(rows, columns);
  const dim3 grid(std::min(ceil_div(chunks, kWarps), kMostBlocks));
  return launch(detail::for_each_chunk_kernel<Work>, {.grid = grid, .threads = kWarps * kWarpSize, .stream = stream},
                detail::ChunkWork<Work>{work, ceil_div(columns, SparseChunk::kColumns), chunks});
}

/// Writes the count_chunks() chunks of `dense`, which must be 2:4. A `ChoosePlaces` turns a group's nonzeros() into its
/// four bits of metadata.
template <class ChoosePlaces>
Status compress_chunks(const GroupedMatrix<const std::uint16_t>& dense, SparseChunk* chunks, cudaStream_t stream) {
  return for_each_chunk(dense.rows, dense.columns, detail::CompressChunk<ChoosePlaces>{dense, chunks}, stream);
}

}  // namespace tw
