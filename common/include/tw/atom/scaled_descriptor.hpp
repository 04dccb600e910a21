/// @file
/// The instruction descriptor of a block-scaled `tcgen05.mma`.
#pragma once

#include <cstdint>

#include "tw/atom/instruction_descriptor.hpp"

namespace tw {

inline constexpr UmmaInput kUmmaE2m1{1};  ///< For `.kind::mxf4` and `.kind::mxf4nvf4`.

/// The type of the block scales.
enum class UmmaScale : std::uint8_t { kUe4m3, kUe8m0 };

/// The fields of the descriptor of a dense, block-scaled MMA on K-major operands. Its sums are fp32.
struct ScaledInstructionDescriptor {
  int m = 128;                          ///< Rows: 128 for one block, 256 for a pair.
  int n = 256;                          ///< Columns: a multiple of 8 up to 256.
  UmmaInput input;                      ///< The type of A and B.
  UmmaScale scale = UmmaScale::kUe8m0;  ///< The type of their scales.

  /// What bits() gains if the instruction's scales start at `byte`, 0 to 3, of their columns in tensor memory.
  static constexpr std::uint32_t first_scale(std::uint32_t byte) { return byte << 4 | byte << 29; }

  /// The operand of the instruction; refuses a shape that it cannot have.
  [[nodiscard]] constexpr std::uint32_t bits() const {
    if (m == 64) value::refuse("a block-scaled tcgen05.mma has 128 or 256 rows");
    // The types and the shape are where a plain MMA has them. The bits of its sums' type hold first_scale().
    return InstructionDescriptor{m, n, input, input, UmmaSum{}}.bits() | static_cast<std::uint32_t>(scale) << 23;
  }
};

}  // namespace tw
