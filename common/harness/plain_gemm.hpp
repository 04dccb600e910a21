/// @file
/// Checking a GEMM whose launcher takes plain sizes and pointers, as those under review in chapter 21 do.
#pragma once

#include "harness/gemm_check.hpp"

namespace tw::harness {

/// Wraps `kLaunch`, a `Status(m, n, k, a, lda, b, ldb, c, ldc)` that computes `C = A * B^T` on the default stream. All
/// three matrices are row-major, and their rows start on multiples of 32 bytes.
template <auto kLaunch>
constexpr GemmKernel plain_gemm() {
  return []<class In, class Out>(Status (*)(int, int, int, const In*, int, const In*, int, Out*, int)) {
    return GemmKernel{{.input = element_v<In>, .output = element_v<Out>, .row_alignment = 32},
                      [](const Product& p, cudaStream_t) {
                        return kLaunch(p.c.rows, p.c.columns, p.a.columns, static_cast<const In*>(p.a.data), p.a.ld,
                                       static_cast<const In*>(p.b.data), p.b.ld, static_cast<Out*>(p.c.data), p.c.ld);
                      }};
  }(kLaunch);
}

}  // namespace tw::harness
