#include "19_blackwell_at_speed/5_capstone/kernel.cuh"
#include "bench/kernels_sm100a.hpp"

namespace tw::bench {

harness::GemmKernel blackwell_gemm() {
  return harness::gemm_kernel<ch19::gemm<ch19::DenseConfig<GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
}

}  // namespace tw::bench
