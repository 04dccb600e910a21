// `cvt` to and from the formats that only block-scaled MMAs use: 4- and 6-bit values, and power-of-two scales.
#include <algorithm>
#include <array>
#include <cmath>

#include "exec/families/families.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

constexpr int kScaleBias = 127;
constexpr uint64_t kScaleNan = 0xff;

/// A 6-bit value has a byte to itself.
constexpr unsigned field_bits(Format format) { return format == Format::kE2m1 ? 4 : 8; }

double f32_value(uint64_t bits) { return widen(Format::kF32, static_cast<uint32_t>(bits)); }

// In the next two, the mode is the narrow Format. It has no NaN, which becomes the largest value.

uint64_t to_narrow_pair(const Form& form, const Sources& x) {
  const auto format = static_cast<Format>(form.mode);
  const auto convert = [&](double value) -> uint64_t {
    if (std::isnan(value)) return traits_of(format).max_finite;
    return form.relu && std::signbit(value) ? 0 : narrow(format, value, Rounding::kNearestEven, true);
  };
  return convert(f32_value(x[0])) << field_bits(format) | convert(f32_value(x[1]));
}

uint64_t from_narrow_pair(const Form& form, const Sources& x) {
  const auto format = static_cast<Format>(form.mode);
  const auto convert = [&](uint64_t field) {
    return float_bits(form, widen(format, static_cast<uint32_t>(field) & (2 * traits_of(format).sign_bit() - 1)));
  };
  return convert(x[0] >> field_bits(format)) << 16 | convert(x[0]);
}

uint64_t scale_bits(const Form& form, double value) {
  if (std::isnan(value)) return kScaleNan;
  const double magnitude = std::clamp(std::fabs(value), 0x1p-127, 0x1p128);
  const int below = std::ilogb(magnitude);
  const bool rounds_up = form.rounding == Rounding::kUp && magnitude != std::ldexp(1.0, below);
  return std::min<uint64_t>(below + (rounds_up ? 1 : 0) + kScaleBias, form.satfinite ? kScaleNan - 1 : kScaleNan);
}

uint64_t f32_to_scales(const Form& form, const Sources& x) {
  return scale_bits(form, f32_value(x[0])) << 8 | scale_bits(form, f32_value(x[1]));
}

uint64_t bf16_to_scales(const Form& form, const Sources& x) {
  return f32_to_scales(form, {x[0] & 0xffff0000, (x[0] & 0xffff) << 16});
}

uint64_t from_scales(const Form& /*form*/, const Sources& x) {
  const auto convert = [](uint64_t field) -> uint64_t {
    return narrow(Format::kBf16, field == kScaleNan ? NAN : std::ldexp(1.0, static_cast<int>(field) - kScaleBias));
  };
  return convert(x[0] >> 8 & 0xff) << 16 | convert(x[0] & 0xff);
}

Handler decode_values(Decoder& decoder) {
  using enum Type;
  const bool widens = decoder.has("f16x2");
  const auto which = decoder.take_one_of({"e2m1x2", "e2m3x2", "e3m2x2"});
  if (!which || !decoder.take(widens ? "f16x2" : "f32")) return nullptr;
  Form form = take_float_modifiers(decoder, kF16x2);
  form.mode = static_cast<uint8_t>(std::array{Format::kE2m1, Format::kE2m3, Format::kE3m2}[*which]);
  return widens ? scalar(decoder, form, kB32, {kB16}, from_narrow_pair)
                : scalar(decoder, form, kB16, {kF32, kF32}, to_narrow_pair);
}

Handler decode_scales(Decoder& decoder) {
  using enum Type;
  if (decoder.modifiers().empty()) return nullptr;
  const bool widens = decoder.modifiers().back() == "ue8m0x2";
  if (!decoder.take("ue8m0x2")) return nullptr;
  const Type other = decoder.take_type();
  const Form form = take_float_modifiers(decoder, other);
  if (other == kF32) return scalar(decoder, form, kB16, {kF32, kF32}, f32_to_scales);
  if (other != kBf16x2) return nullptr;
  return widens ? scalar(decoder, form, kB32, {kB16}, from_scales)
                : scalar(decoder, form, kB16, {kB32}, bf16_to_scales);
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"cvt", "pairs of `.e2m1`, `.e2m3` and `.e3m2`, from `.f32` and to `.f16x2`; `.relu`", decode_values},
    {"cvt", "pairs of `.ue8m0`, from `.f32` or `.bf16x2` and to `.bf16x2`; `.rz`, `.rp`, `.satfinite`", decode_scales},
});

}  // namespace

Family narrow_floats_family() { return {"Conversion for block scaling", kEntries}; }

}  // namespace tw::sim
