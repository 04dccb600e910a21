#include <kernel.cuh>

#include "harness/fp8_check.hpp"

using namespace tw::harness;

using Config = tw::ch17::Config<tw::BlockScaledProblem<tw::float_e4m3_t, tw::bfloat16_t>>;
const Fp8Kernel kKernel = fp8_kernel(tw::ch17::gemm<Config>);

TEST_CASE("scales each row, and each part of a tile") { check_fp8(kKernel, {{256, 256, 128}}); }

TEST_CASE("adds step to step, past the end of the ring") { check_fp8(kKernel, {{72, 136, 768}}); }

TEST_CASE("a long sum keeps its low bits") { check_long_sum(kKernel); }

TEST_CASE("an outlier block leaves the others their accuracy") { check_outliers(kKernel); }

TEST_CASE("multiplies matrices of any size") {
  check_fp8(kKernel, {{130, 269, 203}, {35, 79, 19}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0}});
}

TEST_CASE("applies alpha and beta") { check_fp8(kKernel, {{9, 41, 70, 0.5, 2}, {9, 40, 0, 1, 3}}); }

TEST_CASE("carries the ring on from tile to tile") {
  INFO("Some blocks have two tiles here. The earlier leaves in meanwhile(), and the first step replaces the totals.");
  check_fp8_once(kKernel, {.m = 70 * 256, .n = 136, .k = 32, .values = Fp8Values::kSmallIntegers});
}

TEST_CASE("scales each sum once in a K step") { check_one_fma_for_each_sum(kKernel, 256); }

TEST_CASE("is right at large sizes") {
  check_fp8_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}});
  if (!simulated()) check_fp8_once(kKernel, {.m = 2100000, .n = 8, .k = 1040, .values = Fp8Values::kSmallIntegers});
}
