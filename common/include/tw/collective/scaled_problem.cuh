/// @file
/// GEMMs on 8-bit floats, each of which stands for its own value times a scale.
#pragma once

#include <cuda_fp8.h>

#include <cstdint>

#include "tw/collective/linear_combination.cuh"

namespace tw {

/// The columns of K that share a scale, and the rows of B that do.
inline constexpr int kScaleBlock = 128;

/// A GemmProblem in which A and B each have one scale. The scales stay in device memory, where the kernel that chose
/// them left them, so that the host need not wait for it.
template <class Input, class Output>
struct TensorScaledProblem : GemmProblem<Input, Output> {
  const float* scale_a = nullptr;  ///< Multiplies every element of A.
  const float* scale_b = nullptr;  ///< Multiplies every element of B.

  /// As GemmProblem::validate(), for the scales too.
  Status validate(int input_alignment = 1, int output_alignment = sizeof(Output)) const {
    TW_TRY((GemmProblem<Input, Output>::validate(input_alignment, output_alignment)));
    if (this->m == 0 || this->n == 0 || this->k == 0 || (scale_a != nullptr && scale_b != nullptr)) return {};
    return Status::failure("scale_%c is a null pointer", scale_a == nullptr ? 'a' : 'b');
  }
};

/// Scales that are the same for every term of a sum can wait until it is finished, and join `alpha`. This overload is
/// all that a kernel for 16-bit operands lacks.
template <class Input, class Output, AnyTensor Sums, AnyTensor Coords>
TW_DEVICE void apply_alpha_beta(const TensorScaledProblem<Input, Output>& problem, Sums& sums, const Coords& coords) {
  GemmProblem<Input, Output> plain = problem;
  plain.alpha *= *problem.scale_a * *problem.scale_b;
  apply_alpha_beta(plain, sums, coords);
}

/// A matrix of scales in device memory. A stride of 0 gives every row, or every block of K, the same scale.
struct BlockScales {
  const float* data = nullptr;  ///< The scale of the first row and block.
  std::int64_t row_stride = 0;  ///< To the next row of A, or to the next kScaleBlock rows of B.
  std::int64_t k_stride = 0;    ///< To the next kScaleBlock columns.

  /// The scale of `row` in block number `block` of K.
  TW_HD const float& operator()(int row, int block) const { return data[row * row_stride + block * k_stride]; }
};

/// A GemmProblem in which `A(m,k)` has the scale `scales_a(m, k/128)`, and `B(n,k)` has `scales_b(n/128, k/128)`.
/// Blocks at the edges may be short.
template <class Input, class Output>
struct BlockScaledProblem : GemmProblem<Input, Output> {
  BlockScales scales_a = {};  ///< One for each 1 x 128 elements of A.
  BlockScales scales_b = {};  ///< One for each 128 x 128 elements of B.

  /// As GemmProblem::validate(), for the scales too.
  Status validate(int input_alignment = 1, int output_alignment = sizeof(Output)) const {
    TW_TRY((GemmProblem<Input, Output>::validate(input_alignment, output_alignment)));
    if (this->m == 0 || this->n == 0 || this->k == 0 || (scales_a.data != nullptr && scales_b.data != nullptr))
      return {};
    return Status::failure("scales_%c is a null pointer", scales_a.data == nullptr ? 'a' : 'b');
  }
};

}  // namespace tw
