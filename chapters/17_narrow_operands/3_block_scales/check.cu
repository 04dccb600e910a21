#include <kernel.cuh>

#include "harness/fp8_check.hpp"

using namespace tw::harness;

const Fp8Kernel kKernel = fp8_kernel(tw::ch17::block_scales::gemm);

TEST_CASE("a long sum keeps its low bits") { check_long_sum(kKernel); }

TEST_CASE("gives each row of A its own scale") {
  INFO("A thread's sums lie in two rows: two in `row`, the next two in `row + 8`, and so on.");
  check_fp8(kKernel, {{128, 16, 128}});
}

TEST_CASE("gives each block of K, and of B's rows, its own scale") { check_fp8(kKernel, {{128, 256, 640}}); }

TEST_CASE("an outlier block leaves the others their accuracy") { check_outliers(kKernel); }

TEST_CASE("multiplies matrices of any size") {
  check_fp8(kKernel, {{130, 141, 203}, {1, 1, 1}, {9, 41, 7, 0.5, 2}, {5, 3, 0}});
}

TEST_CASE("scales each sum once in a K step") { check_one_fma_for_each_sum(kKernel, 128); }

TEST_CASE("is right at large sizes") { check_fp8_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}}); }
