// Chapter 19's kernel. It is checked in the simulator, not run on hardware, so it is never a product's first plan.
#pragma once

#include "gemm/call.hpp"

namespace tw::library {

inline constexpr const char* kBlackwellPlan = "tcgen05 256x256x64, cluster 2x2 (not run on hardware)";

constexpr bool blackwell_takes(const Call& call) {
  return bytes_of(call.type) == 2 && call.k > 0 && call.items == 1 && !call.grouped && call.bias == nullptr &&
         call.activation == Activation::kNone;
}

// For a call that it takes, on compute capability 10.0.
template <DataType kType>
Status run_blackwell(const Call& call, cudaStream_t stream);

}  // namespace tw::library
