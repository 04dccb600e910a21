// The checks of pointers and strides that the library's calls share.
#pragma once

#include <cstdint>
#include <span>

#include "tilewright/gemm.hpp"

namespace tw::library {

// One mode of a tensor. It is in doubles, since nonsense must not overflow.
struct Mode {
  double extent;
  double stride;  // Without its sign.
};

Mode make_mode(std::int64_t extent, std::int64_t stride);

// That no offset into the tensor can overflow.
Status validate_span(const char* name, std::span<const Mode> modes);
Status validate_span(char name, std::span<const Mode> modes);

// Each mode must step over all that the smaller strides reach. That also refuses the few interleavings that happen not
// to collide.
bool elements_are_apart(std::span<const Mode> modes);

Status validate_alignment(const char* name, const void* pointer, std::uintptr_t bytes);

// A kernel that touched ordinary host memory would take the whole CUDA context down with it.
Status validate_on_device(const char* name, const void* pointer);

// `asked_by` names the function that returned `needed`.
Status validate_workspace(Workspace workspace, std::size_t needed, const char* asked_by);

}  // namespace tw::library
