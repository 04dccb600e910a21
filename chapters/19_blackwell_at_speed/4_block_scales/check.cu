#include <kernel.cuh>

#include "harness/microscaled_kernel.cuh"
#include "harness/role_kernel.cuh"
#include "tw/collective/accumulator_ring.cuh"

using namespace tw::harness;

// One accumulator leaves room for the scales. The capstone finds room for two.
template <class Format>
constexpr GemmKernel kKernel = microscaled_kernel<role_gemm<
    RoleGemm<tw::ScaledMainloop<tw::MicroscaledProblem<Format, tw::bfloat16_t>, 4>, tw::AccumulatorRing, 1>>>();

TEST_CASE("MXFP8: scales the first 128 rows of B") { check_gemm(kKernel<tw::Mxfp8>, {{256, 128, 128}}); }

TEST_CASE("MXFP8: scales all of B, in every stage") { check_gemm(kKernel<tw::Mxfp8>, {{256, 256, 640}}); }

TEST_CASE("NVFP4: has four chunks of scales in each stage") { check_gemm(kKernel<tw::Nvfp4>, {{256, 256, 512}}); }

TEST_CASE("multiplies matrices of any size") {
  for (const GemmKernel& kernel : {kKernel<tw::Mxfp8>, kKernel<tw::Nvfp4>}) {
    check_gemm(kernel, {{260, 269, 74}});
    check_gemm_on_gpu(kernel, {{3000, 1001, 2050}});
  }
}
