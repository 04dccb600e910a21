/// @file
/// Functions that the hardware approximates in one instruction.
#pragma once

#include <numbers>

#include "tw/layout/annotations.hpp"

namespace tw {

inline constexpr float kLog2E = std::numbers::log2e_v<float>;  ///< `exp(x)` is `fast_exp2(x * kLog2E)`.

/// Two to the power of `x`, with a relative error of about 2^-22. Results below 2^-126 become 0, as does that of -inf.
TW_DEVICE float fast_exp2(float x) {
  float result = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

/// The hyperbolic tangent, with a relative error of at most 2^-11.
TW_DEVICE float fast_tanh(float x) {
  float result = 0;
  asm("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

}  // namespace tw
