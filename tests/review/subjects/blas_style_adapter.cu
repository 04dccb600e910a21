// A column-major sgemm with BLAS's arguments and four columns to a thread. The variable FAULT picks a fault.
#include <algorithm>
#include <cstdlib>
#include <string>
#include <tw_review.hpp>

__global__ void sgemm_nn(tw::review::Gemm<float> p, bool reads_c, bool rounds) {
  const int row = blockIdx.x * 32 + threadIdx.x;
  if (row >= p.m) return;
  for (int col = blockIdx.y * 4; col < min(p.n, int(blockIdx.y) * 4 + 4); ++col) {
    float sum = 0;
    for (int k = 0; k < p.k; ++k) sum += p.a[row + k * p.lda] * p.b[k + col * p.ldb];
    if (rounds) sum = rintf(sum);
    float& c = p.c[row + col * p.ldc];
    c = p.alpha * sum + (p.beta != 0 || reads_c ? p.beta * c : 0);
  }
}

bool launch(const tw::review::Gemm<float>& p) {
  const std::string fault = getenv("FAULT") != nullptr ? getenv("FAULT") : "";
  if (int64_t{p.m} * p.n * p.k > 1'300'000 || fault == "refuses") return false;
  if (p.m == 0 || p.n == 0) return true;
  if (fault == "exits" && p.m == 1) exit(0);
  const dim3 grid(fault == "rounds down" ? std::max(p.m / 32, 1) : (p.m + 31) / 32, (p.n + 3) / 4);
  sgemm_nn<<<grid, 32>>>(p, fault == "reads C", fault == "imprecise");
  return true;
}

tw::review::GemmAdapter review_gemm() {
  tw::review::GemmAdapter adapter(launch);
  adapter.a = adapter.b = adapter.c = tw::review::kColumnMajor;
  adapter.strided = adapter.scales = adapter.takes_empty = true;
  return adapter;
}
