// mma.sp: A keeps half of its elements, and metadata chooses the rows of B that each row of A meets.
#include "exec/families/mma_sparse.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <string>

#include "exec/fragments.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr size_t kM = 16, kN = 8, kMaxK = 32;
constexpr unsigned kLanesPerRow = 4;
constexpr unsigned kFieldsPerRow = 4;  // In one lane's word, which has the fields of two rows.

/// The operands are the registers of D, A, B and C, then the metadata.
struct SparseMma {
  MmaShape shape;
  uint8_t ab_registers, d_registers;  // A has twice the rows of B, and half of each is kept.
  uint8_t first_lane;                 // Of each four, the first that the selector chooses.
  bool is_ordered;
};

/// Four bits of metadata: the places of the two 16-bit halves that are kept of eight bytes of a row.
struct Field {
  unsigned lane, bit, value;

  [[nodiscard]] unsigned place(unsigned which) const { return value >> (2 * which) & 3; }
};

Field field_of(const SparseMma& mma, const uint32_t* metadata, unsigned row, unsigned group) {
  const unsigned lane = row % 8 * kLanesPerRow + mma.first_lane + group / kFieldsPerRow;
  const unsigned bit = 4 * (row / 8 * kFieldsPerRow + group % kFieldsPerRow);
  return {lane, bit, metadata[lane] >> bit & 15};
}

/// Why PTX leaves the result undefined, or null.
const char* fault_of(const SparseMma& mma, const Field& field) {
  if (mma.shape.a == Type::kTf32) {
    return field.value == 0b0100 || field.value == 0b1110 ? nullptr : "but tf32 takes only 0b0100 and 0b1110";
  }
  if (field.place(0) == field.place(1)) return "which names one place twice";
  if (mma.is_ordered && field.place(0) > field.place(1)) return "whose places are not in increasing order";
  return nullptr;
}

void report(Warp& warp, const Field& field, unsigned row, unsigned group, const char* fault) {
  warp.report("bad-metadata", field.lane,
              "The metadata for group " + std::to_string(group) + " of row " + std::to_string(row) + " of A, in bits " +
                  std::to_string(field.bit) + " to " + std::to_string(field.bit + 3) + " of lane " +
                  std::to_string(field.lane) + ", is 0b" + std::bitset<4>(field.value).to_string() + ", " + fault + ".",
              "Name two different places, the lower one in the low bits, even for a group of zeros or of padding.");
}

void multiply(Warp& warp, const Instruction& in) {
  const auto mma = in.options<SparseMma>();
  const MmaShape& shape = mma.shape;
  const std::span operands = std::span(in.operands).first(in.operands.size() - 1);
  const uint32_t* metadata = warp.read<uint32_t>(in.operands.back());
  std::array<float, kM * kMaxK / 2> a;
  std::array<float, kN * kMaxK> b_transposed;
  std::array<float, kMaxK * kN> b;
  std::array<float, kM * kN> d;
  gather_operand(warp, operands.subspan(mma.d_registers, mma.ab_registers), shape.a, kM, a.data());
  gather_operand(warp, operands.subspan(mma.d_registers + mma.ab_registers, mma.ab_registers), shape.b, kN,
                 b_transposed.data());
  transpose(b_transposed.data(), kN, shape.k, b.data());
  gather_accumulator(warp, operands.last(mma.d_registers), shape.d, kM, kN, d.data());

  // Each row is a dense product of half the depth. What it skips of B is never multiplied, even if it is NaN.
  MmaShape one_row = shape;
  one_row.m = 1;
  one_row.k /= 2;
  const unsigned halves = bytes_of(shape.a) / 2;  // In one element.
  const unsigned kept = 2 / halves;               // Of one group.
  bool reported = false;
  for (unsigned row = 0; row < kM; ++row) {
    std::array<float, kMaxK / 2 * kN> chosen;
    for (unsigned k = 0; k < one_row.k; ++k) {
      const unsigned group = k / kept;
      const Field field = field_of(mma, metadata, row, group);
      if (const char* fault = fault_of(mma, field); fault != nullptr && !reported) {
        report(warp, field, row, group, fault);
        reported = true;
      }
      std::copy_n(&b[(4 * group + field.place(k % kept)) / halves * kN], kN, &chosen[k * kN]);
    }
    multiply_accumulate(one_row, &a[size_t{row} * one_row.k], chosen.data(), &d[row * kN]);
  }
  scatter_accumulator(warp, operands.first(mma.d_registers), shape.d, kM, kN, d.data());
  warp.state().unwritten.multiplied(operands, mma.ab_registers, mma.ab_registers, kM, bytes_of(shape.d));
  count_warp_mma(warp, shape);
}

}  // namespace

Handler decode_sparse_mma(Decoder& decoder) {
  const bool is_ordered = decoder.take_one_of({"sp", "sp::ordered_metadata"}) == 1U;
  const auto shape = take_mma_shape(decoder);
  if (!shape || decoder.take_type() != shape->d || shape->m != kM || shape->n != kN) return nullptr;
  const unsigned row_bits = shape->k * bits_of(shape->a);
  if (shape->a != shape->b || bits_of(shape->a) < 16 || (row_bits != 256 && row_bits != 512)) return nullptr;

  const unsigned lanes = row_bits / 256;  // Of each four, those that hold one instruction's metadata.
  const auto selector = static_cast<uint64_t>(decoder.literal(5));
  if (selector >= kLanesPerRow / lanes) throw Unsupported("its selector is out of range");
  const SparseMma mma{*shape, static_cast<uint8_t>(shape->a_registers(kN)),
                      static_cast<uint8_t>(shape->d_registers(kM)), static_cast<uint8_t>(selector * lanes), is_ordered};
  const bool matches =
      decoder.destinations(0, Type::kB32) == mma.d_registers && decoder.sources(1, Type::kB32) == mma.ab_registers &&
      decoder.sources(2, Type::kB32) == mma.ab_registers && decoder.sources(3, Type::kB32) == mma.d_registers;
  decoder.source(4, Type::kB32);
  decoder.set_options(mma);
  decoder.set_flags(Instruction::kCarriesUnwritten);
  return matches ? multiply : nullptr;
}

}  // namespace tw::sim
