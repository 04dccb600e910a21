/// \file
/// The general way to run a scalar instruction: one lane at a time, with its type and modifiers read at run time. One
/// function then covers every form of an opcode. The forms that dominate real kernels use lanewise.hpp instead.
#pragma once

#include <array>
#include <initializer_list>

#include "exec/decoder.hpp"
#include "exec/numerics/formats.hpp"

namespace tw::sim {

/// What a lane needs to know about a PTX type.
struct ScalarType {
  uint8_t bits = 0;   ///< Of one element.
  uint8_t count = 1;  ///< 2 for a packed pair.
  bool is_signed = false;
  bool is_float = false;
  Format format = Format::kF32;  ///< Of a float of up to 32 bits.

  ScalarType() = default;
  ScalarType(Type type);  // NOLINT(misc-explicit-constructor): the same thing, spelt out.

  [[nodiscard]] uint64_t mask() const { return ~uint64_t{0} >> (64 - bits); }
  /// The low bits of `value`, with their sign or zeros above them.
  [[nodiscard]] uint64_t extend(uint64_t value) const {
    const uint64_t sign = is_signed ? uint64_t{1} << (bits - 1) : 0;
    return ((value & mask()) ^ sign) - sign;
  }
  [[nodiscard]] uint64_t element(uint64_t packed, unsigned i) const { return extend(packed >> (i * bits)); }
  /// The limits of an integer type.
  [[nodiscard]] uint64_t highest() const { return is_signed ? mask() >> 1 : mask(); }
  [[nodiscard]] int64_t lowest() const { return is_signed ? static_cast<int64_t>(~highest()) : 0; }
  [[nodiscard]] bool less(uint64_t a, uint64_t b) const {
    return is_signed ? static_cast<int64_t>(a) < static_cast<int64_t>(b) : a < b;
  }
};

/// An instruction's types and modifiers.
struct Form {
  ScalarType type;       ///< The one that it computes in.
  ScalarType from = {};  ///< Its second type, if it has two.
  Rounding rounding = Rounding::kNearestEven;
  bool ftz = false;
  bool sat = false;
  bool relu = false;
  bool satfinite = false;
  uint8_t mode = 0;  ///< For the opcode's own use.
};

/// A lane's source operands in order; integers are extended to 64 bits.
using Sources = std::array<uint64_t, 4>;
using ScalarFunction = uint64_t (*)(const Form&, const Sources&);

/// Binds a result and its sources, and returns a handler that calls `function` for each active lane.
Handler scalar(Decoder& decoder, const Form& form, Type result, std::initializer_list<Type> sources,
               ScalarFunction function);

/// The same for `count` sources of the result's type. For a packed type, `function` is called on each element.
Handler elementwise(Decoder& decoder, const Form& form, Type type, unsigned count, ScalarFunction function);

/// Takes the leftmost type if it is one of `types`.
std::optional<Type> take_type_among(Decoder& decoder, std::initializer_list<Type> types);

/// Takes `.rn`, `.rz`, `.rm`, `.rp`, `.rna`, `.ftz`, `.sat`, `.relu` and `.satfinite`.
Form take_float_modifiers(Decoder& decoder, Type type);

/// The value of a float's bits; zero for a subnormal if `ftz`.
double float_value(const ScalarType& type, uint64_t bits, bool ftz);

/// The bits of a result of `form.type`, rounded, clamped and flushed as the form says.
uint64_t float_bits(const Form& form, double value);

}  // namespace tw::sim
