#include "04_naive_sgemm/5_capstone/kernel.cuh"
#include "05_tiled_copy/5_capstone/kernel.cuh"
#include "08_tensor_cores/6_capstone/kernel.cuh"
#include "09_pipelining/6_capstone/kernel.cuh"
#include "bench/kernels.hpp"

namespace tw::bench {

harness::GemmKernel naive_sgemm() { return harness::gemm_kernel<ch04::sgemm>(); }

harness::GemmKernel shared_sgemm() { return harness::gemm_kernel<ch05::sgemm>({.row_alignment = 16}); }

harness::GemmKernel mma_gemm() {
  return harness::gemm_kernel<ch08::gemm<ch08::Config<GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
}

harness::GemmKernel multistage_gemm() {
  return harness::gemm_kernel<ch09::gemm<ch09::Config<GemmProblem<bfloat16_t>>>>({.row_alignment = 16});
}

}  // namespace tw::bench
