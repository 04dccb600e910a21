// What quantise() and fp8_gemm() both need to know of an Fp8Matrix.
#pragma once

#include "checks.hpp"
#include "tilewright/fp8.hpp"

namespace tw::library {

// Where the scales of an Fp8Matrix lie, with its defaults filled in. With one scale, both strides are 0.
struct ScaleGrid {
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 0;
};

ScaleGrid scale_grid(const Fp8Matrix<const void>& matrix, std::int64_t rows, std::int64_t columns);

Status validate_extent(const char* name, std::int64_t extent);

// All that can be checked with null pointers. `name` is that of the member of the arguments.
Status validate_fp8_shape(const char* name, const Fp8Matrix<const void>& matrix, std::int64_t rows,
                          std::int64_t columns);

// For a matrix that is not empty.
Status validate_fp8_pointers(const char* name, const Fp8Matrix<const void>& matrix);

}  // namespace tw::library
