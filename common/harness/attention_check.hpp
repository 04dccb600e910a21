/// @file
/// The check of an attention kernel's result, for doctest test cases.
#pragma once

#include <type_traits>

#include "harness/attention_fixture.hpp"
#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "tw/arch/number_types.cuh"

namespace tw::harness {

/// An attention kernel's launcher, and the head size to try it with.
template <class T>
struct AttentionKernel {
  Status (*launch)(const AttentionProblem<T>&, cudaStream_t);  ///< Enqueues it.
  int head_size;                                               ///< Features in a row.
};

/// Launches `kernel` once on the tensors of `fixture`, and fails the test case unless its outputs are right.
template <class T>
void check_fixture(const AttentionKernel<T>& kernel, const AttentionFixture& fixture) {
  require_ok(kernel.launch(fixture.problem<T>(), nullptr));
  require_no_fault(fixture.fault());
}

/// As check_fixture(), on new tensors for `sizes`.
template <class T>
void check_attention(const AttentionKernel<T>& kernel, const AttentionCase& sizes) {
  constexpr Element kElement = std::is_same_v<T, half_t> ? Element::kF16 : Element::kBf16;
  check_fixture(kernel, AttentionFixture(sizes, kElement, kernel.head_size));
}

/// As check_attention(), for sizes that would take the simulator too long. There it does nothing.
template <class T>
void check_attention_on_gpu(const AttentionKernel<T>& kernel, const AttentionCase& sizes) {
  if (!simulated()) check_attention(kernel, sizes);
}

}  // namespace tw::harness
