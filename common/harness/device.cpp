#include "harness/device.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace tw::harness {
namespace {

using ReportFunction = const char* (*)();

ReportFunction report_function() { return reinterpret_cast<ReportFunction>(dlsym(RTLD_DEFAULT, "twSimReport")); }

}  // namespace

bool simulated() { return report_function() != nullptr; }

const char* simulator_report() { return simulated() ? report_function()() : nullptr; }

void require_cuda(cudaError_t error, const char* doing) {
  if (error != cudaSuccess)
    throw std::runtime_error(std::string("CUDA could not ") + doing + ": " + cudaGetErrorString(error));
}

DeviceBuffer::DeviceBuffer(std::size_t bytes) : bytes_(bytes) {
  if (bytes > 0) require_cuda(cudaMalloc(&data_, bytes), "allocate device memory");
}

DeviceBuffer::DeviceBuffer(DeviceBuffer&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}

DeviceBuffer& DeviceBuffer::operator=(DeviceBuffer&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

DeviceBuffer::~DeviceBuffer() {
  if (data_ != nullptr) cudaFree(data_);
}

void DeviceBuffer::upload(const void* source) const {
  if (bytes_ > 0) require_cuda(cudaMemcpy(data_, source, bytes_, cudaMemcpyHostToDevice), "copy to the device");
}

void DeviceBuffer::download(void* destination) const {
  require_cuda(cudaDeviceSynchronize(), "finish the device's work");  // cudaMemcpy ignores non-blocking streams.
  if (bytes_ > 0) require_cuda(cudaMemcpy(destination, data_, bytes_, cudaMemcpyDeviceToHost), "copy from the device");
}

void DeviceBuffer::poison() const {
  if (bytes_ > 0) require_cuda(cudaMemset(data_, 0xff, bytes_), "fill device memory");
}

}  // namespace tw::harness
