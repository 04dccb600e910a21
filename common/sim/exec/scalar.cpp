#include "exec/scalar.hpp"

#include <algorithm>
#include <cmath>

#include "exec/warp.hpp"

namespace tw::sim {
namespace {

struct ScalarCall {
  ScalarFunction function;
  Form form;
  // Masking a source and then sign-extending it takes only its width and signedness: 0x80 marks a signed one.
  std::array<uint8_t, 5> operands;
};

constexpr uint8_t kSignedMark = 0x80;

uint8_t operand_code(Type type) {
  const bool extends_sign = is_signed(type) && type != Type::kS16x2;
  return static_cast<uint8_t>(bits_of(type) | (extends_sign ? kSignedMark : 0U));
}

uint64_t extended(uint8_t code, uint64_t value) {
  const unsigned spare = 64 - (code & ~kSignedMark);
  value <<= spare;
  return code & kSignedMark ? static_cast<uint64_t>(static_cast<int64_t>(value) >> spare) : value >> spare;
}

template <bool kPacked>
void run_scalar(Warp& warp, const Instruction& in) {
  const auto call = in.options<ScalarCall>();
  const size_t count = in.operands.size() - 1;
  for (const unsigned lane : LanesOf(warp.active())) {
    Sources sources{};
    for (size_t i = 0; i < count; ++i) {
      const Operand& operand = in.operands[i + 1];
      sources[i] = extended(call.operands[i + 1], warp.value(operand, lane)) ^ (operand.negated ? 1U : 0U);
    }
    uint64_t result = 0;
    if constexpr (kPacked) {
      const ScalarType& type = call.form.type;
      for (unsigned half = 0; half < 2; ++half) {
        const Sources elements{type.element(sources[0], half), type.element(sources[1], half),
                               type.element(sources[2], half)};
        result |= (call.function(call.form, elements) & type.mask()) << (half * type.bits);
      }
    } else {
      result = call.function(call.form, sources);
    }
    warp.set(in.operands[0], lane, extended(call.operands[0], result));
  }
}

void bind_scalar(Decoder& decoder, ScalarCall call, Type result, const Type* sources, size_t count) {
  if (decoder.operand_count() != count + 1) throw Unsupported("it has the wrong number of operands");
  decoder.destination(0, result);
  call.operands[0] = operand_code(result);
  for (size_t i = 0; i < count; ++i) {
    decoder.source(i + 1, sources[i]);
    call.operands[i + 1] = operand_code(sources[i]);
  }
  decoder.set_options(call);
}

double smallest_normal(const ScalarType& type) {
  if (type.bits == 64) return 0x1p-1022;
  return type.format == Format::kF16 ? 0x1p-14 : 0x1p-126;
}

}  // namespace

ScalarType::ScalarType(Type type) : is_signed(sim::is_signed(type)), is_float(sim::is_float(type)) {
  if (name_of(type).ends_with("x2")) count = 2;
  bits = static_cast<uint8_t>(bits_of(type) / count);
  if (type == Type::kF16 || type == Type::kF16x2) format = Format::kF16;
  if (type == Type::kBf16 || type == Type::kBf16x2) format = Format::kBf16;
  if (type == Type::kE4m3 || type == Type::kE4m3x2) format = Format::kE4m3;
  if (type == Type::kE5m2 || type == Type::kE5m2x2) format = Format::kE5m2;
  if (type == Type::kTf32) format = Format::kTf32;
}

Handler scalar(Decoder& decoder, const Form& form, Type result, std::initializer_list<Type> sources,
               ScalarFunction function) {
  bind_scalar(decoder, {function, form, {}}, result, sources.begin(), sources.size());
  return run_scalar<false>;
}

Handler elementwise(Decoder& decoder, const Form& form, Type type, unsigned count, ScalarFunction function) {
  const std::array sources{type, type, type};
  bind_scalar(decoder, {function, form, {}}, type, sources.data(), count);
  return form.type.count == 2 ? run_scalar<true> : run_scalar<false>;
}

std::optional<Type> take_type_among(Decoder& decoder, std::initializer_list<Type> types) {
  const Type type = decoder.take_type();
  if (std::ranges::find(types, type) == types.end()) return {};
  return type;
}

Form take_float_modifiers(Decoder& decoder, Type type) {
  Form form{type};
  form.rounding = static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp", "rna"}).value_or(0));
  form.ftz = decoder.take("ftz");
  form.sat = decoder.take("sat");
  form.relu = decoder.take("relu");
  form.satfinite = decoder.take("satfinite");
  return form;
}

double float_value(const ScalarType& type, uint64_t bits, bool ftz) {
  const double value = type.bits == 64 ? std::bit_cast<double>(bits) : widen(type.format, static_cast<uint32_t>(bits));
  return ftz && std::fabs(value) < smallest_normal(type) ? std::copysign(0.0, value) : value;
}

uint64_t float_bits(const Form& form, double value) {
  if (form.sat) value = value > 0 ? std::min(value, 1.0) : 0.0;  // NaN becomes zero too.
  if (form.relu && value <= 0) value = 0;
  const ScalarType& type = form.type;
  // An H100 flushes first, so a value that would round up to the smallest normal one becomes zero too.
  if (form.ftz && std::fabs(value) < smallest_normal(type)) value = std::copysign(0.0, value);
  return type.bits < 64 ? narrow(type.format, value, form.rounding, form.satfinite) : std::bit_cast<uint64_t>(value);
}

}  // namespace tw::sim
