/// @file
/// `tw::quantise` and `tw::fp8_gemm`: matrices of 8-bit floats with scales, and their products on Hopper.
#pragma once

#include <type_traits>

#include "tilewright/gemm.hpp"

#pragma GCC visibility push(default)
namespace tw {

/// The meaning of an element's 8 bits.
enum class Fp8Format : std::uint8_t {
  kE4m3,  ///< 4 bits of exponent and 3 of fraction, up to 448: `__nv_fp8_e4m3`, or `torch.float8_e4m3fn`.
};

/// Which elements share a scale. Blocks at the edges of the matrix may be short.
enum class Scaling : std::uint8_t {
  kTensor,        ///< All of them.
  kRowBlocks,     ///< Each 1 x 128, as for activations.
  kSquareBlocks,  ///< Each 128 x 128, as for weights.
};

/// A matrix in device memory whose rows are contiguous. An element stands for its own value times its block's scale.
///
/// The scale of block (i, j) is `scales[i * scale_row_stride + j * scale_column_stride]`. If both strides are 0, the
/// scales are a packed row-major matrix. Scaling::kTensor ignores them.
template <class Void>
struct Fp8Matrix {
  /// `float`, as constant as the elements.
  using Scale = std::conditional_t<std::is_const_v<Void>, const float, float>;

  Void* data = nullptr;                  ///< Element (0, 0).
  std::int64_t row_stride = 0;           ///< At least the number of columns.
  Scaling scaling = Scaling::kTensor;    ///< Which elements share a scale.
  Scale* scales = nullptr;               ///< In device memory.
  std::int64_t scale_row_stride = 0;     ///< From one row of blocks to the next.
  std::int64_t scale_column_stride = 0;  ///< From one column of blocks to the next.
  Fp8Format format = Fp8Format::kE4m3;   ///< Of the elements.

  /// What quantise() wrote can be handed to fp8_gemm() as it is.
  template <class To>
  operator Fp8Matrix<const To>() const {
    return {data, row_stride, scaling, scales, scale_row_stride, scale_column_stride, format};
  }
};

/// A matrix to be rounded to 8 bits.
struct QuantiseArguments {
  DataType type = DataType::kBf16;      ///< Of `from`. Both kinds of float are read in full.
  std::int64_t rows = 0;                ///< At most 2^30.
  std::int64_t columns = 0;             ///< At most 2^30. They become the K of a product.
  StridedMatrix<const void> from = {};  ///< With any strides; that of the batch is ignored.
  Fp8Matrix<void> to = {};              ///< It must not overlap `from`.
  bool keep_scales = false;             ///< Whether `to.scales` are given, as by calibration, and so only read.
};

/// Enqueues the rounding on `stream`, on the current device, and returns without waiting. It needs SM90 or later.
///
/// A block's scale is its largest magnitude over 448, but at least `FLT_MIN`. An element is multiplied by the
/// reciprocal of that, and rounded to the nearest code, 448 at most. NaN stays NaN and does not affect the scale.
/// Infinity makes the scale infinite, so that every product with its block is NaN.
Status quantise(const QuantiseArguments& arguments, cudaStream_t stream = nullptr);

/// How the terms of a sum are added.
enum class Accumulation : std::uint8_t {
  kPromoted,  ///< The tensor cores add 128 at a time, and those sums are added in fp32.
  kFast,      ///< The tensor cores add them all, in 14 bits. Only for Scaling::kTensor.
};

/// `C = activation(alpha * A * B^T + beta * C + bias)`.
struct Fp8GemmArguments {
  DataType output = DataType::kBf16;  ///< The type of C and of the bias: kF16 or kBf16.
  std::int64_t m = 0;                 ///< Rows of A and C. At most 2^30.
  std::int64_t n = 0;                 ///< Rows of B and columns of C. At most 2^30.
  std::int64_t k = 0;                 ///< Columns of A and B. At most 2^30.
  Fp8Matrix<const void> a = {};       ///< M x K, with Scaling::kTensor or kRowBlocks.
  Fp8Matrix<const void> b = {};       ///< N x K, as a layer's weights are, with Scaling::kTensor or kSquareBlocks.
  void* c = nullptr;                  ///< M x N, row-major. It must not overlap any input.
  std::int64_t c_row_stride = 0;      ///< At least `n`.

  float alpha = 1;                            ///< Scales the product.
  float beta = 0;                             ///< Scales the old C, which is never read if this is 0.
  const void* bias = nullptr;                 ///< N neighbouring elements that are added to every row; or null.
  Activation activation = Activation::kNone;  ///< Applied last.

  Accumulation accumulation = Accumulation::kPromoted;  ///< Accuracy, or speed.
  int plan = 0;                                         ///< Which of fp8_gemm_plans() to run.
};

/// As gemm_workspace_bytes(), for fp8_gemm().
Status fp8_gemm_workspace_bytes(const Fp8GemmArguments& arguments, std::size_t& bytes);

/// Enqueues the product on `stream`, with the promises of gemm(). It needs a card of compute capability 9.0.
Status fp8_gemm(const Fp8GemmArguments& arguments, Workspace workspace = {}, cudaStream_t stream = nullptr);

/// As gemm_plans(), for fp8_gemm().
Status fp8_gemm_plans(const Fp8GemmArguments& arguments, std::vector<GemmPlan>& plans);

}  // namespace tw
#pragma GCC visibility pop
