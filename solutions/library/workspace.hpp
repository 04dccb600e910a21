// Sharing out a caller's workspace.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tw::library {

inline constexpr std::size_t kWorkspaceAlignment = 256;

// The next `bytes` of a workspace of which `used` are taken. The workspace is null while a plan only counts them.
inline void* take_from(void* workspace, std::size_t& used, std::size_t bytes) {
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(workspace) + used;
  used += (bytes + kWorkspaceAlignment - 1) / kWorkspaceAlignment * kWorkspaceAlignment;
  return reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr): null allows no arithmetic.
}

}  // namespace tw::library
