#include <kernel.cuh>

#include "harness/role_kernel.cuh"
#include "tw/collective/accumulator_ring.cuh"
#include "tw/collective/pair_mainloop.cuh"

using namespace tw::harness;

using Mainloop = tw::PairMainloop<tw::GemmProblem<tw::bfloat16_t>, 4>;
constexpr GemmKernel kKernel =
    gemm_kernel<role_gemm<RoleGemm<Mainloop, tw::AccumulatorRing, 2, tw::StolenTiles<2>>>>({.row_alignment = 16});

TEST_CASE("stops when there is nothing to take over") { check_gemm(kKernel, {{256, 256, 64}}); }

TEST_CASE("does every tile once, whoever takes it") {
  // With beta, a tile that is done twice comes out wrong. The answers go twice round their ring.
  check_gemm_once(kKernel, {.m = 16 * 256, .n = 24, .k = 40, .beta = 1, .values = Values::kSmallIntegers});
  require_at_least("clusters_cancelled", 1, "Every cluster did only its own tile. Ask for more with try_cancel().");
}

TEST_CASE("goes on asking until it is refused") {
  constexpr int kTiles = 9;
  check_gemm_once(kKernel, {.m = kTiles * 256, .n = 8, .k = 8});
  // Each tile leads to one request: every cluster that starts ends with one refusal.
  require_at_least("cancel_requests", kTiles, "A cluster should ask again after every tile that it is granted.");
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{520, 269, 75}});
  check_gemm_on_gpu(kKernel, {{8192, 8192, 64, 1, 1}, {3000, 5001, 2051}});
}
