#include "exec/tcgen05_descriptors.hpp"

#include <array>
#include <string>

#include "check/reporter.hpp"
#include "exec/decoder.hpp"

namespace tw::sim {
namespace {

unsigned field(uint64_t bits, unsigned first, unsigned width) { return (bits >> first) & ((1U << width) - 1); }

/// Takes one instruction descriptor apart.
class Reader {
 public:
  Reader(uint32_t bits, const MmaForm& form) : bits_(bits), form_(form) {}

  InstructionDescriptor read() {
    const bool is_scaled = form_.scales != 0;
    // Reserved bits, and those of forms that these modifiers do not name: sparsity, `.ws`, and K = 96 of sm_103.
    const uint32_t unused = is_scaled ? 0x8000'004c : (form_.kind == MmaKind::kI8 ? 0x2080'6044 : 0x2080'004c);
    if ((bits_ & unused) != 0) refuse("sets the bits " + hex(bits_ & unused) + ", which must be 0 for this MMA");

    InstructionDescriptor result{.m = field(bits_, 24, 5) << 4,
                                 .n = field(bits_, 17, 6) << 3,
                                 .a = matrix("A", 7, 13, 15, 29),
                                 .b = matrix("B", 10, 14, 16, 4),
                                 .saturates = field(bits_, 3, 1) != 0,
                                 .scales_are_ue8m0 = field(bits_, 23, 1) != 0};
    result.k = 8 * MatrixDescriptor::kDepthBytes / bits_of(result.a.type);
    if (!is_scaled) result.d = accumulator_type(result);
    if (is_scaled && !result.scales_are_ue8m0 && form_.scales != 4) {
      refuse("names ue4m3 scales, which only .kind::mxf4nvf4 with blocks of 16 takes");
    }
    if (form_.a_is_in_tensor_memory && !result.a.is_k_major) refuse("transposes an A that lies in tensor memory");
    check_shape(result);
    return result;
  }

 private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw BadDescriptor("The instruction descriptor " + hex(bits_) + " " + fault + ".");
  }

  [[nodiscard]] Type element_type(const std::string& name, unsigned code) const {
    switch (form_.kind) {
      case MmaKind::kF16:
        if (code <= 1) return code == 0 ? Type::kF16 : Type::kBf16;
        break;
      case MmaKind::kTf32:
        if (code == 2) return Type::kTf32;
        break;
      case MmaKind::kI8:
        if (code <= 1) return code == 0 ? Type::kU8 : Type::kS8;
        break;
      case MmaKind::kF8F6F4:
      case MmaKind::kMxF8F6F4:
        if (code <= 1) return code == 0 ? Type::kE4m3 : Type::kE5m2;
        if (code >= 3 && code <= 5) throw Unsupported("it has padded 4- or 6-bit elements");
        break;
      default:
        if (code == 1) return Type::kU4;
    }
    refuse("gives " + name + " the type " + std::to_string(code) + ", which this .kind does not have");
  }

  [[nodiscard]] InstructionDescriptor::Matrix matrix(const std::string& name, unsigned type_bit, unsigned negate_bit,
                                                     unsigned transpose_bit, unsigned scale_bit) const {
    const InstructionDescriptor::Matrix result{element_type(name, field(bits_, type_bit, 3)),
                                               field(bits_, transpose_bit, 1) == 0, field(bits_, negate_bit, 1) != 0,
                                               form_.scales != 0 ? field(bits_, scale_bit, 2) : 0};
    if (form_.is_four_bit() && !result.is_k_major)
      refuse("transposes " + name + ", but 4-bit operands must be K-major");
    if (form_.scales != 0 && result.scale_byte % form_.scales != 0) {
      refuse("starts the " + counted(form_.scales, "scale") + " of " + name + " at byte " +
             std::to_string(result.scale_byte) + " of a cell, which is no multiple of their number");
    }
    return result;
  }

  [[nodiscard]] Type accumulator_type(const InstructionDescriptor& result) const {
    const unsigned code = field(bits_, 4, 2);
    if (form_.kind == MmaKind::kF16 && result.a.type != result.b.type) refuse("mixes f16 and bf16");
    if (form_.kind == MmaKind::kI8 && code == 2) return Type::kS32;
    if (form_.kind != MmaKind::kI8 && code == 1) return Type::kF32;
    if (code == 0 && (form_.kind == MmaKind::kF8F6F4 || result.a.type == Type::kF16)) return Type::kF16;
    refuse("gives the accumulator the type " + std::to_string(code) + ", which does not go with its operands");
  }

  void check_shape(const InstructionDescriptor& result) const {
    const unsigned group = form_.cta_group;
    const bool has_half_height = group == 2 || form_.scales == 0;
    if (result.m != 128 * group && (result.m != 64 * group || !has_half_height)) {
      refuse("has M = " + std::to_string(result.m) + ", but this MMA takes " +
             (has_half_height ? std::to_string(64 * group) + " or " : "") + std::to_string(128 * group));
    }
    const bool is_coarse = (bits_of(result.b.type) == 8 && !result.b.is_k_major) ||
                           (form_.kind == MmaKind::kI8 && (group == 2 || result.n > 32));
    const unsigned step = 8 * group * (is_coarse ? 2 : 1);
    if (result.n == 0 || result.n > 256 || result.n % step != 0) {
      refuse("has N = " + std::to_string(result.n) + ", but this MMA takes multiples of " + std::to_string(step) +
             " up to 256");
    }
  }

  uint32_t bits_;
  MmaForm form_;
};

}  // namespace

InstructionDescriptor InstructionDescriptor::decode(uint32_t bits, const MmaForm& form) {
  return Reader(bits, form).read();
}

MatrixDescriptor decode_shared_descriptor(uint64_t bits, const InstructionDescriptor::Matrix& matrix,
                                          const char* name) {
  constexpr std::array<uint32_t, 8> kSpans{16, 128, 128, 0, 64, 0, 32, 0};
  const auto refuse = [&](const std::string& fault) {
    throw BadDescriptor("The shared-memory descriptor " + hex(bits) + " of " + name + " " + fault + ".");
  };
  const unsigned swizzle = field(bits, 61, 3);
  if (field(bits, 46, 3) != 1) refuse("does not hold 1 in bits 46 to 48, which wgmma's format leaves 0");
  if (field(bits, 52, 9) != 0) refuse("sets some of bits 52 to 60, which must be 0 on sm_100");
  if (kSpans[swizzle] == 0) refuse("names the swizzle " + std::to_string(swizzle) + ", and there is none such");
  const bool is_transposed_tf32 = matrix.type == Type::kTf32 && !matrix.is_k_major;
  if ((swizzle == 1) != is_transposed_tf32) {
    refuse(is_transposed_tf32 ? "lacks swizzle 1, the only one for MN-major tf32"
                              : "names swizzle 1, which is only for MN-major tf32");
  }
  MatrixDescriptor result = MatrixDescriptor::from_wgmma(bits, matrix.is_k_major);  // The offsets lie in the same bits.
  result.span = kSpans[swizzle];
  result.swaps_32_bytes = swizzle == 1;
  return result;
}

}  // namespace tw::sim
