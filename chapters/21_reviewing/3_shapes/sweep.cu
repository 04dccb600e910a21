// Lets `./tw review sweep.cu --as gemm` call kernel.cuh on problems of its own choosing.
#include <tw_review.hpp>

#include "kernel.cuh"

bool call_gemm(const tw::review::Gemm<__nv_bfloat16, float>& p) {
  return tw::ch21::shapes::gemm(p.m, p.n, p.k, p.a, p.lda, p.b, p.ldb, p.c, p.ldc).ok();
}

tw::review::GemmAdapter review_gemm() {
  tw::review::GemmAdapter adapter(call_gemm);
  adapter.b = tw::review::kColumnMajor;
  adapter.row_alignment = 16;
  return adapter;
}
