#include "review/problems.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <stdexcept>

namespace tw::review {

void require_range(const char* setting, int value, int most) {
  if (value < 1 || value > most)
    throw std::invalid_argument(fmt::format("The adapter's {} is {}, but must be from 1 to {}.", setting, value, most));
}

Result call_launcher(const std::function<bool()>& launch) {
  try {
    if (!launch()) return {"refused"};
  } catch (const std::exception& error) {
    return {"launch-failed", "The launcher threw an exception.", "To refuse a problem, return false from the adapter.",
            error.what()};
  }
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error == cudaSuccess) return {};
  return {"launch-failed", fmt::format("The launch failed with {}.", cudaGetErrorName(error))};
}

Result as_second_call(Result result) {
  if (!result.kind.starts_with("wrong-")) return result;
  return {"wrong-second-call", "The first call was right, but not a second on other buffers. " + result.message,
          "Look for what outlives a call: a cached pointer, size or tensor map, or a counter that is never reset.",
          result.detail};
}

}  // namespace tw::review
