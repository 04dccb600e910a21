#include "15_warp_specialisation/6_capstone/kernel.cuh"
#include "review/capstones/gemm_adapter.cuh"

tw::review::GemmAdapter review_gemm() {
  using namespace tw;
  return review::capstone_adapter<bfloat16_t, ch15::gemm<ch15::Config<GemmProblem<bfloat16_t>>>>();
}
