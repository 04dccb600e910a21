// The FP8 kernels that the library is built with.
#pragma once

#include "fp8/matrix.hpp"
#include "gemm/kernels.hpp"

namespace tw::library {

// What the run() of these kernels must be given. `type` is that of C; A and B are e4m3, with aligned K-major rows.
struct Fp8Call : Call {
  const float* scales_a = nullptr;
  ScaleGrid grid_a = {};
  const float* scales_b = nullptr;
  ScaleGrid grid_b = {};
};

template <DataType kOutput, Accumulation kAccumulation>
std::span<const HopperKernel> fp8_kernels();

}  // namespace tw::library
