#include "harness/matrix_pair.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "harness/counters.hpp"
#include "harness/device.hpp"
#include "harness/error_map.hpp"
#include "harness/require.hpp"

namespace tw::harness {
namespace {

constexpr float kScale = 3;
constexpr float kAroundY = -1;  // Not NaN, which a stray copy from around X, or a stray sum, would leave as it is.
constexpr int kSectorBytes = 32;

// Whole numbers, so that every result is exact.
float x_at(int row, int column) { return static_cast<float>(1000 * row + column); }
float old_y_at(int row, int column) { return static_cast<float>(1 + (row + 3 * column) % 7); }
float not_a_number(int /*row*/, int /*column*/) { return NAN; }

float expected_at(PairOperation operation, int row, int column) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): swapping them is the transpose.
  if (operation == PairOperation::kTranspose) return x_at(column, row);
  return operation == PairOperation::kCopy ? x_at(row, column) : kScale * x_at(row, column) + old_y_at(row, column);
}

// The allocation ends with the last element, so that the simulator sees any overrun.
class PlacedMatrix {
 public:
  PlacedMatrix(int rows, int columns, Placement placement, float around, float (*value_at)(int, int))
      : start_(placement.start),
        shape_{.rows = rows, .columns = columns, .ld = columns + placement.gap},
        buffer_((start_ + shape_.span()) * sizeof(float)) {
    std::vector<float> values(start_ + shape_.span(), around);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column)
        values[start_ + row * shape_.ld + column] = value_at(row, column);
    }
    buffer_.upload(values.data());
  }

  [[nodiscard]] float* data() const { return buffer_.data<float>() + start_; }
  [[nodiscard]] std::int64_t ld() const { return shape_.ld; }

  // What is wrong with this matrix as the result of `operation`; empty if nothing is.
  [[nodiscard]] std::string fault(PairOperation operation) const {
    std::vector<float> values(start_ + shape_.span());
    buffer_.download(values.data());
    if (!std::all_of(values.begin(), values.begin() + start_, [](float value) { return value == kAroundY; }))
      return "the kernel wrote before the start of Y";

    std::vector<Verdict> verdicts(shape_.span(), Verdict::kRight);
    std::int64_t wrong = 0;
    std::string first;
    for (std::int64_t at = 0; at < shape_.span(); ++at) {
      const auto row = static_cast<int>(at / shape_.ld);
      const auto column = static_cast<int>(at % shape_.ld);
      const float actual = values[start_ + at];
      if (column >= shape_.columns) {
        if (actual != kAroundY) return fmt::format("the kernel wrote outside Y, past the end of row {}", row);
      } else if (const float expected = expected_at(operation, row, column); actual != expected) {
        verdicts[at] = std::isnan(actual) ? Verdict::kNotANumber : Verdict::kWrong;
        if (wrong++ == 0) first = fmt::format("Y({},{}): expected {}, got {}", row, column, expected, actual);
      }
    }
    if (wrong == 0) return {};
    return fmt::format(
        "{} of the {} elements of Y are wrong. The first is {}.\nX(row,column) is 1000 * row + column. NaN means "
        "that an element was never written, or that a read strayed outside X.\n{}",
        wrong, std::int64_t{shape_.rows} * shape_.columns, first, error_map(shape_, verdicts.data()));
  }

 private:
  int start_;
  Matrix shape_;
  DeviceBuffer buffer_;
};

std::string run(const PairKernel& kernel, const PairCase& problem) {
  const bool turned = kernel.operation == PairOperation::kTranspose;
  const PlacedMatrix x(problem.rows, problem.columns, problem.x, NAN, x_at);
  const PlacedMatrix y(turned ? problem.columns : problem.rows, turned ? problem.rows : problem.columns, problem.y,
                       kAroundY, kernel.operation == PairOperation::kScaledAdd ? old_y_at : not_a_number);
  const Status status =
      kernel.launch({problem.rows, problem.columns, x.data(), x.ld(), y.data(), y.ld(), kScale}, nullptr);
  if (!status.ok()) return problem.may_refuse ? "" : fmt::format("the launch failed: {}", status.message());
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess)
    return fmt::format("the kernel stopped with an error: {}", cudaGetErrorString(error));
  return y.fault(kernel.operation);
}

}  // namespace

void check_pair(const PairKernel& kernel, const PairCase& problem) {
  require_no_fault(run(kernel, problem), fmt::format("X is {} x {}: ", problem.rows, problem.columns));
}

void check_pair_traffic(const PairKernel& kernel, const PairCase& problem) {
  check_pair(kernel, problem);
  const std::int64_t stored = std::int64_t{problem.rows} * problem.columns * std::int64_t{sizeof(float)};
  const std::int64_t loaded = kernel.operation == PairOperation::kScaledAdd ? 2 * stored : stored;
  require_at_most("global_load_bytes", loaded, "Each element should be loaded once, by one thread.");
  require_at_most("global_store_bytes", stored, "Each element should be stored once, by one thread.");
  require_at_most("global_load_sectors", loaded / kSectorBytes,
                  "In one load, the lanes of a warp should take neighbours in a row, with no gaps between them.");
  require_at_most("global_store_sectors", stored / kSectorBytes,
                  "In one store, the lanes of a warp should take neighbours in a row of Y, with no gaps between them.");
}

}  // namespace tw::harness
