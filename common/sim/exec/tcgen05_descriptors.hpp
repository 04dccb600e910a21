/// \file
/// Decodes and checks the descriptors of `tcgen05.mma` and `tcgen05.cp`.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "exec/matrix_descriptor.hpp"

namespace tw::sim {

/// Says in a sentence which rule of the ISA a descriptor breaks.
class BadDescriptor : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class MmaKind : uint8_t { kF16, kTf32, kF8F6F4, kI8, kMxF8F6F4, kMxF4, kMxF4NvF4 };

/// What the modifiers of a `tcgen05.mma` say.
struct MmaForm {
  MmaKind kind = MmaKind::kF16;
  uint8_t cta_group = 1;
  uint8_t scales = 0;  ///< Scale factors for each row of A and of B; 0 without block scaling.
  bool a_is_in_tensor_memory = false;

  /// Whether two elements share a byte.
  [[nodiscard]] bool is_four_bit() const { return kind >= MmaKind::kMxF4; }
};

struct InstructionDescriptor {
  struct Matrix {
    Type type = Type::kF16;  ///< kU4 stands for e2m1.
    bool is_k_major = true;
    bool is_negated = false;
    unsigned scale_byte = 0;  ///< The first of a cell's bytes that hold this instruction's scale factors.
  };

  unsigned m = 0, n = 0, k = 0;
  Matrix a, b;
  Type d = Type::kF32;
  bool saturates = false;
  bool scales_are_ue8m0 = false;  ///< Otherwise ue4m3.

  /// Throws BadDescriptor, or Unsupported.
  static InstructionDescriptor decode(uint32_t bits, const MmaForm& form);
};

/// Decodes the shared-memory descriptor of an operand called `name`. Throws BadDescriptor.
MatrixDescriptor decode_shared_descriptor(uint64_t bits, const InstructionDescriptor::Matrix& matrix, const char* name);

}  // namespace tw::sim
