/// @file
/// The check of an FP8 GEMM kernel's numbers, for doctest test cases.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>

#include "harness/counters.hpp"
#include "harness/fp8_fixture.hpp"
#include "harness/require.hpp"

namespace tw::harness {

/// Launches `kernel` on the matrices of `fixture`, and fails the test case unless C is right and nothing around it was
/// written.
inline void check_fp8_on(const Fp8Kernel& kernel, const Fp8Case& problem, const Fp8Fixture& fixture) {
  const Status status = kernel.launch(fixture.product(), nullptr);
  require_no_fault(status.ok() ? fixture.judge().fault : std::string("the launch failed: ") + status.message(),
                   describe(problem) + ": ");
}

/// As check_fp8_on(), in new buffers.
inline void check_fp8_once(const Fp8Kernel& kernel, const Fp8Case& problem) {
  check_fp8_on(kernel, problem, Fp8Fixture(kernel.form, problem));
}

/// Checks each problem twice: exactly on small integers, then against fp64 on random values, in other buffers and with
/// the scales laid out the other way.
inline void check_fp8(const Fp8Kernel& kernel, std::initializer_list<Fp8Case> problems) {
  for (Fp8Case problem : problems) {
    problem.values = Fp8Values::kSmallIntegers;
    const Fp8Fixture exact(kernel.form, problem);
    check_fp8_on(kernel, problem, exact);
    problem.values = Fp8Values::kNormal;
    problem.cublas_scales = !problem.cublas_scales;
    check_fp8_once(kernel, problem);
  }
}

/// As check_fp8() on a GPU; does nothing in the simulator, for which the problems are too large.
inline void check_fp8_on_gpu(const Fp8Kernel& kernel, std::initializer_list<Fp8Case> problems) {
  if (!simulated()) check_fp8(kernel, problems);
}

/// Fails unless a kernel with block scales keeps the low bits of a long sum.
inline void check_long_sum(const Fp8Kernel& kernel) {
  INFO(
      "Every scale is 1 here, and every term is 1.265625. The tensor core keeps only 14 bits of its sum, so once that "
      "is large, it drops part of each new term. Start it afresh in each K step, and keep the total in fp32.");
  check_fp8_once(kernel, {.m = 4, .n = 16, .k = 2048, .values = Fp8Values::kConstant});
}

/// Fails unless a kernel with block scales copes with scales that differ by many powers of ten.
inline void check_outliers(const Fp8Kernel& kernel) {
  INFO("Some blocks of A are a million times larger than the others, and some have the scale 0. Scale in fp32.");
  check_fp8_once(kernel, {.m = 64, .n = 40, .k = 512, .values = Fp8Values::kOutliers});
}

/// Fails if a kernel with block scales promotes more often than it must. `side` is a multiple of its tile's extents.
inline void check_one_fma_for_each_sum(const Fp8Kernel& kernel, int side) {
  constexpr std::int64_t kSteps = 4;
  constexpr std::int64_t kFlopsInFma = 2;
  check_fp8_once(kernel, {.m = side, .n = side, .k = 128 * kSteps});
  require_at_most("fma_flops", kFlopsInFma * side * side * kSteps * 5 / 4,
                  "Let the four wgmmas of a step add up in the tensor core, and then spend one fmaf on each sum.");
}

}  // namespace tw::harness
