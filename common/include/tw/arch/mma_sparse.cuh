/// @file
/// `mma.sp`: one warp multiplies a 16x32 matrix that keeps two of every four elements by a dense 32x8 one. Needs SM80.
#pragma once

#include <cstdint>

#include "tw/arch/number_types.cuh"

namespace tw {

/// `c += a * b` with fp32 sums, for `T` of fp16 or bf16. `a` holds the kept elements, and `metadata` their places, in
/// increasing order. Of each four lanes, only the metadata of pair number `kSelector`, 0 or 1, is read.
template <class T, int kSelector>
TW_DEVICE void mma_sparse(const std::uint32_t (&a)[4], std::uint32_t metadata, const std::uint32_t (&b)[4], float* c) {
  static_assert(sizeof(T) == 2 && (kSelector == 0 || kSelector == 1));
  asm volatile(
      "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.%14.%14.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9, %10, %11}, {%0, %1, %2, %3}, %12, %13;"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(metadata),
        "n"(kSelector), "C"(PtxOperand<T>::kName));
}

}  // namespace tw
