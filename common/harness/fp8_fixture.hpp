/// @file
/// The matrices and scales of one GEMM on e4m3, filled and ready to be judged against fp64.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/device.hpp"
#include "harness/gemm_kernel.hpp"

namespace tw::harness {

/// The value of an e4m3 code.
double e4m3_value(std::uint8_t code);

/// The e4m3 code nearest to `value`, found by search: the even one of two, 448 at most in magnitude, NaN for NaN.
std::uint8_t nearest_e4m3(double value);

/// What an FP8 kernel takes, and how it adds.
struct Fp8Form {
  bool block_scales = false;  ///< One scale for each 1 x 128 of A and 128 x 128 of B, or else one for each matrix.
  bool promotes = false;      ///< Whether it must move its sums to fp32 after every 128 terms.
  Element output = Element::kBf16;  ///< The elements of C: bf16 or fp16.
  int row_alignment = 16;           ///< Leading dimensions are multiples of this many bytes.
  bool bias_and_relu = false;       ///< Whether it adds a row vector of C's type, and then applies ReLU.
};

/// What A, B and their scales hold.
enum class Fp8Values : std::uint8_t {
  kSmallIntegers,  ///< From -3 to 3, and scales that are small powers of two, so that every sum is exact.
  kNormal,         ///< Normal values that fill e4m3's range, and scales that differ by a few tens of per cent.
  kOutliers,  ///< As kNormal, but one block of A in eight has a scale a million times larger, and one a scale of 0.
  kConstant,  ///< All 1.125, and scales of 1. Sums of 128 terms are exact, and longer ones lose their low bits.
};

/// One problem to run.
struct Fp8Case {
  int m = 0;                              ///< Rows of C.
  int n = 0;                              ///< Columns of C.
  int k = 0;                              ///< Terms in each sum.
  float alpha = 1;                        ///< Scales the product.
  float beta = 0;                         ///< Scales the old C; with 0, C starts as NaN.
  bool gaps = true;                       ///< Whether leading dimensions are larger than they need be.
  Fp8Values values = Fp8Values::kNormal;  ///< What the matrices hold.
  /// Whether neighbours in memory are neighbours along M among A's scales, and along K among B's, as cuBLASLt wants
  /// them. Otherwise it is the other way round.
  bool cublas_scales = true;
  std::uint64_t seed = 0;  ///< Chooses the samples.
};

/// An e4m3 matrix in device memory with contiguous rows. The gaps between its rows, and between its scales, hold NaN.
struct Fp8Operand {
  void* data = nullptr;               ///< The first element.
  std::int64_t ld = 0;                ///< From one row to the next.
  float* scales = nullptr;            ///< The first scale.
  std::int64_t scale_row_stride = 0;  ///< To that of the next row, or block of rows. 0 if there is only one.
  std::int64_t scale_k_stride = 0;    ///< To that of the next 128 columns. 0 if there is only one.
};

/// The arguments of `C = alpha * A * B^T + beta * C`.
struct Fp8Product {
  Fp8Operand a;      ///< (M,K).
  Fp8Operand b;      ///< (N,K).
  Matrix c;          ///< (M,N), row-major.
  int k = 0;         ///< Terms in each sum.
  float alpha = 1;   ///< Scales the product.
  float beta = 0;    ///< Scales the old C.
  Matrix bias = {};  ///< One row, or none.
};

/// An FP8 kernel.
struct Fp8Kernel {
  Fp8Form form;                                                   ///< What it takes.
  std::function<Status(const Fp8Product&, cudaStream_t)> launch;  ///< Computes the product on the stream.
};

/// Wraps `launch`, which takes a tw::TensorScaledProblem or a tw::BlockScaledProblem. The second kind must promote.
template <class Problem>
Fp8Kernel fp8_kernel(Status (*launch)(const Problem&, cudaStream_t)) {
  using In = typename Problem::Input;
  using Out = typename Problem::Output;
  constexpr bool kBlocks = requires { Problem::scales_a; };
  return {{kBlocks, kBlocks, element_v<Out>}, [launch](const Fp8Product& p, cudaStream_t stream) {
            Problem problem{{p.c.rows, p.c.columns, p.k, static_cast<const In*>(p.a.data), p.a.ld,
                             static_cast<const In*>(p.b.data), p.b.ld, static_cast<Out*>(p.c.data), p.c.ld, p.alpha,
                             p.beta}};
            if constexpr (requires { problem.scales_a; }) {
              problem.scales_a = {p.a.scales, p.a.scale_row_stride, p.a.scale_k_stride};
              problem.scales_b = {p.b.scales, p.b.scale_row_stride, p.b.scale_k_stride};
            } else {
              problem.scale_a = p.a.scales;
              problem.scale_b = p.b.scales;
            }
            return launch(problem, stream);
          }};
}

/// What is found in C.
struct Fp8Judgement {
  std::string fault;  ///< What is wrong; empty if nothing is.
  double error = 0;   ///< The norm of the difference from fp64 over the norm of the fp64 result.
};

/// Owns the matrices. Each allocation ends with its last element, so that the simulator sees any overrun.
class Fp8Fixture {
 public:
  /// Allocates and fills the matrices.
  Fp8Fixture(const Fp8Form& form, const Fp8Case& problem);

  /// The arguments for a kernel.
  [[nodiscard]] const Fp8Product& product() const { return product_; }
  /// The bytes of all three matrices.
  [[nodiscard]] std::size_t bytes() const { return a_.codes.size() + b_.codes.size() + c_.bytes(); }

  /// Puts back what C held before any launch.
  void reset_output() const;

  /// Waits for the device, and judges C.
  ///
  /// Small integers must be exact, and so must the constant if the kernel promotes. Otherwise the error may be one
  /// rounding to C's type, plus what the tensor core drops from terms of random signs when it keeps 13 bits below the
  /// leading one of their sum. Past 2^28 terms in all, every element is still tested for NaN, but only an evenly spread
  /// sample is recomputed.
  [[nodiscard]] Fp8Judgement judge() const;

 private:
  struct Operand {
    std::vector<std::uint8_t> codes;
    std::vector<float> scales;
    DeviceBuffer device_codes;
    DeviceBuffer device_scales;
  };
  struct Reference {
    double value = 0;
    double tolerance = 0;
  };

  Fp8Operand make_operand(bool is_a, Operand& operand) const;
  [[nodiscard]] Reference scaled_sum(int row, int column) const;
  [[nodiscard]] Reference reference(int row, int column) const;

  Fp8Form form_;
  Fp8Case problem_;
  Operand a_;
  Operand b_;
  DeviceBuffer c_;
  DeviceBuffer bias_;
  std::vector<std::uint16_t> old_c_;  // Empty if beta is 0.
  std::vector<std::uint16_t> host_bias_;
  Fp8Product product_;
};

/// For example "M=35 N=79 K=19, small integers".
std::string describe(const Fp8Case& problem);

}  // namespace tw::harness
