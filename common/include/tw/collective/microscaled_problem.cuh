/// @file
/// A GEMM on MXFP8 or NVFP4, whose scales the tensor core applies itself.
#pragma once

#include <cstdint>

#include "tw/atom/scaled_atoms.cuh"
#include "tw/collective/gemm_problem.hpp"

namespace tw {

/// A GemmProblem on K-major operands in `FormatType`, Mxfp8 or Nvfp4. `k`, `lda` and `ldb` count values, not bytes.
///
/// An operand's scales are a row-major matrix of ScaleChunk, as cuBLASLt and CUTLASS store them. Chunks at the edges
/// are whole. Their spare scales along K multiply zeros, so they must not be NaN.
template <class FormatType, class Output>
struct MicroscaledProblem : GemmProblem<typename FormatType::Byte, Output> {
  using Format = FormatType;  ///< Of A and B.

  const ScaleChunk* scales_a = nullptr;  ///< In device memory.
  const ScaleChunk* scales_b = nullptr;  ///< In device memory.

  /// The chunks along K.
  [[nodiscard]] TW_HD constexpr int k_chunks() const { return ceil_div(this->k, ScaleChunk::kBlocks * Format::kBlock); }
  /// The bytes of A, as an (M,K) tensor.
  [[nodiscard]] TW_HD constexpr auto tensor_a() const { return in_bytes().tensor_a(); }
  /// The bytes of B, as an (N,K) tensor.
  [[nodiscard]] TW_HD constexpr auto tensor_b() const { return in_bytes().tensor_b(); }

  /// As GemmProblem::validate(), for the scales too.
  Status validate(int input_alignment = 1, int output_alignment = sizeof(Output)) const {
    const bool multiplies = this->m > 0 && this->n > 0 && this->k > 0;
    if (multiplies && (this->k | this->lda | this->ldb) % Format::kValuesInByte != 0)
      return Status::failure("two 4-bit values share a byte, so k, lda and ldb must be even");
    if (const Status status = in_bytes().validate(input_alignment, output_alignment); !status.ok())
      return Format::kValuesInByte == 1 ? status
                                        : Status::failure("%.160s (counting A and B in bytes)", status.message());
    if (!multiplies) return {};
    TW_TRY(validate_scales('a', scales_a));
    return validate_scales('b', scales_b);
  }

 private:
  using Bytes = GemmProblem<typename Format::Byte, Output>;

  [[nodiscard]] TW_HD constexpr Bytes in_bytes() const {
    Bytes bytes = *this;
    if (bytes.k > 0) bytes.k /= Format::kValuesInByte;
    bytes.lda /= Format::kValuesInByte;
    bytes.ldb /= Format::kValuesInByte;
    return bytes;
  }

  static Status validate_scales(char name, const ScaleChunk* scales) {
    if (scales == nullptr) return Status::failure("scales_%c is a null pointer", name);
    if (reinterpret_cast<std::uintptr_t>(scales) % 16 == 0) return {};
    return Status::failure("scales_%c must start on a 16-byte boundary", name);
  }
};

}  // namespace tw
