// Device memory for the programs that test the simulator. They do without the harness, which has kernels of its own.
#pragma once

#include <stdexcept>
#include <vector>

namespace tw::test {

/// Throws the error's name, unless it is a success.
inline void require_success(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorName(error));
}

template <class T>
class DeviceArray {
 public:
  /// Left unwritten, so that the simulator sees a read that comes too early.
  explicit DeviceArray(std::size_t size) : size_(size) { require_success(cudaMalloc(&data_, size_ * sizeof(T))); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    require_success(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* get() const { return data_; }
  /// Throws if a launch was refused, or has failed.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    require_success(cudaGetLastError());
    require_success(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace tw::test
