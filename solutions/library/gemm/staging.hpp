// From the caller's strides to a Call, by way of copies in the workspace where the kernels cannot take them.
#pragma once

#include <cstddef>

#include "gemm/call.hpp"
#include "gemm/repack.hpp"

namespace tw::library {

struct Staging {
  Call call = {};
  Repack before[3] = {};  // A, B and the old C.
  Repack after = {};      // C.
  int* uploaded_rows = nullptr;
  std::size_t bytes = 0;  // Of the workspace that these take.
};

// For valid arguments whose C is not empty. Only the addresses in the result depend on `workspace`. Unless
// `may_swap` is false, a column-major C may be computed as its transpose, with A and B changing sides.
Staging stage(const GemmArguments& arguments, void* workspace, bool may_swap = true);

}  // namespace tw::library
