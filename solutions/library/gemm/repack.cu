#include <algorithm>
#include <cstdlib>

#include "gemm/repack.hpp"
#include "tw/arch/launch.cuh"
#include "tw/arch/thread.cuh"
#include "tw/layout/integer.hpp"

namespace tw::library {
namespace {

constexpr int kSide = 64;
constexpr int kThreads = 256;
constexpr int kLinesAtOnce = kThreads / kSide;

// One side of a tile's copy. Neighbouring threads take neighbours along the mode with the shorter stride.
template <class Word>
struct Walk {
  template <class Void>
  TW_DEVICE Walk(const StridedMatrix<Void>& matrix, const Repack& copy, int first_row, int first_column, int item) {
    const bool along_rows = std::abs(matrix.column_stride) <= std::abs(matrix.row_stride);
    const int across = thread_index() % kSide;
    const int line = thread_index() / kSide;
    const int row = along_rows ? line : across;
    const int column = along_rows ? across : line;
    const int rows_left = copy.rows - first_row - row;
    const int columns_left = copy.columns - first_column - column;
    first = static_cast<Word*>(matrix.data) + (first_row + row) * matrix.row_stride +
            (first_column + column) * matrix.column_stride + item * matrix.batch_stride;
    step = kLinesAtOnce * (along_rows ? matrix.row_stride : matrix.column_stride);
    lines_left = rows_left <= 0 || columns_left <= 0 ? 0 : along_rows ? rows_left : columns_left;
    staged = row * kPitch + column;
    staged_step = kLinesAtOnce * (along_rows ? kPitch : 1);
  }

  static constexpr int kPitch = kSide + 4 / sizeof(Word);  // An odd number of words: no conflicts either way.
  Word* first;
  std::int64_t step;
  int lines_left;
  int staged;
  int staged_step;
};

template <class Word>
__global__ void __launch_bounds__(kThreads) repack_kernel(const Repack copy) {
  __shared__ Word tile[kSide * Walk<Word>::kPitch];
  for (int item = blockIdx.z; item < copy.items; item += gridDim.z) {
    for (int row = blockIdx.y * kSide; row < copy.rows; row += gridDim.y * kSide) {
      const Walk<const Word> from(copy.from, copy, row, blockIdx.x * kSide, item);
      const Walk<Word> to(copy.to, copy, row, blockIdx.x * kSide, item);
      Word values[kSide / kLinesAtOnce]{};
      TW_UNROLL
      for (int i = 0; i < kSide / kLinesAtOnce; ++i) {
        if (i * kLinesAtOnce < from.lines_left) values[i] = from.first[i * from.step];
      }
      TW_UNROLL
      for (int i = 0; i < kSide / kLinesAtOnce; ++i) tile[from.staged + i * from.staged_step] = values[i];
      __syncthreads();
      TW_UNROLL
      for (int i = 0; i < kSide / kLinesAtOnce; ++i) {
        if (i * kLinesAtOnce < to.lines_left) to.first[i * to.step] = tile[to.staged + i * to.staged_step];
      }
      __syncthreads();
    }
  }
}

struct Parcel {
  int values[kThreads];
  int* to;
};

__global__ void upload_kernel(const __grid_constant__ Parcel parcel) {
  parcel.to[threadIdx.x] = parcel.values[threadIdx.x];
}

}  // namespace

Status repack(const Repack& copy, int element_bytes, cudaStream_t stream) {
  constexpr int kMostBlocks = 65535;  // Along y and z.
  const dim3 grid(ceil_div(copy.columns, kSide), std::min(ceil_div(copy.rows, kSide), kMostBlocks),
                  std::min(copy.items, kMostBlocks));
  const auto kernel = element_bytes == 1   ? repack_kernel<std::uint8_t>
                      : element_bytes == 2 ? repack_kernel<std::uint16_t>
                                           : repack_kernel<std::uint32_t>;
  return launch(kernel, {.grid = grid, .threads = kThreads, .stream = stream}, copy);
}

Status upload(const int* from, int* to, int count, cudaStream_t stream) {
  for (int done = 0; done < count; done += kThreads) {
    const int values = std::min(count - done, kThreads);
    Parcel parcel{.values = {}, .to = to + done};
    std::copy_n(from + done, values, parcel.values);
    TW_TRY(launch(upload_kernel, {.grid = dim3(1), .threads = values, .stream = stream}, parcel));
  }
  return {};
}

}  // namespace tw::library
