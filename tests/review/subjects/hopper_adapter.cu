#include <tw_review.hpp>

#include "hopper_gemm.cu"

void launch(const tw::review::Gemm<bf16, float>& p) { run_matmul(p.m, p.n, p.k, p.a, p.b, p.c); }

tw::review::GemmAdapter review_gemm() {
  tw::review::GemmAdapter adapter(launch);
  adapter.b = tw::review::kColumnMajor;
  adapter.multiples = {64, 64, 64};
  return adapter;
}
