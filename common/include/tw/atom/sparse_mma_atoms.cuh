/// @file
/// The MMA atom for a 2:4 sparse A, and its gemm().
#pragma once

#include <cstdint>

#include "tw/arch/mma_sparse.cuh"
#include "tw/atom/mma_atoms.cuh"
#include "tw/atom/sparse_mma_layouts.hpp"

namespace tw {

/// `mma.sp.m16n8k32` on fp16 or bf16, with fp32 sums.
template <class T>
struct SM80_SPARSE_16x8x32_TN : SparseMmaLayouts {
  /// @cond
  using ValueA = T;
  using ValueB = T;
  using ValueC = float;
  static constexpr bool kDescriptorA = false;
  static constexpr bool kDescriptorB = false;
  static constexpr bool kCanOverwrite = false;
  /// @endcond
};

using SM80_SPARSE_16x8x32_F32F16F16F32_TN = SM80_SPARSE_16x8x32_TN<half_t>;        ///< fp16.
using SM80_SPARSE_16x8x32_F32BF16BF16F32_TN = SM80_SPARSE_16x8x32_TN<bfloat16_t>;  ///< bf16.

/// `c += a * b` for one step of K, with a sparse atom. `a` is `(8, MMA_M)`: a thread's kept elements. `e` is `(MMA_M)`:
/// its words of metadata, of which `selector`, 0 or 1, chooses a half. `b` is `(MMA, MMA_N)`.
///
/// The selector is part of the instruction, so it should be a constant once loops are unrolled.
template <class Mma, AnyTensor A, AnyTensor E, AnyTensor B, AnyTensor C>
TW_DEVICE void sparse_gemm(const ThrMma<Mma>& /*mma*/, const A& a, const E& e, int selector, const B& b, C&& c) {
  using T = typename Mma::Atom::ValueA;
  using Sums = LayoutTypeOf<C>;
  static_assert(rank_v<A> == 2 && rank_v<B> == 2 && rank_v<Sums> == 3,
                "sparse_gemm takes (8,MMA_M), (MMA,MMA_N) and (MMA,MMA_M,MMA_N): slice off the step first");
  static_assert(size_v<A, 1> == size_v<Sums, 1> && size_v<E> == size_v<Sums, 1> && size_v<B, 1> == size_v<Sums, 2>,
                "sparse_gemm: the accumulator's M and N differ from those of A, its metadata and B");
  static_assert(std::is_same_v<ValueOf<A>, T> && std::is_same_v<ValueOf<B>, T>,
                "sparse_gemm: the operand's element type is not the atom's");
  const Tensor one_step_a = make_tensor(a.data(), layout_cat(a.layout(), Layout<Shape<_1>>{}));
  const Tensor one_step_b = make_tensor(b.data(), layout_cat(b.layout(), Layout<Shape<_1>>{}));
  const auto a_registers = SM80_16x8xK_TN<T>::operands_of_a(one_step_a);
  const auto b_registers = SM80_16x8xK_TN<T>::operands_of_b(one_step_b);
  TW_UNROLL
  for (int m = 0; m < size_v<A, 1>; ++m) {  // Outermost, since ptxas keeps only A in the reuse cache for mma.sp.
    TW_UNROLL
    for (int i = 0; i < size_v<B, 1>; ++i) {
      const int n = m % 2 == 0 ? i : size_v<B, 1> - 1 - i;
      float* sums = detail::sums_of(c(_, m, n));
      if (selector == 0) {
        mma_sparse<T, 0>(a_registers(m, 0).elements, e(m), b_registers(n, 0).elements, sums);
      } else {
        mma_sparse<T, 1>(a_registers(m, 0).elements, e(m), b_registers(n, 0).elements, sums);
      }
    }
  }
}

}  // namespace tw
