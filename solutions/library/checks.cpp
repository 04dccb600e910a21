#include "checks.hpp"

#include <cmath>

#include "tw/arch/launch.cuh"
#include "workspace.hpp"

namespace tw::library {

Mode make_mode(std::int64_t extent, std::int64_t stride) {
  return {static_cast<double>(extent), std::fabs(static_cast<double>(stride))};
}

Status validate_span(const char* name, std::span<const Mode> modes) {
  constexpr double kWidestSpan = 0x1p48;  // In elements. No card has that much memory.
  double span = 0;
  double elements = 1;
  for (const Mode& mode : modes) {
    span += (mode.extent - 1) * mode.stride;
    elements *= mode.extent;
  }
  if (elements == 0 || span < kWidestSpan) return {};
  return Status::failure("the strides of %s spread it over more than 2^48 elements", name);
}

Status validate_span(char name, std::span<const Mode> modes) {
  const char text[] = {name, 0};
  return validate_span(text, modes);
}

bool elements_are_apart(std::span<const Mode> modes) {
  for (const Mode& mode : modes) {
    double reach = 0;
    for (const Mode& other : modes) {
      if (&other != &mode && other.stride <= mode.stride) reach += (other.extent - 1) * other.stride;
    }
    if (mode.extent > 1 && mode.stride <= reach) return false;
  }
  return true;
}

Status validate_alignment(const char* name, const void* pointer, std::uintptr_t bytes) {
  if (reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0) return {};
  return Status::failure("%s is at %p, but must be on a %d-byte boundary", name, pointer, static_cast<int>(bytes));
}

Status validate_on_device(const char* name, const void* pointer) {
  if (pointer == nullptr) return Status::failure("%s is a null pointer", name);
  cudaPointerAttributes place{};
  TW_TRY(cuda_status(cudaPointerGetAttributes(&place, pointer), "look up a pointer"));
  if (place.type != cudaMemoryTypeUnregistered) return {};
  int device = 0;
  int reads_host_memory = 0;
  TW_TRY(cuda_status(cudaGetDevice(&device), "find the current device"));
  TW_TRY(cuda_status(cudaDeviceGetAttribute(&reads_host_memory, cudaDevAttrPageableMemoryAccess, device),
                     "ask which memory the device reaches"));
  return reads_host_memory ? Status() : Status::failure("%s is not in memory that the device can reach", name);
}

Status validate_workspace(Workspace workspace, std::size_t needed, const char* asked_by) {
  if (needed == 0) return {};
  if (workspace.bytes < needed) {
    return Status::failure("workspace has %zu bytes, but %s() asks for %zu", workspace.bytes, asked_by, needed);
  }
  TW_TRY(validate_on_device("workspace", workspace.data));
  return validate_alignment("workspace", workspace.data, kWorkspaceAlignment);
}

}  // namespace tw::library
