/// @file
/// A GEMM on MXFP8 or NVFP4 as a kernel that the harness can check.
#pragma once

#include "harness/gemm_kernel.hpp"
#include "harness/narrow_matrix.hpp"
#include "tw/collective/microscaled_problem.cuh"

namespace tw::harness {

/// The Narrow for the format of a tw::MicroscaledProblem.
template <class Problem>
inline constexpr Narrow narrow_v = Problem::Format::kValuesInByte == 2 ? Narrow::kNvfp4 : Narrow::kMxfp8;

/// `product`, with `a` and `b` in place of its operands.
template <class Problem>
Problem microscaled_problem(const Product& product, const NarrowMatrix& a, const NarrowMatrix& b) {
  using Byte = typename Problem::Input;
  return {{product.c.rows, product.c.columns, product.a.columns, static_cast<const Byte*>(a.values()), product.a.ld,
           static_cast<const Byte*>(b.values()), product.b.ld, static_cast<typename Problem::Output*>(product.c.data),
           product.c.ld, product.alpha, product.beta},
          static_cast<const ScaleChunk*>(a.scales()),
          static_cast<const ScaleChunk*>(b.scales())};
}

/// Wraps `kLaunch`, a `Status(const Problem&, cudaStream_t)` on some tw::MicroscaledProblem. Each launch first rounds
/// the bf16 operands to its format.
template <auto kLaunch>
constexpr GemmKernel microscaled_kernel() {
  return []<class Problem>(Status (*)(const Problem&, cudaStream_t)) {
    // In bytes of bf16, so that the narrow rows start on 16-byte boundaries.
    constexpr int kAlignment = 32 * Problem::Format::kValuesInByte;
    return GemmKernel{{Element::kBf16, element_v<typename Problem::Output>, true, true, kAlignment},
                      [](const Product& product, cudaStream_t stream) {
                        const NarrowMatrix a(product.a, narrow_v<Problem>), b(product.b, narrow_v<Problem>);
                        TW_TRY(kLaunch(microscaled_problem<Problem>(product, a, b), stream));
                        cudaStreamSynchronize(stream);  // The copies end here. The check reports any error.
                        return Status();
                      }};
  }(kLaunch);
}

}  // namespace tw::harness
