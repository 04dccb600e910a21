// Integer arithmetic, with and without the carry flag.
#include <algorithm>
#include <array>

#include "exec/families/families.hpp"
#include "exec/lanewise.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

enum Part : uint8_t { kLow, kHigh, kWide };

// The vectorised forms. Wrapping arithmetic is the same for both signs.

template <class T>
T add(T a, T b) {
  return a + b;
}
template <class T>
T subtract(T a, T b) {
  return a - b;
}
template <class T>
T multiply(T a, T b) {
  return a * b;
}
template <class T>
T multiply_add(T a, T b, T c) {
  return a * b + c;
}
template <class T>
uint64_t multiply_wide(T a, T b) {
  return static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
}
template <class T>
uint64_t multiply_add_wide(T a, T b, uint64_t c) {
  return multiply_wide(a, b) + c;
}
template <class T>
uint32_t multiply_high(T a, T b) {
  return static_cast<uint32_t>(multiply_wide(a, b) >> 32);
}
template <class T>
T smaller(T a, T b) {
  return std::min(a, b);
}
template <class T>
T larger(T a, T b) {
  return std::max(a, b);
}

// The general forms.

Wide value_of(const ScalarType& type, uint64_t bits) {
  return type.is_signed ? Wide{static_cast<int64_t>(bits)} : Wide{bits};
}

uint64_t result_of(const Form& form, Wide value) {
  if (form.sat) value = std::clamp<Wide>(value, form.type.lowest(), form.type.highest());
  if (form.relu) value = std::max<Wide>(value, 0);
  return static_cast<uint64_t>(value);
}

uint64_t product_part(const Form& form, uint64_t a, uint64_t b) {
  const auto product =
      static_cast<UnsignedWide>(value_of(form.type, a)) * static_cast<UnsignedWide>(value_of(form.type, b));
  return static_cast<uint64_t>(form.mode == kHigh ? product >> form.type.bits : product);
}

uint64_t any_add(const Form& form, const Sources& x) {
  return result_of(form, value_of(form.type, x[0]) + value_of(form.type, x[1]));
}
uint64_t any_subtract(const Form& form, const Sources& x) {
  return result_of(form, value_of(form.type, x[0]) - value_of(form.type, x[1]));
}
uint64_t any_multiply_add(const Form& form, const Sources& x) {
  return any_add(form, {product_part(form, x[0], x[1]), x[2]});
}
uint64_t any_min(const Form& form, const Sources& x) {
  return result_of(form, std::min(value_of(form.type, x[0]), value_of(form.type, x[1])));
}
uint64_t any_max(const Form& form, const Sources& x) {
  return result_of(form, std::max(value_of(form.type, x[0]), value_of(form.type, x[1])));
}
uint64_t any_negate(const Form& /*form*/, const Sources& x) { return -x[0]; }
uint64_t any_abs(const Form& form, const Sources& x) { return form.type.less(x[0], 0) ? -x[0] : x[0]; }
uint64_t absolute_difference(const Form& form, const Sources& x) {
  return x[2] + (form.type.less(x[0], x[1]) ? x[1] - x[0] : x[0] - x[1]);
}

// The ISA leaves division by zero to the machine. An H100 gives all ones, for the remainder too.
uint64_t quotient(const Form& form, const Sources& x) {
  return x[1] == 0 ? ~uint64_t{0} : static_cast<uint64_t>(value_of(form.type, x[0]) / value_of(form.type, x[1]));
}
uint64_t remainder(const Form& form, const Sources& x) {
  return x[1] == 0 ? ~uint64_t{0} : x[0] - quotient(form, x) * x[1];
}

uint64_t multiply_add_24(const Form& form, const Sources& x) {
  ScalarType factor = form.type;
  factor.bits = 24;
  const uint64_t product = factor.extend(x[0]) * factor.extend(x[1]);
  return any_add(form, {form.type.extend(form.mode == kHigh ? product >> 16 : product), x[2]});
}

/// `dp4a` and `dp2a`. The mode is the first byte of b that is used.
uint64_t dot_product(const Form& form, const Sources& x) {
  uint64_t sum = x[2];
  for (unsigned i = 0; i < 32U / form.type.bits; ++i)
    sum += form.type.element(x[0], i) * form.from.element(x[1], form.mode + i);
  return sum;
}

struct CarryForm {
  Form form;
  bool multiplies, subtracts, carries_in, carries_out;
};

/// Operands: d, a, b, then c if it multiplies, then the flag if it is read, then the flag if it is written. As on the
/// hardware, a subtraction adds the complement, so its flag is the inverse of a borrow.
void run_with_carry(Warp& warp, const Instruction& in) {
  const auto [form, multiplies, subtracts, carries_in, carries_out] = in.options<CarryForm>();
  for (const unsigned lane : LanesOf(warp.active())) {
    size_t next = 1;
    const auto take = [&] { return form.type.extend(warp.value(in.operands[next++], lane)); };
    uint64_t a = take();
    if (multiplies) a = product_part(form, a, take());
    const uint64_t b = subtracts ? ~take() : take();
    const uint64_t carry = carries_in ? take() : static_cast<uint64_t>(subtracts);
    const UnsignedWide sum = UnsignedWide{a & form.type.mask()} + (b & form.type.mask()) + carry;
    warp.set(in.operands[0], lane, static_cast<uint64_t>(sum));
    if (carries_out) warp.set(in.operands[next], lane, static_cast<uint64_t>(sum >> form.type.bits));
  }
}

std::optional<Type> take_integer(Decoder& decoder) {
  using enum Type;
  return take_type_among(decoder, {kU16, kU32, kU64, kS16, kS32, kS64, kU16x2, kS16x2});
}

template <bool kMultiplies, bool kSubtracts, bool kCarriesIn>
Handler decode_carry(Decoder& decoder) {
  const auto type = take_type_among(decoder, {Type::kU32, Type::kS32, Type::kU64, Type::kS64});
  if (!type) return nullptr;
  CarryForm carry{{*type}, kMultiplies, kSubtracts, kCarriesIn, decoder.take("cc")};
  if (kMultiplies) carry.form.mode = decoder.take_one_of({"lo", "hi"}).value_or(kLow);
  decoder.destination(0, *type);
  for (size_t i = 1; i <= (kMultiplies ? 3U : 2U); ++i) decoder.source(i, *type);
  if (kCarriesIn) decoder.carry_source();
  if (carry.carries_out) decoder.carry_destination();
  decoder.set_options(carry);
  return run_with_carry;
}

template <bool kSubtracts>
Handler decode_add(Decoder& decoder) {
  if (decoder.has("cc")) return decode_carry<false, kSubtracts, false>(decoder);
  const auto type = take_integer(decoder);
  if (!type) return nullptr;
  const Form form{.type = *type, .sat = decoder.take("sat")};
  if (form.sat || form.type.bits == 16)
    return elementwise(decoder, form, *type, 2, kSubtracts ? any_subtract : any_add);
  if (form.type.bits == 32) return lanewise<(kSubtracts ? subtract<uint32_t> : add<uint32_t>)>(decoder);
  return lanewise<(kSubtracts ? subtract<uint64_t> : add<uint64_t>)>(decoder);
}

Handler vectorised_product(Decoder& decoder, const Form& form, bool adds) {
  const bool is_signed = form.type.is_signed;
  if (form.mode == kLow && form.type.bits == 64)
    return adds ? lanewise<multiply_add<uint64_t>>(decoder) : lanewise<multiply<uint64_t>>(decoder);
  if (form.type.bits != 32) return nullptr;
  if (form.mode == kLow)
    return adds ? lanewise<multiply_add<uint32_t>>(decoder) : lanewise<multiply<uint32_t>>(decoder);
  if (form.mode == kWide && adds)
    return is_signed ? lanewise<multiply_add_wide<int32_t>>(decoder) : lanewise<multiply_add_wide<uint32_t>>(decoder);
  if (form.mode == kWide)
    return is_signed ? lanewise<multiply_wide<int32_t>>(decoder) : lanewise<multiply_wide<uint32_t>>(decoder);
  if (adds) return nullptr;
  return is_signed ? lanewise<multiply_high<int32_t>>(decoder) : lanewise<multiply_high<uint32_t>>(decoder);
}

template <bool kAdds>
Handler decode_multiply(Decoder& decoder) {
  if (kAdds && decoder.has("cc")) return decode_carry<true, false, false>(decoder);
  const auto part = decoder.take_one_of({"lo", "hi", "wide"});
  const auto type = take_integer(decoder);
  if (!type || !part) return nullptr;
  const Form form{.type = *type, .sat = decoder.take("sat"), .mode = static_cast<uint8_t>(*part)};
  if (form.type.count != 1 || (*part == kWide && form.type.bits == 64)) return nullptr;
  if (const Handler handler = vectorised_product(decoder, form, kAdds)) return handler;
  const Type doubled = form.type.is_signed ? Type::kS32 : Type::kU32;
  const Type result = *part == kWide ? doubled : *type;
  if (kAdds) return scalar(decoder, form, result, {*type, *type, result}, any_multiply_add);
  return scalar(decoder, form, result, {*type, *type}, any_multiply_add);
}

template <unsigned kSources>
Handler decode_multiply_24(Decoder& decoder) {
  const auto part = decoder.take_one_of({"lo", "hi"});
  const auto type = take_type_among(decoder, {Type::kU32, Type::kS32});
  if (!type || !part) return nullptr;
  const Form form{.type = *type, .sat = decoder.take("sat"), .mode = static_cast<uint8_t>(*part)};
  return elementwise(decoder, form, *type, kSources, multiply_add_24);
}

template <bool kMax>
Handler decode_extreme(Decoder& decoder) {
  const auto type = take_integer(decoder);
  if (!type) return nullptr;
  const Form form{.type = *type, .relu = decoder.take("relu")};
  if (type == Type::kS32 && !form.relu) return lanewise<(kMax ? larger<int32_t> : smaller<int32_t>)>(decoder);
  if (type == Type::kU32) return lanewise<(kMax ? larger<uint32_t> : smaller<uint32_t>)>(decoder);
  return elementwise(decoder, form, *type, 2, kMax ? any_max : any_min);
}

template <ScalarFunction kFunction, unsigned kSources>
Handler decode_plain(Decoder& decoder) {
  const auto type = take_integer(decoder);
  return type ? elementwise(decoder, {*type}, *type, kSources, kFunction) : nullptr;
}

template <uint8_t kElementBits>
Handler decode_dot(Decoder& decoder) {
  const auto a = take_type_among(decoder, {Type::kU32, Type::kS32});
  const auto b = take_type_among(decoder, {Type::kU32, Type::kS32});
  if (!a || !b) return nullptr;
  Form form{*a, *b};
  form.type.bits = kElementBits;
  form.from.bits = 8;
  if (kElementBits == 16) form.mode = 2 * decoder.take_one_of({"lo", "hi"}).value_or(kLow);
  return scalar(decoder, form, Type::kB32, {*a, *b, Type::kB32}, dot_product);
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"add", "16, 32 and 64 bits and packed pairs; `.sat`, `.cc`", decode_add<false>},
    {"sub", "16, 32 and 64 bits; `.sat`, `.cc`", decode_add<true>},
    {"addc", "32 and 64 bits; `.cc`", decode_carry<false, false, true>},
    {"subc", "32 and 64 bits; `.cc`", decode_carry<false, true, true>},
    {"mul", "`.lo`, `.hi`, `.wide`", decode_multiply<false>},
    {"mad", "`.lo`, `.hi`, `.wide`; `.sat`, `.cc`", decode_multiply<true>},
    {"madc", "`.lo`, `.hi`; `.cc`", decode_carry<true, false, true>},
    {"mul24", "`.lo`, `.hi`", decode_multiply_24<2>},
    {"mad24", "`.lo`, `.hi`; `.sat`", decode_multiply_24<3>},
    {"div", "16, 32 and 64 bits", decode_plain<quotient, 2>},
    {"rem", "16, 32 and 64 bits", decode_plain<remainder, 2>},
    {"abs", "16, 32 and 64 bits", decode_plain<any_abs, 1>},
    {"neg", "16, 32 and 64 bits", decode_plain<any_negate, 1>},
    {"sad", "16, 32 and 64 bits", decode_plain<absolute_difference, 3>},
    {"min", "16, 32 and 64 bits and packed pairs; `.relu`", decode_extreme<false>},
    {"max", "16, 32 and 64 bits and packed pairs; `.relu`", decode_extreme<true>},
    {"dp4a", "signed and unsigned", decode_dot<8>},
    {"dp2a", "signed and unsigned; `.lo`, `.hi`", decode_dot<16>},
});

}  // namespace

Family integer_family() { return {"Integer arithmetic", kEntries}; }

}  // namespace tw::sim
