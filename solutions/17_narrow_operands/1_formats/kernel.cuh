// The two 8-bit floats, converted by hand. This runs on the host, and the check compares it with the GPU's `cvt`.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tw::ch17::formats {

// From the top bit down, a code holds a sign, an exponent field and a fraction.
struct Format {
  int fraction_bits;
  int bias;           // A normal number's exponent is its field less this.
  int largest_code;   // Of a finite number, without the sign.
  bool has_infinity;  // If so, that is the next code. All the others above largest_code are NaN.
};

inline constexpr Format kE4m3{.fraction_bits = 3, .bias = 7, .largest_code = 0x7e, .has_infinity = false};
inline constexpr Format kE5m2{.fraction_bits = 2, .bias = 15, .largest_code = 0x7b, .has_infinity = true};

inline constexpr int kSignBit = 0x80;
inline constexpr int kNanCode = 0x7f;  // NaN in both formats.

// The value of `code`.
inline float decode(Format format, std::uint8_t code) {
  // @solution decode
  //| return code + 0.0f * format.bias;  // TODO: take the code apart. Mind the field 0, and the codes at the top.
  const int bits = code & ~kSignBit;
  const int field = bits >> format.fraction_bits;
  const int one = 1 << format.fraction_bits;
  const int significand = bits % one + (field > 0 ? one : 0);
  float magnitude =
      std::ldexp(static_cast<float>(significand), std::max(field, 1) - format.bias - format.fraction_bits);
  if (bits > format.largest_code) magnitude = format.has_infinity && bits == format.largest_code + 1 ? INFINITY : NAN;
  return code & kSignBit ? -magnitude : magnitude;
  // @end
}

// The code whose value is nearest to `value`, and the even one if two are as near. Whatever is too large, infinity
// included, gets the largest finite code of its sign. NaN gets kNanCode.
inline std::uint8_t encode(Format format, float value) {
  // @solution encode
  //| return value > 0 ? format.largest_code : 0;  // TODO: find the gap between codes near `value`, and count gaps.
  if (std::isnan(value)) return kNanCode;
  const float magnitude = std::min(std::fabs(value), decode(format, format.largest_code));
  const int lowest = 1 - format.bias;  // The subnormals are as far apart as the numbers with this exponent.
  const int exponent = std::max(std::ilogb(magnitude), lowest);
  const auto gaps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, format.fraction_bits - exponent)));
  return (std::signbit(value) ? kSignBit : 0) + ((exponent - lowest) << format.fraction_bits) + gaps;
  // @end
}

}  // namespace tw::ch17::formats
