// Chapter 15's GEMM, assembled by CUTLASS from a description.
#pragma once

// clang-format off: CUTLASS's headers depend on their order.
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
// clang-format on

#include "tw/arch/number_types.cuh"
#include "tw/collective/gemm_problem.hpp"

// Not inside namespace tw, whose names would hide CuTe's.
namespace ch22 {

using namespace cute;
using cutlass::arch::OpClassTensorOp, cutlass::arch::Sm90, cutlass::layout::ColumnMajor, cutlass::layout::RowMajor;

using Problem = tw::GemmProblem<tw::bfloat16_t>;  // A and B are K-major, and C is row-major.
using T = cutlass::bfloat16_t;

inline tw::Status to_status(cutlass::Status status) {
  if (status == cutlass::Status::kSuccess) return {};
  return tw::Status::failure("CUTLASS: %s", cutlassGetStatusString(status));
}

// TODO: build the Epilogue, the Mainloop, the Kernel and the Gemm, in that order.

inline tw::Status gemm(const Problem& p, cudaStream_t stream) {
  TW_TRY(p.validate(16, 16));
  if (p.m == 0 || p.n == 0) return {};
  if (p.k == 0) return tw::Status::failure("k is 0, and TMA cannot describe an empty matrix");
  const auto* a = reinterpret_cast<const T*>(p.a);
  const auto* b = reinterpret_cast<const T*>(p.b);
  auto* c = reinterpret_cast<T*>(p.c);
  // TODO: fill in Gemm::Arguments, ask whether CUTLASS can implement them, and run.
  return tw::Status::failure("no Gemm has been built yet");
}

}  // namespace ch22
