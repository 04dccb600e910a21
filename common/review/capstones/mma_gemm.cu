#include "09_pipelining/6_capstone/kernel.cuh"
#include "review/capstones/gemm_adapter.cuh"

tw::review::GemmAdapter review_gemm() {
  using namespace tw;
  return review::capstone_adapter<bfloat16_t, ch09::gemm<ch09::Config<GemmProblem<bfloat16_t>>>>();
}
