#include <kernel.cuh>

#include "harness/gemm_fixture.hpp"
#include "harness/mainloop_kernel.cuh"
#include "tw/collective/multistage_mainloop.cuh"

using namespace tw::harness;

namespace {

constexpr GemmKernel kKernel = gemm_kernel<ch22::gemm>({.row_alignment = 16});

// The bits depend on the order along K alone, so a small tile, which compiles sooner, stands for chapter 09's.
using Small = tw::MainloopConfig<tw::bfloat16_t, tw::Major::K, tw::Major::K, tw::Shape<tw::_32, tw::_32, tw::_64>,
                                 tw::Shape<tw::_2, tw::_2, tw::_1>, 3>;

struct Chapter09 {
  template <class Cfg, class... Arguments>
  static TW_DEVICE void run(Arguments&&... arguments) {
    tw::multistage_mainloop<Cfg>(arguments...);
  }
};

std::uint64_t bits_from(const GemmKernel& kernel, const GemmCase& problem) {
  const GemmFixture fixture(kernel.form, problem);
  REQUIRE(kernel.launch(fixture.product(), nullptr).ok());
  REQUIRE(fixture.fault() == "");
  return fixture.digest();
}

}  // namespace

TEST_CASE("multiplies whole tiles, with a K shorter and longer than the ring") {
  check_gemm(kKernel, {{128, 256, 64}, {256, 128, 448}});
}

TEST_CASE("uses the instructions and the swizzle of chapter 09") {
  constexpr int kTiles = 8;
  constexpr int kMmaPerTile = 128 / 16 * (128 / 8) * (64 / 16);
  check_gemm_once(kKernel, {.m = 128, .n = 128, .k = kTiles * 64, .gaps = false});
  require_at_most("shared_load_requests", (kTiles + 1) * kMmaPerTile / 4, "Read the fragments with ldmatrix.x4.");
  require_at_most("shared_load_conflicts", 0, "Swizzle the stages, as in exercise 08.5.");
  require_at_least("mma_with_copy_in_flight", (kTiles - 3) * kMmaPerTile, "Load the stages with cp.async.");
}

TEST_CASE("multiplies any M and N, and any K that is a multiple of 8") {
  check_gemm(kKernel, {{130, 141, 264}, {35, 79, 24, 0.5, 2}, {1, 1, 8}, {0, 5, 8}});
}

TEST_CASE("gives the same bits as chapter 09") {
  const GemmCase problem{.m = 128, .n = 128, .k = 328};
  const bool same = bits_from(kKernel, problem) == bits_from(mainloop_gemm<Small, Chapter09>(), problem);
  REQUIRE_MESSAGE(same,
                  "C is within the bound, but its bits are not those of chapter 09. Each sum is rounded after every "
                  "mma.sync, so the order of the tiles along K matters.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2056, 0.5, 2}}); }
