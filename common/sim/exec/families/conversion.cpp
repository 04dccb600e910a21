// `cvt`, between any two integer or floating-point types.
#include <algorithm>
#include <array>
#include <cmath>

#include "exec/families/families.hpp"
#include "exec/lanewise.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

// The vectorised forms.

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

template <uint32_t (*kNarrow)(float)>
uint16_t to_half(float a) {
  return static_cast<uint16_t>(kNarrow(a));
}

template <uint32_t (*kNarrow)(float)>
uint32_t to_pair(float high, float low) {
  return kNarrow(high) << 16 | kNarrow(low);
}

float from_f16(uint16_t a) { return (a & 0x7fff) > 0x7c00 ? std::bit_cast<float>(kCanonicalNan) : widen_f16(a); }
float from_bf16(uint16_t a) { return widen_bf16(a); }

Handler vectorised_conversion(Decoder& decoder, Type to, Type from) {
  using enum Type;
  if (to == kU64 || to == kS64) {
    if (from == kU32) return lanewise<cast<uint64_t, uint32_t>>(decoder);
    if (from == kS32) return lanewise<cast<int64_t, int32_t>>(decoder);
  }
  // An unsigned result is extended with zeros into a wider register, a signed one with its sign.
  if (to == kU32 && (from == kU64 || from == kS64)) return lanewise<cast<uint32_t, uint64_t>>(decoder);
  if (to == kF32 && from == kF16) return lanewise<from_f16>(decoder);
  if (to == kF32 && from == kBf16) return lanewise<from_bf16>(decoder);
  if (to == kF32 && from == kS32) return lanewise<cast<float, int32_t>>(decoder);
  if (from != kF32) return nullptr;
  switch (to) {
    case kF16: return lanewise<to_half<narrow_f16>>(decoder);
    case kBf16: return lanewise<to_half<narrow_bf16>>(decoder);
    case kF16x2: return lanewise<to_pair<narrow_f16>>(decoder);
    case kBf16x2: return lanewise<to_pair<narrow_bf16>>(decoder);
    default: return nullptr;
  }
}

// The general forms. The mode is 1 if the value is rounded to an integer.

uint64_t integer_to_integer(const Form& form, const Sources& x) {
  if (!form.sat) return x[0];
  if (form.from.less(x[0], 0)) return std::max(static_cast<int64_t>(x[0]), form.type.lowest());
  return std::min(x[0], form.type.highest());
}

uint64_t integer_to_float(const Form& form, const Sources& x) {
  const bool negative = form.from.less(x[0], 0);
  const uint64_t magnitude = negative ? -x[0] : x[0];
  // fp64 holds `kept` exactly. A narrower result only needs to know that something was lost.
  const int excess = std::max(static_cast<int>(std::bit_width(magnitude)) - 53, 0);
  const uint64_t unit = uint64_t{1} << excess;
  const uint64_t lost = magnitude % unit;
  uint64_t kept = magnitude >> excess;
  if (form.type.bits < 64) {
    kept |= lost != 0 ? 1 : 0;
  } else if (form.rounding == Rounding::kNearestEven) {
    kept += 2 * lost + kept % 2 > unit ? 1 : 0;
  } else if (lost != 0 && form.rounding == (negative ? Rounding::kDown : Rounding::kUp)) {
    ++kept;
  }
  const double value = static_cast<double>(kept) * static_cast<double>(unit);
  return float_bits(form, negative ? -value : value);
}

bool is_f32(const ScalarType& type) { return type.bits == 32 && type.format == Format::kF32; }

/// `.ftz` concerns only fp32 sources and results.
double source_value(const Form& form, uint64_t bits) {
  const double value = float_value(form.from, bits, form.ftz && is_f32(form.from));
  if (form.mode == 0) return value;
  switch (form.rounding) {
    case Rounding::kTowardZero: return std::trunc(value);
    case Rounding::kDown: return std::floor(value);
    case Rounding::kUp: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

uint64_t float_to_integer(const Form& form, const Sources& x) {
  const double value = source_value(form, x[0]);
  if (std::isnan(value)) return form.from.bits == 64 || form.type.bits == 64 ? uint64_t{1} << (form.type.bits - 1) : 0;
  if (value >= static_cast<double>(form.type.highest())) return form.type.highest();
  if (value <= static_cast<double>(form.type.lowest())) return form.type.lowest();
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
}

uint64_t float_to_float(const Form& form, const Sources& x) {
  if (form.rounding == Rounding::kNearestAway && std::isnan(source_value(form, x[0]))) {
    // `cvt.rna.tf32` keeps a NaN's bits, and `.satfinite` steps them down as it does infinity's.
    return (x[0] & 0xffffe000) - (form.satfinite ? 0x2000 : 0);
  }
  Form result = form;
  result.ftz = form.ftz && is_f32(form.type);
  const auto convert = [&](uint64_t bits) { return float_bits(result, source_value(form, bits)); };
  if (form.type.count == 1) return convert(x[0]);
  if (form.from.count == 1) return convert(x[0]) << form.type.bits | convert(x[1]);
  return convert(form.from.element(x[0], 1)) << form.type.bits | convert(form.from.element(x[0], 0));
}

uint64_t pack_saturated(const Form& form, const Sources& x) {
  const auto field = [&](uint64_t value) { return integer_to_integer(form, {value}) & form.type.mask(); };
  return (x[2] << form.type.bits | field(x[0])) << form.type.bits | field(x[1]);
}

Handler decode_cvt(Decoder& decoder) {
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  if (std::max(bits_of(to), bits_of(from)) > 64 || std::min(bits_of(to), bits_of(from)) < 8) return nullptr;
  decoder.take("rn");
  if (decoder.modifiers().empty()) {
    if (const Handler handler = vectorised_conversion(decoder, to, from)) return handler;
  }
  Form form = take_float_modifiers(decoder, to);
  form.from = from;
  if (const auto rounding = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"})) {
    form.rounding = static_cast<Rounding>(*rounding);
    form.mode = 1;
  }
  if (!form.from.is_float)
    return scalar(decoder, form, to, {from}, form.type.is_float ? integer_to_float : integer_to_integer);
  if (!form.type.is_float) return scalar(decoder, form, to, {from}, float_to_integer);
  if (form.type.count > form.from.count) return scalar(decoder, form, to, {from, from}, float_to_float);
  return scalar(decoder, form, to, {from}, float_to_float);
}

Handler decode_pack(Decoder& decoder) {
  using enum Type;
  const auto to = take_type_among(decoder, {kU16, kS16, kU8, kS8, kU4, kS4});
  if (!to || !decoder.take("sat") || !decoder.take("s32")) return nullptr;
  const Form form{.type = *to, .from = kS32, .sat = true};
  if (decoder.take("b32")) return scalar(decoder, form, kB32, {kS32, kS32, kB32}, pack_saturated);
  return scalar(decoder, form, kB32, {kS32, kS32}, pack_saturated);
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"cvt",
     "integers of 8 to 64 bits, `.f16`, `.bf16`, `.tf32`, `.f32`, `.f64`, and pairs of halves, `.e4m3` or `.e5m2`; "
     "every rounding but `.rs`; `.ftz`, `.sat`, `.relu`, `.satfinite`",
     decode_cvt},
    {"cvt.pack", "to 4, 8 and 16 bits", decode_pack},
});

}  // namespace

Family conversion_family() { return {"Conversion", kEntries}; }

}  // namespace tw::sim
