// The special-function unit. Its results are within the ISA's bounds, but not an H100's to the last bit: each is the
// true value, rounded to nearest.
#include <array>
#include <cmath>

#include "exec/cta.hpp"
#include "exec/families/families.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

double power_of_two(double a) { return std::exp2(a); }
double logarithm(double a) { return std::log2(a); }
double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double hyperbolic_tangent(double a) { return std::tanh(a); }
double reciprocal(double a) { return 1 / a; }
double root(double a) { return std::sqrt(a); }
double reciprocal_root(double a) { return 1 / std::sqrt(a); }

template <double (*kFunction)(double)>
uint64_t approximate(const Form& form, const Sources& x) {
  // With `.ftz`, the fp64 forms are first guesses: they read and write only the upper word.
  const uint64_t used = form.type.bits == 64 && form.ftz ? ~uint64_t{0} << 32 : ~uint64_t{0};
  return float_bits(form, kFunction(float_value(form.type, x[0] & used, form.ftz))) & used;
}

/// The mode is 0 for `.approx`, whose reciprocal of a huge divisor is zero, and 1 for `.full`.
uint64_t divide(const Form& form, const Sources& x) {
  const double a = float_value(form.type, x[0], form.ftz);
  const double b = float_value(form.type, x[1], form.ftz);
  return float_bits(form, form.mode == 0 && std::fabs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b);
}

template <double (*kFunction)(double)>
Handler decode_function(Decoder& decoder) {
  using enum Type;
  if (!decoder.take("approx")) return nullptr;
  const auto type = take_type_among(decoder, {kF16, kF16x2, kBf16, kBf16x2, kF32, kF64});
  if (!type) return nullptr;
  return elementwise(decoder, {.type = *type, .ftz = decoder.take("ftz")}, *type, 1, approximate<kFunction>);
}

/// It has a handler of its own because softmax kernels are judged by what runs beside it.
void exponential(Warp& warp, const Instruction& in) {
  const auto form = in.options<Form>();
  for (const unsigned lane : LanesOf(warp.active())) {
    uint64_t result = 0;
    for (unsigned i = 0; i < form.type.count; ++i) {
      const Sources element{form.type.element(warp.value(in.operands[1], lane), i)};
      result |= (approximate<power_of_two>(form, element) & form.type.mask()) << (i * form.type.bits);
    }
    warp.set(in.operands[0], lane, result);
  }
  const uint32_t count = lane_count(warp.active()) * form.type.count;
  OverlapMeter& overlap = warp.cta().overlap;
  warp.count(Counter::kExponentials, count);
  warp.count(Counter::kExponentialsUnderOwnMma, overlap.has_own_mma_running(warp) ? count : 0);
  overlap.count_if_overlapping(warp, Counter::kExponentialsOverlappingMma, count);
}

Handler decode_exponential(Decoder& decoder) {
  using enum Type;
  const auto type = take_type_among(decoder, {kF16, kF16x2, kBf16, kBf16x2, kF32});
  if (!type || !decoder.take("approx")) return nullptr;
  decoder.destination(0, *type);
  decoder.source(1, *type);
  decoder.set_options(Form{.type = *type, .ftz = decoder.take("ftz")});
  return exponential;
}

Handler decode_divide(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"approx", "full"});
  if (!mode || !decoder.take("f32")) return nullptr;
  const Form form{.type = Type::kF32, .ftz = decoder.take("ftz"), .mode = static_cast<uint8_t>(*mode)};
  return elementwise(decoder, form, Type::kF32, 2, divide);
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"ex2", "`.approx` on `.f32`, halves and packed pairs; `.ftz`", decode_exponential},
    {"tanh", "`.approx` on `.f32`, halves and packed pairs", decode_function<hyperbolic_tangent>},
    {"lg2", "`.approx.f32`; `.ftz`", decode_function<logarithm>},
    {"sin", "`.approx.f32`; `.ftz`", decode_function<sine>},
    {"cos", "`.approx.f32`; `.ftz`", decode_function<cosine>},
    {"sqrt", "`.approx.f32`; `.ftz`", decode_function<root>},
    {"rcp", "`.approx` on `.f32` and `.f64`; `.ftz`", decode_function<reciprocal>},
    {"rsqrt", "`.approx` on `.f32` and `.f64`; `.ftz`", decode_function<reciprocal_root>},
    {"div", "`.approx.f32`, `.full.f32`; `.ftz`", decode_divide},
});

}  // namespace

Family approximate_family() {
  return {"Approximate functions (correctly rounded here, so the last bits differ from a GPU's)", kEntries};
}

}  // namespace tw::sim
