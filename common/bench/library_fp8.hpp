/// @file
/// tw::fp8_gemm on the harness's matrices, for the benchmark and the tests.
#pragma once

#include "harness/fp8_fixture.hpp"
#include "tilewright/fp8.hpp"

namespace tw::bench {

/// The call that computes `product` in the given form.
Fp8GemmArguments arguments_of(const harness::Fp8Form& form, const harness::Fp8Product& product);

/// tw::fp8_gemm with plan number `plan`. It keeps a workspace, which grows in the first call that needs more.
harness::Fp8Kernel library_fp8(const harness::Fp8Form& form, int plan = 0);

}  // namespace tw::bench
