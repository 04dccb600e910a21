#include "fp8/matrix.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "tw/layout/integer.hpp"

namespace tw::library {
namespace {

constexpr std::int64_t kBlock = 128;

std::array<char, 16> scales_of(const char* name) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "%s.scales", name);
  return text;
}

}  // namespace

ScaleGrid scale_grid(const Fp8Matrix<const void>& matrix, std::int64_t rows, std::int64_t columns) {
  if (matrix.scaling == Scaling::kTensor) return {};
  ScaleGrid grid{matrix.scaling == Scaling::kRowBlocks ? rows : ceil_div(rows, kBlock), ceil_div(columns, kBlock),
                 matrix.scale_row_stride, matrix.scale_column_stride};
  if (grid.row_stride == 0 && grid.column_stride == 0) {
    grid.row_stride = grid.columns;
    grid.column_stride = 1;
  }
  return grid;
}

Status validate_extent(const char* name, std::int64_t extent) {
  if (extent >= 0 && extent <= std::int64_t{1} << 30) return {};
  return Status::failure("%s is %" PRId64 ", but must be from 0 to 2^30", name, extent);
}

Status validate_fp8_shape(const char* name, const Fp8Matrix<const void>& matrix, std::int64_t rows,
                          std::int64_t columns) {
  if (matrix.format != Fp8Format::kE4m3) {
    return Status::failure("%s.format: there is no format number %d", name, static_cast<int>(matrix.format));
  }
  if (matrix.scaling > Scaling::kSquareBlocks) {
    return Status::failure("%s.scaling: there is no scaling number %d", name, static_cast<int>(matrix.scaling));
  }
  if (rows == 0 || columns == 0) return {};
  if (matrix.row_stride < columns) {
    return Status::failure("%s.row_stride is %" PRId64 ", less than the %" PRId64 " elements of a row", name,
                           matrix.row_stride, columns);
  }
  const ScaleGrid grid = scale_grid(matrix, rows, columns);
  TW_TRY(validate_span(name, std::array{make_mode(rows, matrix.row_stride)}));
  TW_TRY(validate_span(scales_of(name).data(),
                       std::array{make_mode(grid.rows, grid.row_stride), make_mode(grid.columns, grid.column_stride)}));
  return validate_alignment(scales_of(name).data(), matrix.scales, sizeof(float));
}

Status validate_fp8_pointers(const char* name, const Fp8Matrix<const void>& matrix) {
  TW_TRY(validate_on_device(name, matrix.data));
  return validate_on_device(scales_of(name).data(), matrix.scales);
}

}  // namespace tw::library
