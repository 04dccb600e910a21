/// @file
/// Chapter 19's kernels, as the benchmark launches them.
#pragma once

#include "harness/gemm_kernel.hpp"
#include "harness/narrow_matrix.hpp"

namespace tw::bench {

/// On bf16.
harness::GemmKernel blackwell_gemm();

/// Enqueues `product`, whose C is bf16, on its operands' copies `a` and `b`. `format` is theirs: MXFP8 or NVFP4.
Status microscaled_gemm(harness::Narrow format, const harness::Product& product, const harness::NarrowMatrix& a,
                        const harness::NarrowMatrix& b, cudaStream_t stream);

}  // namespace tw::bench
