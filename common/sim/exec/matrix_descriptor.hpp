/// \file
/// Reads an operand of an asynchronous MMA from shared memory, as its 64-bit descriptor lays it out.
#pragma once

#include <cstdint>

#include "exec/memory_access.hpp"

namespace tw::sim {

struct MatrixDescriptor {
  /// Every instruction reads this much of K.
  static constexpr unsigned kDepthBytes = 32;

  uint32_t start = 0, leading_offset = 0, stride_offset = 0;  ///< In bytes.
  uint32_t base_offset = 0;                                   ///< The row of 128 bytes at which the swizzle begins.
  uint32_t span = 16;                                         ///< The swizzle's width; 16 for none.
  bool is_k_major = true;
  bool swaps_32_bytes = false;  ///< The 128-byte swizzle that moves pieces in twos, and repeats after 4 lines.

  /// Decodes `wgmma`'s format.
  static MatrixDescriptor from_wgmma(uint64_t bits, bool is_k_major);

  /// Reads `rows` rows (of M or N) from `first_row` on. A K-major operand comes out as `rows` by K, and an MN-major one
  /// as K by `rows`. With no `values`, only the checks run.
  void read(MemoryAccess& access, unsigned rank, Type type, unsigned first_row, unsigned rows, float* values) const;
  /// The same without widening, for `depth_bytes` of K, as `lane` of the issuing warp.
  void fetch(MemoryAccess& access, unsigned lane, unsigned rank, unsigned element_bytes, unsigned first_row,
             unsigned rows, unsigned depth_bytes, std::byte* packed) const;
};

}  // namespace tw::sim
