/// \file
/// What the driver demands of a tiled tensor map.
#pragma once

#include <cuda.h>

#include "exec/card.hpp"
#include "exec/tensor_map.hpp"

namespace tw::sim {

/// The arguments of `cuTensorMapEncodeTiled`. Enumerations are plain numbers, since a caller may pass any.
struct TensorMapRequest {
  unsigned type;
  unsigned rank;
  std::uint64_t address;
  const cuuint64_t* extents;
  const cuuint64_t* strides;  ///< Of dimension 1 and up.
  const cuuint32_t* box;
  const cuuint32_t* steps;
  unsigned interleave;
  unsigned swizzle;
  unsigned l2_promotion;
  unsigned fill;
};

/// Throws ApiError with a warning that names the broken rule and its numbers.
TensorMap checked_tensor_map(const Card& card, const TensorMapRequest& request);

/// Throws as `checked_tensor_map` does, for a rule that concerns the call rather than the tensor.
[[noreturn]] void refuse_tensor_map(const char* why, const char* cure);

}  // namespace tw::sim
