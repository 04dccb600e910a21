// Rounding to e4m3. A block holds 128 x 128 elements in registers, so with block scales each is read only once.
#include <cuda_fp8.h>

#include <array>
#include <cfloat>
#include <cinttypes>

#include "card.hpp"
#include "fp8/matrix.hpp"
#include "gemm/call.hpp"
#include "tw/arch/launch.cuh"
#include "tw/arch/number_types.cuh"
#include "tw/arch/thread.cuh"

namespace tw {
namespace {

using namespace library;

constexpr float kLargestCode = 448;
constexpr int kSide = 128;
constexpr int kThreads = 256;
constexpr int kRun = 8;  // The neighbours that one thread takes of a row.
constexpr int kLanesInRow = kSide / kRun;
constexpr int kRowsAtOnce = kThreads / kLanesInRow;
constexpr int kOwnRows = kSide / kRowsAtOnce;

struct Pass {
  StridedMatrix<const void> from;
  Fp8Matrix<void> to;  // With the strides of its ScaleGrid.
  int rows;
  int columns;
  bool finds_scales;
  bool rounds;
};

template <class T>
struct alignas(kRun * sizeof(T)) Run {
  T elements[kRun];
};

template <class T>
TW_DEVICE bool holds_runs(const T* data, std::int64_t row_stride) {
  return (reinterpret_cast<std::uintptr_t>(data) | row_stride * sizeof(T)) % sizeof(Run<T>) == 0;
}

// This thread's runs: from `column` on, of every kRowsAtOnce-th row from `row` on. What lies outside is 0.
template <class T>
TW_DEVICE void load_runs(const Pass& pass, int row, int column, Run<T> (&runs)[kOwnRows]) {
  const auto* data = static_cast<const T*>(pass.from.data);
  const bool whole =
      column + kRun <= pass.columns && pass.from.column_stride == 1 && holds_runs(data, pass.from.row_stride);
  TW_UNROLL
  for (Run<T>& run : runs) run = {};
  const T* first = data + row * pass.from.row_stride + column * pass.from.column_stride;
  const std::int64_t step = kRowsAtOnce * pass.from.row_stride;
  if (whole) {
    TW_UNROLL
    for (int i = 0; i < kOwnRows; ++i) {
      if (row + i * kRowsAtOnce < pass.rows) runs[i] = *reinterpret_cast<const Run<T>*>(first + i * step);
    }
    return;
  }
  TW_UNROLL
  for (int i = 0; i < kOwnRows; ++i) {
    TW_UNROLL
    for (int j = 0; j < kRun; ++j) {
      if (row + i * kRowsAtOnce < pass.rows && column + j < pass.columns) {
        runs[i].elements[j] = first[i * step + j * pass.from.column_stride];
      }
    }
  }
}

template <class T>
TW_DEVICE void store_run(const Pass& pass, int row, int column, const Run<T>& run, float scale) {
  const float reciprocal = 1 / scale;
  Run<std::uint8_t> codes;
  TW_UNROLL
  for (int j = 0; j < kRun; j += 2) {
    const float2 pair{static_cast<float>(run.elements[j]) * reciprocal,
                      static_cast<float>(run.elements[j + 1]) * reciprocal};
    const std::uint16_t both = __nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, __NV_E4M3);
    codes.elements[j] = both;
    codes.elements[j + 1] = both >> 8;
  }
  auto* data = static_cast<std::uint8_t*>(pass.to.data);
  std::uint8_t* first = data + row * pass.to.row_stride + column;
  if (column + kRun <= pass.columns && holds_runs(data, pass.to.row_stride)) {
    *reinterpret_cast<Run<std::uint8_t>*>(first) = codes;
    return;
  }
  TW_UNROLL
  for (int j = 0; j < kRun; ++j) {
    if (column + j < pass.columns) first[j] = codes.elements[j];
  }
}

template <class T>
TW_DEVICE float largest_magnitude(const Run<T>& run) {
  float largest = 0;
  TW_UNROLL
  for (const T element : run.elements) largest = fmaxf(largest, fabsf(static_cast<float>(element)));
  return largest;
}

template <int kLanes>
TW_DEVICE float largest_of_lanes(float value) {
  TW_UNROLL
  for (int step = kLanes / 2; step > 0; step /= 2) value = fmaxf(value, __shfl_xor_sync(kFullMask, value, step));
  return value;
}

TW_DEVICE float largest_of_block(float value) {
  __shared__ float of_warps[kThreads / kWarpSize];
  value = largest_of_lanes<kWarpSize>(value);
  if (lane_index() == 0) of_warps[thread_index() / kWarpSize] = value;
  __syncthreads();
  TW_UNROLL
  for (const float other : of_warps) value = fmaxf(value, other);
  return value;
}

// The floor keeps the reciprocal finite, so that a block of zeros stays zeros.
TW_DEVICE float scale_for(float largest) { return fmaxf(largest / kLargestCode, FLT_MIN); }

template <class T>
__global__ void __launch_bounds__(kThreads) quantise_kernel(const __grid_constant__ Pass pass) {
  const unsigned tiles_in_row = ceil_div(pass.columns, kSide);
  const auto tile_row = static_cast<int>(blockIdx.x / tiles_in_row);
  const auto tile_column = static_cast<int>(blockIdx.x % tiles_in_row);
  const int first_row = tile_row * kSide + thread_index() / kLanesInRow;
  const int column = tile_column * kSide + thread_index() % kLanesInRow * kRun;
  Run<T> runs[kOwnRows];
  load_runs(pass, first_row, column, runs);

  const bool by_rows = pass.to.scaling == Scaling::kRowBlocks;
  const auto scale_at = [&](int row) -> float& {
    return pass.to.scales[row * pass.to.scale_row_stride + tile_column * pass.to.scale_column_stride];
  };
  float scale = 0;
  if (pass.finds_scales && !by_rows) {
    float largest = 0;
    TW_UNROLL
    for (const Run<T>& run : runs) largest = fmaxf(largest, largest_magnitude(run));
    scale = scale_for(largest_of_block(largest));
    if (thread_index() == 0 && pass.to.scaling == Scaling::kSquareBlocks) scale_at(tile_row) = scale;
    // Positive floats are ordered as their bits are.
    if (thread_index() == 0 && pass.to.scaling == Scaling::kTensor) {
      atomicMax(reinterpret_cast<int*>(pass.to.scales), __float_as_int(scale));
    }
  } else if (!by_rows) {
    scale = scale_at(tile_row);
  }
  if (!pass.rounds) return;

  TW_UNROLL
  for (int i = 0; i < kOwnRows; ++i) {
    const int row = first_row + i * kRowsAtOnce;
    if (by_rows && pass.finds_scales) scale = scale_for(largest_of_lanes<kLanesInRow>(largest_magnitude(runs[i])));
    if (row >= pass.rows) continue;
    if (by_rows && !pass.finds_scales) scale = scale_at(row);
    if (by_rows && pass.finds_scales && column % kSide == 0) scale_at(row) = scale;
    store_run(pass, row, column, runs[i], scale);
  }
}

std::int64_t tiles_of(const QuantiseArguments& p) {
  return ceil_div(p.rows, std::int64_t{kSide}) * ceil_div(p.columns, std::int64_t{kSide});
}

Status validate(const QuantiseArguments& p) {
  if (p.type > DataType::kF32) return Status::failure("there is no type number %d", static_cast<int>(p.type));
  TW_TRY(validate_extent("rows", p.rows));
  TW_TRY(validate_extent("columns", p.columns));
  TW_TRY(validate_fp8_shape("to", p.to, p.rows, p.columns));
  if (tiles_of(p) == 0) return {};
  if (tiles_of(p) > INT32_MAX) {
    return Status::failure("a matrix of %" PRId64 " by %" PRId64 " has too many tiles for one launch", p.rows,
                           p.columns);
  }
  const ScaleGrid grid = scale_grid(p.to, p.rows, p.columns);
  if (!p.keep_scales && !elements_are_apart(std::array{make_mode(grid.rows, grid.row_stride),
                                                       make_mode(grid.columns, grid.column_stride)})) {
    return Status::failure("to.scales overlap: there are %" PRId64 " by %" PRId64 ", with strides %" PRId64
                           " and %" PRId64,
                           grid.rows, grid.columns, grid.row_stride, grid.column_stride);
  }
  TW_TRY(validate_span("from",
                       std::array{make_mode(p.rows, p.from.row_stride), make_mode(p.columns, p.from.column_stride)}));
  TW_TRY(validate_alignment("from", p.from.data, bytes_of(p.type)));
  TW_TRY(validate_on_device("from", p.from.data));
  TW_TRY(validate_fp8_pointers("to", p.to));
  if (p.to.data == p.from.data) return Status::failure("to is the same memory as from, and would overwrite it");
  Card card;
  TW_TRY(find_card(card));
  if (card.generation < 9)
    return Status::failure("this card has compute capability %d, and tw::quantise needs 9", card.generation);
  return {};
}

}  // namespace

Status quantise(const QuantiseArguments& arguments, cudaStream_t stream) {
  TW_TRY(validate(arguments));
  if (tiles_of(arguments) == 0) return {};
  Pass pass{.from = arguments.from,
            .to = arguments.to,
            .rows = static_cast<int>(arguments.rows),
            .columns = static_cast<int>(arguments.columns),
            .finds_scales = !arguments.keep_scales,
            .rounds = true};
  const ScaleGrid grid = scale_grid(arguments.to, arguments.rows, arguments.columns);
  pass.to.scale_row_stride = grid.row_stride;
  pass.to.scale_column_stride = grid.column_stride;
  const auto kernel = arguments.type == DataType::kF16    ? quantise_kernel<half_t>
                      : arguments.type == DataType::kBf16 ? quantise_kernel<bfloat16_t>
                                                          : quantise_kernel<float>;
  const LaunchShape shape{.grid = dim3(tiles_of(arguments)), .threads = kThreads, .stream = stream};
  if (pass.finds_scales && pass.to.scaling == Scaling::kTensor) {
    Pass search = pass;  // No element can be rounded until all have been seen.
    search.rounds = false;
    pass.finds_scales = false;
    TW_TRY(cuda_status(cudaMemsetAsync(pass.to.scales, 0, sizeof(float), stream), "clear the scale"));
    TW_TRY(launch(kernel, shape, search));
  }
  return launch(kernel, shape, pass);
}

}  // namespace tw
