/// @file
/// The fp64 judgement of softmax and LayerNorm, on matrices in host memory.
///
/// Each function says what is wrong with the output, or returns an empty string. From 2^23 elements, every one is still
/// tested for NaN, but only an evenly spread sample of rows is recomputed.
#pragma once

#include <cuda_bf16.h>

#include <string>

#include "tw/collective/row_problem.hpp"

namespace tw::harness {

/// Judges a softmax, in which a row of nothing but -inf becomes zeros.
std::string softmax_fault(const RowProblem<__nv_bfloat16>& problem);

/// Judges a LayerNorm.
std::string layer_norm_fault(const LayerNormProblem<__nv_bfloat16>& problem);

}  // namespace tw::harness
