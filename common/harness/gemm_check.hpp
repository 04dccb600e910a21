/// @file
/// The check of a GEMM kernel's numbers, for doctest test cases.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>

#include "harness/counters.hpp"
#include "harness/device.hpp"
#include "harness/gemm_kernel.hpp"

namespace tw::harness {

/// Launches `kernel` once on `problem`, and fails the test case unless C is right and nothing around it was written.
void check_gemm_once(const GemmKernel& kernel, const GemmCase& problem);

/// Checks each problem twice, in different buffers: exactly on small integers, then on random values against fp64.
/// With an instructor's seed, a drawn problem runs last; so read counters only after check_gemm_once().
void check_gemm(const GemmKernel& kernel, std::initializer_list<GemmCase> problems);

/// As check_gemm() on a GPU; does nothing in the simulator, for which the problems are too large.
void check_gemm_on_gpu(const GemmKernel& kernel, std::initializer_list<GemmCase> problems);

/// As check_gemm_once(), and in the simulator also fails, with `advice`, if that takes more than one kernel launch.
void check_one_launch(const GemmKernel& kernel, const GemmCase& problem, const char* advice);

/// The one problem that every rung of the tour runs, so that their counts compare.
inline constexpr GemmCase kTourProblem{.m = 256, .n = 256, .k = 256, .gaps = false};

}  // namespace tw::harness
