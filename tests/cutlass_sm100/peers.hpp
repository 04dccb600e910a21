// CUTLASS's GEMMs as kernels that the harness can check. They take no gaps between rows.
#pragma once

#include "cutlass_gemms.hpp"
#include "harness/gemm_kernel.hpp"
#include "harness/narrow_matrix.hpp"

namespace cutlass_gemms {

using tw::harness::Element;
using tw::harness::GemmKernel;
using tw::harness::Narrow;
using tw::harness::Product;

inline Call call_for(const Product& p) {
  return {p.c.rows, p.c.columns, p.a.columns, p.a.data, p.b.data, p.c.data, p.c.data, p.alpha, p.beta};
}

inline tw::Status status_of(bool launched) { return launched ? tw::Status() : tw::Status::failure("CUTLASS refused"); }

template <auto kGemm>
tw::Status launch(const Product& p, cudaStream_t /*stream*/) {
  return status_of(kGemm(call_for(p)));
}

template <auto kGemm, Narrow kA, Narrow kB = kA>
tw::Status launch_narrow(const Product& p, cudaStream_t /*stream*/) {
  const tw::harness::NarrowMatrix a(p.a, kA), b(p.b, kB);
  Call call = call_for(p);
  call.a = a.values();
  call.b = b.values();
  call.a_scales = a.scales();
  call.b_scales = b.scales();
  return status_of(kGemm(call));
}

inline constexpr GemmKernel kBf16Pairs{{Element::kBf16, Element::kBf16}, launch<bf16_pairs>};
inline constexpr GemmKernel kF16MnMajor{{Element::kF16, Element::kF16, false, false}, launch<f16_mn_major>};
inline constexpr GemmKernel kTf32With64Rows{{Element::kTf32, Element::kF32, true, false}, launch<tf32_64_rows>};
inline constexpr GemmKernel kFp8Pairs{{Element::kBf16, Element::kF32, false, false},
                                      launch_narrow<fp8_pairs, Narrow::kE4m3, Narrow::kE5m2>};
inline constexpr GemmKernel kFp32FromTensorMemory{{Element::kF32, Element::kF32, true, false},
                                                  launch<fp32_from_tensor_memory>};
inline constexpr GemmKernel kMxfp8Pairs{{Element::kBf16, Element::kBf16}, launch_narrow<mxfp8_pairs, Narrow::kMxfp8>};
inline constexpr GemmKernel kNvfp4Pairs{{Element::kBf16, Element::kBf16}, launch_narrow<nvfp4_pairs, Narrow::kNvfp4>};

}  // namespace cutlass_gemms
