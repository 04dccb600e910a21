// The warp-wide tensor-core instruction of Ampere.
#include <array>
#include <cmath>

#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/families/mma_sparse.hpp"
#include "exec/fragments.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr size_t kMaxM = 16, kN = 8, kMaxK = 64;

/// The operands are the registers of D, A, B and C.
struct Mma {
  MmaShape shape;
  uint8_t a_registers, b_registers, d_registers;
};

void multiply(Warp& warp, const Instruction& in) {
  const auto [shape, a_registers, b_registers, d_registers] = in.options<Mma>();
  const std::span operands(in.operands);
  std::array<float, kMaxM * kMaxK> a;
  std::array<float, kN * kMaxK> b_transposed;
  std::array<float, kMaxK * kN> b;
  std::array<float, kMaxM * kN> d;
  gather_operand(warp, operands.subspan(d_registers, a_registers), shape.a, shape.m, a.data());
  gather_operand(warp, operands.subspan(d_registers + a_registers, b_registers), shape.b, kN, b_transposed.data());
  transpose(b_transposed.data(), kN, shape.k, b.data());
  gather_accumulator(warp, operands.last(d_registers), shape.d, shape.m, kN, d.data());
  multiply_accumulate(shape, a.data(), b.data(), d.data());
  scatter_accumulator(warp, operands.first(d_registers), shape.d, shape.m, kN, d.data());
  warp.state().unwritten.multiplied(operands, a_registers, b_registers, shape.m, bytes_of(shape.d));
  count_warp_mma(warp, shape);
}

/// Operands: two registers of D, one of A, one of B and two of C. In fp64 the result is a plain chain of fused steps.
void multiply_doubles(Warp& warp, const Instruction& in) {
  constexpr unsigned kDepth = 4;
  const double* a = warp.read<double>(in.operands[2]);
  const double* b = warp.read<double>(in.operands[3]);
  std::array<PerLane<double>, 2> sums;
  for (unsigned i = 0; i < 2; ++i) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const unsigned row = lane / 4;
      const unsigned column = lane % 4 * 2 + i;
      double sum = warp.read<double>(in.operands[4 + i])[lane];
      for (unsigned k = 0; k < kDepth; ++k) sum = std::fma(a[row * kDepth + k], b[column * kDepth + k], sum);
      sums[i][lane] = sum;
    }
  }
  for (unsigned i = 0; i < 2; ++i) warp.write<double>(in.operands[i], [&](unsigned lane) { return sums[i][lane]; });
  count_warp_mma(warp, {8, kN, kDepth});
}

Handler decode_doubles(Decoder& decoder) {
  for (const char* modifier : {"m8n8k4", "f64", "f64", "f64", "f64"}) {
    if (!decoder.take(modifier)) return nullptr;
  }
  decoder.take("rn");
  const bool matches = decoder.destinations(0, Type::kF64) == 2 && decoder.sources(1, Type::kF64) == 1 &&
                       decoder.sources(2, Type::kF64) == 1 && decoder.sources(3, Type::kF64) == 2;
  return matches ? multiply_doubles : nullptr;
}

Handler decode_mma(Decoder& decoder) {
  if (!take_whole_warp(decoder) || !decoder.take("row") || !decoder.take("col")) return nullptr;
  if (decoder.has("f64")) return decode_doubles(decoder);
  if (decoder.has("sp") || decoder.has("sp::ordered_metadata")) return decode_sparse_mma(decoder);
  auto shape = take_mma_shape(decoder);
  if (!shape || decoder.take_type() != shape->d || (shape->m != 8 && shape->m != kMaxM) || shape->n != kN)
    return nullptr;
  if (const unsigned row_bits = shape->k * bits_of(shape->a); row_bits != 128 && row_bits != 256) return nullptr;

  shape->widens_bytes = is_float(shape->a) && bits_of(shape->a) == 8;

  const Mma mma{*shape, static_cast<uint8_t>(shape->a_registers(shape->m)),
                static_cast<uint8_t>(shape->a_registers(kN)), static_cast<uint8_t>(shape->d_registers(shape->m))};
  const bool matches =
      decoder.destinations(0, Type::kB32) == mma.d_registers && decoder.sources(1, Type::kB32) == mma.a_registers &&
      decoder.sources(2, Type::kB32) == mma.b_registers && decoder.sources(3, Type::kB32) == mma.d_registers;
  decoder.set_options(mma);
  decoder.set_flags(Instruction::kCarriesUnwritten);
  return matches ? multiply : nullptr;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"mma",
     "`.sync`, the m16n8 and integer m8n8 shapes; f16, bf16, tf32, e4m3, e5m2, 8- and 4-bit integers; f64 in "
     "`.m8n8k4`; `.sp` and `.sp::ordered_metadata` on f16, bf16 and tf32",
     decode_mma},
});

}  // namespace

Family mma_family() { return {"Warp MMA", kEntries}; }

}  // namespace tw::sim
