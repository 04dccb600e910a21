#include <kernel.cuh>
#include <string>

#include "harness/role_kernel.cuh"
#include "tw/collective/accumulator_ring.cuh"

using namespace tw::harness;

using Mainloop = tw::PairMainloop<tw::GemmProblem<tw::bfloat16_t>, 4>;
constexpr GemmKernel kKernel =
    gemm_kernel<role_gemm<RoleGemm<Mainloop, tw::AccumulatorRing, 2>>>({.row_alignment = 16});

struct Flags {
  int* of_block;
};
__global__ void find_issuers(Flags issues) { issues.of_block[blockIdx.x] = Mainloop::issues() ? 1 : 0; }

TEST_CASE("lets one block of each pair issue the MMAs") {
  const DeviceBuffer flags(4 * sizeof(int));
  REQUIRE(tw::launch(find_issuers, {.grid = dim3(4), .threads = 1, .cluster = 4}, Flags{flags.data<int>()}).ok());
  int issues[4] = {};
  flags.download(issues);
  for (int rank = 0; rank < 4; ++rank) {
    const bool right = issues[rank] == 1 - rank % 2;
    REQUIRE_MESSAGE(right, ("issues() is " + std::string(issues[rank] != 0 ? "true" : "false") + " in rank " +
                            std::to_string(rank) +
                            " of a cluster of two pairs. Only the leaders issue, and they are the even ranks."));
  }
}

TEST_CASE("multiplies a tile, with a K shorter and longer than the ring") {
  check_gemm(kKernel, {{256, 256, 64}, {256, 256, 576}});
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{520, 269, 75}, {9, 41, 7, 0.5, 2}});
  check_gemm_on_gpu(kKernel, {{3000, 1001, 2051}});
}
