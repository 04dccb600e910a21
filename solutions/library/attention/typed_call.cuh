// From the library's run-time type and head size to the kernels' compile-time ones.
#pragma once

#include <cstring>
#include <type_traits>

#include "attention/kernels.hpp"
#include "tw/arch/number_types.cuh"

namespace tw::library {

template <class T>
AttentionProblem<T> with_elements(const AttentionCall& call) {
  AttentionProblem<T> typed;
  std::memcpy(static_cast<void*>(&typed), &call, sizeof(typed));  // They differ only in what their pointers point to.
  return typed;
}

// `Family<T, kHead>` has the two functions of AttentionKernels as static members.
template <template <class, int> class Family, DataType kType>
AttentionKernels kernels_for_head(int head_size) {
  using T = std::conditional_t<kType == DataType::kF16, half_t, bfloat16_t>;
  if (head_size == 64) return {Family<T, 64>::choose_splits, Family<T, 64>::run};
  if (head_size == 128) return {Family<T, 128>::choose_splits, Family<T, 128>::run};
  return {Family<T, 256>::choose_splits, Family<T, 256>::run};
}

}  // namespace tw::library
