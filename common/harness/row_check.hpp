/// @file
/// The check of a softmax or LayerNorm kernel's result, for doctest test cases.
#pragma once

#include <vector>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/row_reference.hpp"
#include "harness/seed.hpp"

namespace tw::harness {

/// A value between -4 and 4 that looks random.
inline float scattered(int row, int column) {
  const std::uint32_t bits = (static_cast<std::uint32_t>(row + class_seed()) * 40503 + column + 1) * 2654435761u;
  return static_cast<float>((bits ^ bits >> 15) * 2246822519u >> 16) / 8192 - 4;
}

/// An input and an output on the host and on the device, with NaN between their rows.
class RowFixture {
 public:
  using T = __nv_bfloat16;                          ///< The elements.
  using Contents = float (*)(int row, int column);  ///< Gives each element of the input.

  /// The matrices of `rows` by `columns`.
  RowFixture(int rows, int columns, Contents contents)
      : rows_(rows),
        columns_(columns),
        in_(matrix(rows, columns, columns + 16, contents)),
        device_in_(in_),
        device_out_(std::size_t{1} * rows * (columns + 32)) {}

  /// A host matrix whose rows are `ld` apart.
  static std::vector<T> matrix(int rows, int columns, std::size_t ld, Contents contents) {
    std::vector<T> elements(rows * ld, T(__nv_bfloat16_raw{0xffff}));
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) elements[row * ld + column] = T(contents(row, column));
    }
    return elements;
  }

  /// The problem for a kernel.
  [[nodiscard]] RowProblem<T> on_device() const { return problem(device_in_.data(), device_out_.data()); }
  /// Waits for the device, and returns the problem for the reference.
  RowProblem<T> on_host() {
    out_ = device_out_.to_host();
    return problem(in_.data(), out_.data());
  }

 private:
  RowProblem<T> problem(const T* in, T* out) const { return {rows_, columns_, in, columns_ + 16, out, columns_ + 32}; }

  int rows_;
  int columns_;
  std::vector<T> in_;
  std::vector<T> out_;
  DeviceVector<T> device_in_;
  DeviceVector<T> device_out_;
};

/// Launches `softmax` once, and fails the test case unless its output is right.
inline void check_softmax(Status (*softmax)(const RowProblem<__nv_bfloat16>&, cudaStream_t), int rows, int columns,
                          RowFixture::Contents contents = scattered) {
  RowFixture fixture(rows, columns, contents);
  require_ok(softmax(fixture.on_device(), nullptr));
  require_no_fault(softmax_fault(fixture.on_host()));
}

/// As check_softmax(), for LayerNorm.
inline void check_layer_norm(Status (*layer_norm)(const LayerNormProblem<__nv_bfloat16>&, cudaStream_t), int rows,
                             int columns, RowFixture::Contents contents = scattered) {
  RowFixture fixture(rows, columns, contents);
  const std::vector weights =
      RowFixture::matrix(2, columns, columns, [](int row, int column) { return scattered(-1 - row, column) / 2; });
  const DeviceVector<__nv_bfloat16> device(weights);
  require_ok(layer_norm({fixture.on_device(), device.data(), device.data() + columns, 0.25f}, nullptr));
  require_no_fault(layer_norm_fault({fixture.on_host(), weights.data(), weights.data() + columns, 0.25f}));
}

}  // namespace tw::harness
