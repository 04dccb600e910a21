/// @file
/// The adapter of a finished GEMM, whose counters a sweep sets beside the reviewed kernel's.
#pragma once

#include "tw/collective/gemm_problem.hpp"
#include "tw_review.hpp"

namespace tw::review {

/// `kLaunch` takes a GemmProblem with K-major operands.
template <class T, Status (*kLaunch)(const GemmProblem<T>&, cudaStream_t)>
GemmAdapter capstone_adapter() {
  GemmAdapter adapter(+[](const Gemm<T>& p) {
    return kLaunch({p.m, p.n, p.k, p.a, p.lda, p.b, p.ldb, p.c, p.ldc, p.alpha, p.beta}, nullptr).ok();
  });
  adapter.b = kColumnMajor;
  adapter.row_alignment = 16;
  adapter.scales = adapter.takes_empty = true;
  return adapter;
}

}  // namespace tw::review
