#include "14_wgmma/6_capstone/kernel.cuh"
#include "15_warp_specialisation/6_capstone/kernel.cuh"
#include "bench/kernels.hpp"

namespace tw::bench {

harness::GemmKernel wgmma_gemm() {
  return harness::gemm_kernel<ch14::gemm<ch14::Config<GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
}

harness::GemmKernel hopper_gemm() {
  return harness::gemm_kernel<ch15::gemm<ch15::Config<GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
}

}  // namespace tw::bench
