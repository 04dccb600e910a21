/// @file
/// Block-scaled `tcgen05.mma`: its formats, the way of the scales into tensor memory, and the atom.
#pragma once

#include <cuda_fp8.h>

#include <cstdint>

#include "tw/atom/scaled_descriptor.hpp"
#include "tw/atom/umma_atoms.cuh"

namespace tw {

/// Two e2m1 values; the first is in the low four bits.
enum class E2m1Pair : std::uint8_t {};

/// MXFP8: e4m3 values, and a power of two (ue8m0) for every 32 along K.
struct Mxfp8 {
  using Byte = float_e4m3_t;                              ///< A byte of an operand.
  using Kind = UmmaKindMxfp8;                             ///< The instruction.
  static constexpr int kValuesInByte = 1;                 ///< Values in a Byte.
  static constexpr int kBlock = 32;                       ///< Values that share a scale.
  static constexpr UmmaInput kInput = kUmmaE4m3;          ///< The values, for the descriptor.
  static constexpr UmmaScale kScale = UmmaScale::kUe8m0;  ///< The scales, for the descriptor.
};

/// NVFP4: e2m1 values, and a positive e4m3 for every 16 along K.
struct Nvfp4 {
  using Byte = E2m1Pair;                                  ///< A byte of an operand.
  using Kind = UmmaKindNvfp4;                             ///< The instruction.
  static constexpr int kValuesInByte = 2;                 ///< Values in a Byte.
  static constexpr int kBlock = 16;                       ///< Values that share a scale.
  static constexpr UmmaInput kInput = kUmmaE2m1;          ///< The values, for the descriptor.
  static constexpr UmmaScale kScale = UmmaScale::kUe4m3;  ///< The scales, for the descriptor.
};

/// The scales of 128 rows for four successive blocks of K: the unit in which scales are stored and moved.
struct alignas(16) ScaleChunk {
  static constexpr int kRows = 128;   ///< Rows of the operand.
  static constexpr int kBlocks = 4;   ///< Scales in each row.
  static constexpr int kColumns = 4;  ///< The columns that it takes in tensor memory.
  /// From (row, block) to the byte.
  using Order = Layout<Shape<Shape<_32, _4>, _4>, Stride<Stride<_16, _4>, _1>>;

  std::uint8_t bytes[kRows * kBlocks];  ///< The scales.
};

/// `tcgen05.cp` of a ScaleChunk, for MMAs across `kBlocks` blocks.
template <int kBlocks>
struct SM100_UTCCP_4x32dp128bit {};

/// Starts copying `chunk`, in shared memory, to the four columns from `address`. In a pair, each block's own chunk goes
/// to its own columns. The thread that issues the MMAs calls this, and its later MMAs see the copy.
template <int kBlocks>
TW_DEVICE void copy(SM100_UTCCP_4x32dp128bit<kBlocks> /*atom*/, const ScaleChunk& chunk, std::uint32_t address) {
  using Rows = Layout<Shape<_32, _16>, Stride<_16, _1>>;
  const Tensor rows = make_tensor(make_smem_ptr(chunk.bytes), Rows{});
  tmem_copy_to_all_warps<kBlocks>(address, make_umma_desc<Major::K>(rows).bits());
}

/// Block-scaled `tcgen05.mma` on K-major operands in shared memory, with 128 rows in each of `kBlocks` blocks. The
/// operands are shared out as for SM100_MMA_2x1SM_SS, but each block needs the scales of all `N` rows of B.
template <int N, class Format, int kBlocks>
struct SM100_MMA_SCALED_SS {
  static_assert(N % ScaleChunk::kRows == 0, "B's scales come in chunks of 128 rows");

  /// The instruction descriptor, for scales from byte 0.
  static constexpr std::uint32_t kInstruction =
      ScaledInstructionDescriptor{kTmemLanes * kBlocks, N, Format::kInput, Format::kScale}.bits();
  /// The scales that one instruction takes of each row.
  static constexpr int kScales = 32 * Format::kValuesInByte / Format::kBlock;

  bool accumulates = true;     ///< Whether gemm() adds to the sums, or overwrites them.
  std::uint32_t scales_a = 0;  ///< See with().
  std::uint32_t scales_b = 0;  ///< See with().

  /// The atom for a gemm() that adds to its sums only if `keep` is true.
  static TW_DEVICE SM100_MMA_SCALED_SS accumulate(bool keep) { return {keep}; }

  /// The same, with the scales at these addresses of tensor memory. An operand's chunks lie side by side: first those
  /// of all its rows for the first four blocks of K, then those for the next four.
  [[nodiscard]] TW_DEVICE SM100_MMA_SCALED_SS with(std::uint32_t a, std::uint32_t b) const {
    return {accumulates, a, b};
  }
};

/// As gemm() of an UmmaAtom, on tiles of `Format::Byte`, with each value times its scale.
template <int N, class Format, int kBlocks, AnyTensor A, AnyTensor B, AnyTensor C>
TW_DEVICE void gemm(SM100_MMA_SCALED_SS<N, Format, kBlocks> mma, const A& a, const B& b, const C& c) {
  using OperandsA = detail::UmmaOperands<Major::K, A>;
  using OperandsB = detail::UmmaOperands<Major::K, B>;
  detail::require_umma_tiles<typename Format::Byte, N, kBlocks, A, B, C>();
  TW_UNROLL
  for (int k = 0; k < OperandsA::kSteps; ++k) {
    const int column = k * mma.kScales / ScaleChunk::kBlocks * ScaleChunk::kColumns;
    const std::uint32_t byte = k * mma.kScales % ScaleChunk::kBlocks;
    umma_scaled<typename Format::Kind, kBlocks>(c.data().address, OperandsA::at(a, k), OperandsB::at(b, k),
                                                mma.kInstruction | ScaledInstructionDescriptor::first_scale(byte),
                                                mma.scales_a + column, mma.scales_b + N / ScaleChunk::kRows * column,
                                                k > 0 || mma.accumulates);
  }
}

}  // namespace tw
