/// \file
/// What the tensor cores of one block or a pair do for one `tcgen05.mma`.
#pragma once

#include <array>
#include <cstdint>

#include "check/tensor_shadow.hpp"
#include "exec/tcgen05_descriptors.hpp"

namespace tw::sim {

/// The operands of one thread's MMA.
struct TensorProduct {
  MmaForm form;
  InstructionDescriptor shape;
  TensorAddress d;
  uint64_t a = 0;  ///< A descriptor, or an address in tensor memory.
  uint64_t b = 0;
  TensorAddress a_scales, b_scales;
  bool accumulates = false;
  unsigned input_shift = 0;                       ///< The accumulator is first divided by 2 to this power.
  std::array<TensorRegion::Lanes, 2> disabled{};  ///< The lanes of each block that keep their values.
};

/// Checks and executes the product for `lane`, and returns its event. Throws BadDescriptor.
EventId multiply_in_tensor_memory(Warp& warp, unsigned lane, const TensorProduct& product);

}  // namespace tw::sim
