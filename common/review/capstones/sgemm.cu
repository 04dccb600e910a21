#include "07_ragged_shapes/5_capstone/kernel.cuh"
#include "review/capstones/gemm_adapter.cuh"

tw::review::GemmAdapter review_gemm() {
  using namespace tw;
  return review::capstone_adapter<float, ch07::gemm<ch07::Config<GemmProblem<float>>>>();
}
