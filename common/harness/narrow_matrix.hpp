/// @file
/// Operands of 8 or 4 bits, with or without block scales, made from the bf16 operands of a GemmFixture.
#pragma once

#include <cstdint>

#include "harness/device.hpp"
#include "harness/matrix.hpp"

namespace tw::harness {

/// How an operand is stored.
enum class Narrow : std::uint8_t {
  kE4m3,   ///< One byte for each value.
  kE5m2,   ///< One byte for each value.
  kMxfp8,  ///< e4m3, times a power of two for every 32 values along K.
  kNvfp4,  ///< e2m1, two to a byte with the first in the low half, times an e4m3 for every 16 values along K.
};

/// A copy of a bf16 (M or N, K) matrix in a narrow format.
///
/// bf16 holds every such value exactly, so the original is overwritten with what the copy stands for, and the usual
/// reference then judges the product. Scales are chosen at random, so that a kernel which takes the wrong one fails.
class NarrowMatrix {
 public:
  /// The copy has the same major mode and `ld`, in values, as `original`, and NaN in its gaps if the format has one.
  NarrowMatrix(const Matrix& original, Narrow format);

  /// The values, in device memory.
  [[nodiscard]] const void* values() const { return values_.data(); }
  /// The scales, in device memory: 512 bytes for each 128 rows and 4 blocks, K first. Within those, the scale of row
  /// `r` and block `b` is byte `r % 32 * 16 + r / 32 * 4 + b`. The padding holds ones.
  [[nodiscard]] const void* scales() const { return scales_.data(); }

 private:
  DeviceBuffer values_;
  DeviceBuffer scales_;
};

}  // namespace tw::harness
