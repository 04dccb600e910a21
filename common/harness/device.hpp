/// @file
/// The machine that a check runs on, and memory there.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

namespace tw::harness {

/// Whether the simulator stands in for the CUDA runtime.
bool simulated();

/// The simulator's report so far, as JSON; null on a GPU.
const char* simulator_report();

/// Throws std::runtime_error unless `error` is success. `doing` completes the sentence "CUDA could not ...".
void require_cuda(cudaError_t error, const char* doing);

/// An allocation in device memory, not initialised.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  /// Allocates `bytes`; with 0, data() is null.
  explicit DeviceBuffer(std::size_t bytes);
  DeviceBuffer(DeviceBuffer&& other) noexcept;
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept;
  ~DeviceBuffer();

  /// The start of the allocation.
  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_);
  }
  /// Its length.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Overwrites the whole buffer from host memory.
  void upload(const void* source) const;
  /// Waits for the device, then copies the whole buffer to host memory.
  void download(void* destination) const;
  /// Sets every bit, which is NaN in every floating-point type.
  void poison() const;

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// A copy of `values` on the device.
template <class T>
DeviceBuffer to_device(const std::vector<T>& values) {
  DeviceBuffer buffer(values.size() * sizeof(T));
  buffer.upload(values.data());
  return buffer;
}

}  // namespace tw::harness
