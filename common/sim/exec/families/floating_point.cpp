// Floating-point arithmetic that IEEE 754 defines exactly, in every format and rounding mode.
#include <array>
#include <cfenv>
#include <cmath>

#include "exec/families/families.hpp"
#include "exec/lanewise.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

enum class Operation : uint8_t { kAdd, kSubtract, kMultiply, kFma, kDivide, kReciprocal, kRoot };

constexpr unsigned source_count(Operation operation) {
  if (operation == Operation::kFma) return 3;
  return operation == Operation::kReciprocal || operation == Operation::kRoot ? 1 : 2;
}

template <class T>
T apply(Operation operation, T a, T b, T c) {
  switch (operation) {
    case Operation::kAdd: return a + b;
    case Operation::kSubtract: return a - b;
    case Operation::kMultiply: return a * b;
    case Operation::kFma: return std::fma(a, b, c);
    case Operation::kDivide: return a / b;
    case Operation::kReciprocal: return 1 / a;
    default: return std::sqrt(a);
  }
}

// The vectorised forms: fp32, rounded to nearest.

template <bool kFtz>
float flushed(float value) {
  return kFtz && std::fabs(value) < 0x1p-126F ? std::copysign(0.0F, value) : value;
}

template <Operation kOperation, bool kFtz>
float ternary(float a, float b, float c) {
  a = flushed<kFtz>(a), b = flushed<kFtz>(b), c = flushed<kFtz>(c);
  float result = apply(kOperation, a, b, c);
  if (kFtz && std::fabs(apply<double>(kOperation, a, b, c)) < 0x1p-126) result = std::copysign(0.0F, result);
  return std::isnan(result) ? std::bit_cast<float>(kCanonicalNan) : result;
}

template <Operation kOperation, bool kFtz>
float binary(float a, float b) {
  return ternary<kOperation, kFtz>(a, b, 0);
}

template <Operation kOperation>
uint64_t ternary_pair(uint64_t a, uint64_t b, uint64_t c) {
  const auto result = [=](int shift) {
    const auto half = [shift](uint64_t pair) { return std::bit_cast<float>(static_cast<uint32_t>(pair >> shift)); };
    return uint64_t{std::bit_cast<uint32_t>(ternary<kOperation, false>(half(a), half(b), half(c)))} << shift;
  };
  return result(0) | result(32);
}

template <Operation kOperation>
uint64_t binary_pair(uint64_t a, uint64_t b) {
  return ternary_pair<kOperation>(a, b, 0);
}

/// Of two equal values, such as -0 and +0, the larger has the bits that both have.
float larger(float a, float b) {
  const auto common = std::bit_cast<float>(std::bit_cast<uint32_t>(a) & std::bit_cast<uint32_t>(b));
  const float ordered = a > b || std::isnan(b) ? a : b;
  const float result = a == b ? common : ordered;
  return std::isnan(result) ? std::bit_cast<float>(kCanonicalNan) : result;
}

float largest(float a, float b, float c) { return larger(larger(a, b), c); }

// The general forms.

/// The CPU's own fp64 arithmetic in a rounding mode. `volatile` keeps it between the two changes of mode.
double apply_rounded(Operation operation, Rounding rounding, double a, double b, double c) {
  if (rounding == Rounding::kNearestEven) return apply(operation, a, b, c);
  const volatile double inputs[] = {a, b, c};
  std::fesetround(
      std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST}[static_cast<size_t>(rounding)]);
  const volatile auto result = apply<double>(operation, inputs[0], inputs[1], inputs[2]);
  std::fesetround(FE_TONEAREST);
  return result;
}

/// The sum with its last bit set if it is inexact, so that rounding it again to fewer bits is as good as rounding once.
double sum_to_odd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (error == 0 || !std::isfinite(sum) || (std::bit_cast<uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error * INFINITY);
}

/// The mode is the Operation. A narrow format is computed in fp64 and rounded again. That is exact for a directed
/// rounding, and to nearest for all but a fused multiply-add, because fp64 has more than twice the digits.
uint64_t arithmetic(const Form& form, const Sources& x) {
  const auto operation = static_cast<Operation>(form.mode);
  const auto value = [&](size_t i) { return float_value(form.type, x[i], form.ftz); };
  if (operation == Operation::kFma && form.type.bits < 64 && form.rounding == Rounding::kNearestEven) {
    return float_bits(form, sum_to_odd(value(0) * value(1), value(2)));
  }
  return float_bits(form, apply_rounded(operation, form.rounding, value(0), value(1), value(2)));
}

enum ExtremeFlag : uint8_t { kMax = 1, kKeepNan = 2, kAbs = 4, kXorSign = 8, kThree = 16 };

uint64_t extreme(const Form& form, const Sources& x) {
  const auto value = [&](size_t i) {
    const double number = float_value(form.type, x[i], form.ftz);
    return form.mode & kAbs ? std::fabs(number) : number;
  };
  const auto pick = [&](double a, double b) {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) == ((form.mode & kKeepNan) != 0) ? a : b;
    const bool a_is_less = a < b || (a == b && std::signbit(a));
    return a_is_less == ((form.mode & kMax) != 0) ? b : a;
  };
  double result = pick(value(0), value(1));
  if (form.mode & kThree) result = pick(result, value(2));
  if ((form.mode & kXorSign) && ((x[0] ^ x[1]) >> (form.type.bits - 1)) != 0) result = -result;
  return float_bits(form, result);
}

uint64_t negated(const Form& form, const Sources& x) {
  return float_bits(form, -float_value(form.type, x[0], form.ftz));
}
uint64_t magnitude(const Form& form, const Sources& x) {
  return float_bits(form, std::fabs(float_value(form.type, x[0], form.ftz)));
}

uint64_t with_sign(const Form& form, const Sources& x) {
  const uint64_t below_sign = form.type.mask() >> 1;
  return (x[0] & ~below_sign) | (x[1] & below_sign);
}

std::optional<Type> take_float(Decoder& decoder) {
  using enum Type;
  return take_type_among(decoder, {kF16, kF16x2, kBf16, kBf16x2, kF32, kF32x2, kF64});
}

template <Operation kOperation>
Handler decode_arithmetic(Decoder& decoder) {
  if (decoder.has("approx") || decoder.has("full")) return nullptr;
  const auto type = take_float(decoder);
  if (!type) return nullptr;
  Form form = take_float_modifiers(decoder, *type);
  form.mode = static_cast<uint8_t>(kOperation);
  if (kOperation == Operation::kFma) decoder.count_per_lane(Counter::kFmaFlops, 2 * form.type.count);
  if (type == Type::kF32 && form.rounding == Rounding::kNearestEven && !form.sat) {
    if constexpr (kOperation == Operation::kFma) {
      return form.ftz ? lanewise<ternary<kOperation, true>>(decoder) : lanewise<ternary<kOperation, false>>(decoder);
    } else if constexpr (source_count(kOperation) == 2) {
      return form.ftz ? lanewise<binary<kOperation, true>>(decoder) : lanewise<binary<kOperation, false>>(decoder);
    }
  }
  if (type == Type::kF32x2 && form.rounding == Rounding::kNearestEven && !form.ftz) {
    if constexpr (kOperation == Operation::kFma) {
      return lanewise<ternary_pair<kOperation>>(decoder);
    } else if constexpr (kOperation <= Operation::kMultiply) {
      return lanewise<binary_pair<kOperation>>(decoder);
    }
  }
  return elementwise(decoder, form, *type, source_count(kOperation), arithmetic);
}

template <uint8_t kMode>
Handler decode_extreme(Decoder& decoder) {
  const auto type = take_float(decoder);
  if (!type) return nullptr;
  const bool three = decoder.operand_count() == 4;
  Form form{.type = *type, .ftz = decoder.take("ftz")};
  form.mode = kMode | (decoder.take("NaN") ? kKeepNan : 0) | (decoder.take("abs") ? kAbs : 0) |
              (decoder.take("xorsign") ? kXorSign : 0) | (three ? kThree : 0);
  if (type == Type::kF32 && form.mode == kMax && !form.ftz) return lanewise<larger>(decoder);  // Every softmax.
  if (type == Type::kF32 && form.mode == (kMax | kThree) && !form.ftz) return lanewise<largest>(decoder);
  return elementwise(decoder, form, *type, three ? 3 : 2, extreme);
}

template <ScalarFunction kFunction, unsigned kSources>
Handler decode_sign(Decoder& decoder) {
  const auto type = take_float(decoder);
  return type ? elementwise(decoder, {.type = *type, .ftz = decoder.take("ftz")}, *type, kSources, kFunction) : nullptr;
}

constexpr std::string_view kEveryFormat =
    "`.f16`, `.bf16`, `.f32`, their packed pairs and `.f64`; every rounding; `.ftz`, `.sat`";
constexpr std::string_view kWideFormats = "`.f32`, `.f64`; every rounding; `.ftz`";

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"add", kEveryFormat, decode_arithmetic<Operation::kAdd>},
    {"sub", kEveryFormat, decode_arithmetic<Operation::kSubtract>},
    {"mul", "as `add`; never fused with an `add`, although ptxas may fuse the two",
     decode_arithmetic<Operation::kMultiply>},
    {"fma", "as `add`; `.relu`", decode_arithmetic<Operation::kFma>},
    {"mad", "as `fma`", decode_arithmetic<Operation::kFma>},
    {"div", kWideFormats, decode_arithmetic<Operation::kDivide>},
    {"rcp", kWideFormats, decode_arithmetic<Operation::kReciprocal>},
    {"sqrt", kWideFormats, decode_arithmetic<Operation::kRoot>},
    {"min", "every format, two or three sources; `.ftz`, `.NaN`, `.xorsign`, `.abs`", decode_extreme<0>},
    {"max", "as `min`", decode_extreme<kMax>},
    {"neg", "every format; `.ftz`", decode_sign<negated, 1>},
    {"abs", "every format; `.ftz`", decode_sign<magnitude, 1>},
    {"copysign", "`.f32`, `.f64`", decode_sign<with_sign, 2>},
});

}  // namespace

Family floating_point_family() { return {"Floating-point arithmetic", kEntries}; }

}  // namespace tw::sim
