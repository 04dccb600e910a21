// Comparing and selecting.
#include <array>
#include <cmath>

#include "exec/families/families.hpp"
#include "exec/lanewise.hpp"
#include "exec/scalar.hpp"

namespace tw::sim {
namespace {

/// A comparison is the set of relations for which it holds.
enum Relation : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
enum class Combine : uint8_t { kAnd, kOr, kXor };

struct Comparison {
  ScalarType type;
  uint8_t relations;
  Combine combine;
  bool ftz;
  ScalarType result = {};  ///< Of `set`.
};

template <class T>
bool compare(const uint32_t& relations, T a, T b) {
  uint32_t relation = (a < b ? kLess : 0) | (a == b ? kEqual : 0) | (a > b ? kGreater : 0);
  if constexpr (std::is_floating_point_v<T>) relation = relation == 0 ? uint32_t{kUnordered} : relation;
  return (relation & relations) != 0;
}

/// Compares element `i` of two operands, and combines the answer, or its opposite, with a third.
bool holds(const Comparison& comparison, const Sources& x, unsigned i, bool opposite = false) {
  const ScalarType& type = comparison.type;
  const uint64_t a = type.element(x[0], i);
  const uint64_t b = type.element(x[1], i);
  const uint32_t relations = comparison.relations;
  bool answer = type.is_signed ? compare<int64_t>(relations, a, b) : compare<uint64_t>(relations, a, b);
  if (type.is_float)
    answer = compare(relations, float_value(type, a, comparison.ftz), float_value(type, b, comparison.ftz));
  answer = answer != opposite;
  switch (comparison.combine) {
    case Combine::kAnd: return answer && x[2] != 0;
    case Combine::kOr: return answer || x[2] != 0;
    default: return answer != (x[2] != 0);
  }
}

/// The last three operands: a, b and the predicate.
Sources compared(const Warp& warp, const Instruction& in, unsigned lane) {
  const Operand* last = &in.operands.back();
  return {warp.value(last[-2], lane), warp.value(last[-1], lane), warp.value(*last, lane) ^ (last->negated ? 1U : 0U)};
}

void run_setp(Warp& warp, const Instruction& in) {
  const auto comparison = in.options<Comparison>();
  const bool packed = comparison.type.count == 2;
  for (const unsigned lane : LanesOf(warp.active())) {
    const Sources x = compared(warp, in, lane);
    warp.set(in.operands[0], lane, holds(comparison, x, 0));
    warp.set(in.operands[1], lane, holds(comparison, x, packed ? 1 : 0, !packed));
  }
}

void run_set(Warp& warp, const Instruction& in) {
  const auto comparison = in.options<Comparison>();
  const ScalarType& result = comparison.result;
  const uint64_t truth = result.is_float ? narrow(result.format, 1) : result.mask();
  for (const unsigned lane : LanesOf(warp.active())) {
    const Sources x = compared(warp, in, lane);
    uint64_t value = 0;
    for (unsigned i = 0; i < comparison.type.count; ++i)
      value |= holds(comparison, x, i) ? truth << (i * result.bits) : 0;
    warp.set(in.operands[0], lane, value);
  }
}

template <class T>
T select(T a, T b, uint32_t predicate) {
  return predicate != 0 ? a : b;
}

uint64_t select_by_sign(const Form& form, const Sources& x) {
  const bool first = form.from.is_float ? float_value(form.from, x[2], form.ftz) >= 0 : !form.from.less(x[2], 0);
  return first ? x[0] : x[1];
}

/// The mode is the position in `decode_testp`'s list.
uint64_t classify(const Form& form, const Sources& x) {
  const double value = float_value(form.type, x[0], false);
  const bool subnormal = value != 0 && std::isfinite(value) && float_value(form.type, x[0], true) == 0;
  return std::array{std::isfinite(value),
                    std::isinf(value),
                    !std::isnan(value),
                    std::isnan(value),
                    std::isfinite(value) && !subnormal,
                    subnormal}[form.mode];
}

Comparison take_comparison(Decoder& decoder, Type type) {
  // The first fourteen are in the order of their sets of relations.
  const auto name = decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu",
                                         "neu", "geu", "lo", "ls", "hi", "hs"});
  if (!name || bits_of(type) < 16 || bits_of(type) > 64) throw Unsupported("its comparison is not known");
  constexpr std::array<uint8_t, 4> kUnsigned{kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  constexpr unsigned kFirstUnsigned = 14;
  return {type, *name < kFirstUnsigned ? static_cast<uint8_t>(*name + 1) : kUnsigned[*name - kFirstUnsigned],
          static_cast<Combine>(decoder.take_one_of({"and", "or", "xor"}).value_or(0)), decoder.take("ftz")};
}

void bind_compared(Decoder& decoder, const Comparison& comparison, Type type) {
  decoder.source(1, type);
  decoder.source(2, type);
  if (decoder.operand_count() > 3) {
    decoder.source(3, Type::kPred);
  } else {
    decoder.constant(1, Type::kPred);
  }
  decoder.set_options(comparison);
}

Handler decode_setp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Comparison comparison = take_comparison(decoder, type);
  if (decoder.operand_count() == 3 && decoder.operand(0).kind != ptx::Operand::Kind::kPair && !comparison.ftz) {
    decoder.set_options(uint32_t{comparison.relations});
    switch (type) {
      case Type::kB32:
      case Type::kU32: return lanewise<compare<uint32_t>>(decoder);
      case Type::kS32: return lanewise<compare<int32_t>>(decoder);
      case Type::kB64:
      case Type::kU64: return lanewise<compare<uint64_t>>(decoder);
      case Type::kS64: return lanewise<compare<int64_t>>(decoder);
      case Type::kF32: return lanewise<compare<float>>(decoder);
      default: break;
    }
  }
  decoder.destination_pair(0, Type::kPred, Type::kPred);
  bind_compared(decoder, comparison, type);
  return run_setp;
}

Handler decode_set(Decoder& decoder) {
  const Type result = decoder.take_type();
  const Type type = decoder.take_type();
  if (bits_of(result) != 16 && bits_of(result) != 32) return nullptr;
  Comparison comparison = take_comparison(decoder, type);
  comparison.result = result;
  if (comparison.type.count == 2) comparison.result.bits = 16;
  decoder.destination(0, result);
  bind_compared(decoder, comparison, type);
  return run_set;
}

Handler decode_selp(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (bits_of(type) < 16 || bits_of(type) > 64) return nullptr;
  const size_t swap = decoder.operand(3).negated ? 1 : 0;
  decoder.destination(0, type);
  decoder.source(1 + swap, type);
  decoder.source(2 - swap, type);
  ptx::Operand predicate = decoder.operand(3);
  predicate.negated = false;
  decoder.source(predicate, Type::kPred);
  decoder.set_flags(Instruction::kSelect);
  return bits_of(type) == 64 ? kLanewise<select<uint64_t>> : kLanewise<select<uint32_t>>;
}

Handler decode_slct(Decoder& decoder) {
  const Type type = decoder.take_type();
  const auto from = take_type_among(decoder, {Type::kS32, Type::kF32});
  if (!from || bits_of(type) > 64) return nullptr;
  return scalar(decoder, {.type = type, .from = *from, .ftz = decoder.take("ftz")}, type, {type, type, *from},
                select_by_sign);
}

Handler decode_testp(Decoder& decoder) {
  const auto test = decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const auto type = take_type_among(decoder, {Type::kF32, Type::kF64});
  if (!test || !type) return nullptr;
  return scalar(decoder, {.type = *type, .mode = static_cast<uint8_t>(*test)}, Type::kPred, {*type}, classify);
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"setp", "every comparison, on integers, floats, halves and packed pairs; `.and`, `.or`, `.xor`, `.ftz`",
     decode_setp},
    {"set", "as `setp`, with an integer or floating-point result", decode_set},
    {"selp", "16, 32 and 64 bits", decode_selp},
    {"slct", "by an `.s32` or an `.f32`; `.ftz`", decode_slct},
    {"testp", "every test, on `.f32` and `.f64`", decode_testp},
});

}  // namespace

Family comparison_family() { return {"Comparison and selection", kEntries}; }

}  // namespace tw::sim
