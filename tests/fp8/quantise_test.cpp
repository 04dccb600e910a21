// tw::quantise gives the very scales and codes that its documentation promises.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <random>

#include "harness/device_vector.hpp"
#include "harness/fp8_fixture.hpp"
#include "tilewright/fp8.hpp"

using namespace tw;
using namespace tw::harness;

namespace {

constexpr Scaling kScalings[] = {Scaling::kTensor, Scaling::kRowBlocks, Scaling::kSquareBlocks};
constexpr int kBlock = 128;

// A row-major matrix of values that every input type holds exactly. Their size differs from block to block.
struct Source {
  Source(int row_count, int column_count) : rows(row_count), columns(column_count), values(1L * rows * columns) {
    std::mt19937 random(rows);
    for (int i = 0; i < std::ssize(values); ++i) {
      const int exponent = (i / columns + i / columns / kBlock + 3 * (i % columns / kBlock)) % 7 - 9;
      values[i] = std::ldexp(static_cast<float>(random() % 255) - 127, exponent);
    }
  }

  int rows;
  int columns;
  std::vector<float> values;
};

struct Form {
  DataType type = DataType::kBf16;
  Scaling scaling = Scaling::kTensor;
  int gap = 0;              // After each row of both matrices.
  bool transposed = false;  // The source and the scales are column-major.
  float given_scale = 0;    // If not 0, every scale is this.
};

template <class T>
DeviceBuffer upload(const Source& source, const StridedMatrix<const void>& strides) {
  std::vector<T> elements((source.rows - 1) * strides.row_stride + (source.columns - 1) * strides.column_stride + 1,
                          T(60000.0f));
  for (int i = 0; i < std::ssize(source.values); ++i) {
    elements[i / source.columns * strides.row_stride + i % source.columns * strides.column_stride] =
        T(source.values[i]);
  }
  DeviceBuffer buffer(elements.size() * sizeof(T));
  buffer.upload(elements.data());
  return buffer;
}

// A Source after quantise().
struct Quantised {
  Quantised(const Source& source, const Form& form)
      : tall(form.scaling == Scaling::kRowBlocks ? 1
             : form.scaling == Scaling::kTensor  ? source.rows
                                                 : kBlock),
        wide(form.scaling == Scaling::kTensor ? source.columns : kBlock),
        scale_rows((source.rows + tall - 1) / tall),
        scale_columns((source.columns + wide - 1) / wide),
        codes((source.rows - 1L) * (source.columns + form.gap) + source.columns),
        scales(std::vector<float>(1L * scale_rows * scale_columns, form.given_scale > 0 ? form.given_scale : 1e9f)),
        matrix{codes.data(), source.columns + form.gap, form.scaling, scales.data()} {
    StridedMatrix<const void> from{nullptr, source.columns + form.gap, 1};
    if (form.transposed) {
      from = {nullptr, 1, source.rows};
      matrix.scale_row_stride = 1;
      matrix.scale_column_stride = scale_rows;
    }
    const DeviceBuffer input = form.type == DataType::kF16    ? upload<__half>(source, from)
                               : form.type == DataType::kBf16 ? upload<__nv_bfloat16>(source, from)
                                                              : upload<float>(source, from);
    from.data = input.data();
    require_ok(quantise({form.type, source.rows, source.columns, from, matrix, form.given_scale > 0}));
    require_cuda(cudaDeviceSynchronize(), "quantise");
  }

  [[nodiscard]] int scale_index(int row, int column) const {
    if (matrix.scale_row_stride == 1) return row / tall + column / wide * scale_rows;
    return row / tall * scale_columns + column / wide;
  }

  int tall;  // The rows and columns that share a scale.
  int wide;
  int scale_rows;
  int scale_columns;
  DeviceVector<std::uint8_t> codes;
  DeviceVector<float> scales;
  Fp8Matrix<void> matrix;
};

void check_quantise(const Source& source, const Form& form) {
  INFO(source.rows, " x ", source.columns, ", type ", form.type, ", scaling ", form.scaling);
  const Quantised result(source, form);
  const std::vector<float> scales = result.scales.to_host();
  std::vector<float> expected(scales.size(), form.given_scale > 0 ? form.given_scale : FLT_MIN);
  for (int i = 0; i < std::ssize(source.values) && form.given_scale == 0; ++i) {
    float& scale = expected[result.scale_index(i / source.columns, i % source.columns)];
    scale = std::fmax(scale, std::fabs(source.values[i]) / 448);
  }
  REQUIRE(scales == expected);

  const std::vector<std::uint8_t> codes = result.codes.to_host();
  int wrong = 0;
  for (int i = 0; i < std::ssize(codes); ++i) {
    const int row = i / (source.columns + form.gap);
    const int column = i % (source.columns + form.gap);
    if (column >= source.columns) {
      wrong += codes[i] != 0xff;
    } else {
      const float reciprocal = 1 / scales[result.scale_index(row, column)];
      wrong += codes[i] != nearest_e4m3(source.values[row * source.columns + column] * reciprocal);
    }
  }
  CHECK(wrong == 0);
}

// The relative error of `a` times the transpose of `b`, from bf16 to bf16, in all rows but the first.
double product_error(const Source& a, Scaling of_a, const Source& b, Scaling of_b) {
  const Quantised narrow_a(a, {.scaling = of_a});
  const Quantised narrow_b(b, {.scaling = of_b});
  const DeviceVector<__nv_bfloat16> c(1L * a.rows * b.rows);
  const DeviceBuffer workspace(1 << 24);
  require_ok(fp8_gemm({DataType::kBf16, a.rows, b.rows, a.columns, narrow_a.matrix, narrow_b.matrix, c.data(), b.rows},
                      {workspace.data(), workspace.bytes()}));
  const std::vector<__nv_bfloat16> sums = c.to_host();
  double error = 0;
  double norm = 0;
  for (int i = b.rows; i < std::ssize(sums); ++i) {
    double exact = 0;
    for (int k = 0; k < a.columns; ++k) {
      exact += double{a.values[i / b.rows * a.columns + k]} * b.values[i % b.rows * a.columns + k];
    }
    error += std::pow(static_cast<float>(sums[i]) - exact, 2);
    norm += exact * exact;
  }
  return std::sqrt(error / norm);
}

}  // namespace

TEST_SUITE("quantise") {
  TEST_CASE("every type and scaling, on whole and short blocks") {
    for (const Scaling scaling : kScalings) {
      for (const DataType type : {DataType::kF16, DataType::kBf16, DataType::kF32}) {
        check_quantise({131, 260}, {.type = type, .scaling = scaling, .gap = 4});
      }
      check_quantise({1, 1}, {.scaling = scaling});
      if (!simulated()) check_quantise({1500, 2056}, {.scaling = scaling});
    }
  }

  TEST_CASE("rows of any alignment, and a transpose") {
    for (const Scaling scaling : kScalings) {
      check_quantise({19, 141}, {.scaling = scaling, .gap = 2});
      check_quantise({130, 141}, {.scaling = scaling, .transposed = true});
    }
  }

  TEST_CASE("given scales are kept, and what is too large for them saturates") {
    for (const Scaling scaling : kScalings) check_quantise({130, 136}, {.scaling = scaling, .given_scale = 0.01f});
  }

  TEST_CASE("zeros stay zeros, NaN stays NaN, and infinity spoils its block") {
    for (const Scaling scaling : kScalings) {
      for (const float odd_one : {0.0f, FLT_TRUE_MIN, FLT_MAX, NAN, INFINITY}) {
        Source source(3, 136);
        std::ranges::fill(source.values, 0);
        source.values[200] = odd_one;
        check_quantise(source, {.type = DataType::kF32, .scaling = scaling});
      }
    }
  }

  TEST_CASE("its results multiply as they are, and block scales survive an outlier that one scale does not") {
    Source a(12, 300);
    const Source b(140, 300);
    CHECK(product_error(a, Scaling::kTensor, b, Scaling::kSquareBlocks) < 0.05);
    a.values[0] = 0x1p24f;
    CHECK(product_error(a, Scaling::kTensor, b, Scaling::kTensor) > 0.5);
    CHECK(product_error(a, Scaling::kRowBlocks, b, Scaling::kTensor) < 0.05);
    CHECK(product_error(a, Scaling::kRowBlocks, b, Scaling::kSquareBlocks) < 0.05);
  }
}
