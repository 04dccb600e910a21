/// @file
/// Arrays on the device, for the checks whose kernel is no GEMM.
#pragma once

#include <vector>

#include "harness/device.hpp"
#include "harness/require.hpp"

namespace tw::harness {

/// Elements of type `T` in device memory.
template <class T>
class DeviceVector {
 public:
  /// `count` elements with every bit set: NaN, or -1.
  explicit DeviceVector(std::size_t count) : buffer_(count * sizeof(T)) { buffer_.poison(); }
  /// A copy of `values`.
  explicit DeviceVector(const std::vector<T>& values) : buffer_(to_device(values)) {}

  /// The first element.
  [[nodiscard]] T* data() const { return buffer_.data<T>(); }
  /// Waits for the device, and returns the elements.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(buffer_.bytes() / sizeof(T));
    buffer_.download(values.data());
    return values;
  }

 private:
  DeviceBuffer buffer_;
};

}  // namespace tw::harness
