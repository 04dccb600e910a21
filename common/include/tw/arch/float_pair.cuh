/// @file
/// Blackwell's arithmetic on two floats at once, and an exponential made of it. Older cards take one at a time.
#pragma once

#include <cuda_runtime.h>

#include "tw/layout/annotations.hpp"

namespace tw {

/// `value` in both halves.
TW_DEVICE float2 twice(float value) { return {value, value}; }

#if __CUDA_ARCH__ >= 1000
TW_DEVICE float2 add2(float2 a, float2 b) { return __fadd2_rn(a, b); }
TW_DEVICE float2 mul2(float2 a, float2 b) { return __fmul2_rn(a, b); }
TW_DEVICE float2 fma2(float2 a, float2 b, float2 c) { return __ffma2_rn(a, b, c); }
#else
/// `a + b` in each half.
TW_DEVICE float2 add2(float2 a, float2 b) { return {__fadd_rn(a.x, b.x), __fadd_rn(a.y, b.y)}; }
/// `a * b` in each half.
TW_DEVICE float2 mul2(float2 a, float2 b) { return {__fmul_rn(a.x, b.x), __fmul_rn(a.y, b.y)}; }
/// `a * b + c` in each half, rounded once.
TW_DEVICE float2 fma2(float2 a, float2 b, float2 c) { return {fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y)}; }
#endif

/// The greater of the two. Unlike fmaxf(), it does not hide a NaN.
TW_DEVICE float max_or_nan(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

/// Two to the power of both halves of `x`, on the FMA units, which leaves the exponential unit to others. `x` must be
/// below 128. The relative error is about 3e-6; 0 gives exactly 1, anything up to -127 exactly 0, and NaN gives NaN.
TW_DEVICE float2 polynomial_exp2(float2 x) {
  constexpr float kRounder = 0x1.8p23f + 127;  // Adding it leaves the nearest integer in the low bits, with its bias.
  // The quartic through (0, 1) with the least relative error from -0.5 to 0.5, highest power first.
  constexpr float kCoefficients[] = {0.009582853f, 0.055906426f, 0.24024099f, 0.69312418f, 1};
  x = {max_or_nan(x.x, -127), max_or_nan(x.y, -127)};
  const float2 whole = add2(x, twice(kRounder));
  const float2 fraction = fma2(add2(whole, twice(-kRounder)), twice(-1), x);
  float2 power = twice(kCoefficients[0]);
  TW_UNROLL
  for (int i = 1; i < 5; ++i) power = fma2(power, fraction, twice(kCoefficients[i]));
  const auto as_exponent = [](float integer) { return __uint_as_float(__float_as_uint(integer) << 23); };
  return mul2(power, {as_exponent(whole.x), as_exponent(whole.y)});
}

}  // namespace tw
