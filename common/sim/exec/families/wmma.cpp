// The instructions behind CUDA's WMMA API. The ISA keeps their fragments opaque; those of the 16 by 16 shapes are laid
// out as on an H100, since programs rely on that.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "check/request_counts.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/fragments.hpp"
#include "exec/memory_access.hpp"
#include "exec/numerics/formats.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kMaxElements = 512;  // Of one matrix.
constexpr unsigned kMaxBytes = 1024;
constexpr unsigned kChunkBytes = 16;

enum class Role : uint8_t { kA, kB, kAccumulator };

/// One matrix, spread over a warp in blocks of 8 rows. Each lane holds a run of neighbours from one row of each block.
/// B is held as its transpose.
struct Fragment {
  Role role;
  Type type;
  uint8_t element_bytes, rows, columns;

  [[nodiscard]] unsigned elements() const { return rows * columns; }
  /// An fp16 operand always has eight registers, and repeats itself to fill them.
  [[nodiscard]] unsigned registers() const {
    return type == Type::kF16 && role != Role::kAccumulator ? 8 : elements() * element_bytes / (4 * kWarpSize);
  }
  [[nodiscard]] unsigned per_register() const { return 4U / element_bytes; }

  /// The row-major position of a lane's `i`-th element.
  [[nodiscard]] unsigned position(unsigned lane, unsigned i) const {
    const unsigned run = role == Role::kAccumulator ? 2 : per_register();
    const unsigned down = role == Role::kB || rows == 8 ? 1 : 2;  // Blocks go down this far, then across, then on down.
    const unsigned across = columns / (4 * run);
    const unsigned block = i % (elements() / kWarpSize) / run;
    const unsigned row = (block % down + block / (down * across) * down) * 8 + lane / 4;
    return row * columns + (block / down % across * 4 + lane % 4) * run + i % run;
  }
};

using Bytes = std::array<std::byte, kMaxBytes>;

/// Calls `visit(lane, register, byte in the register, position)` for the first `count` elements of each lane.
template <class Visit>
void for_each_element(const Fragment& fragment, unsigned count, Visit visit) {
  for (unsigned i = 0; i < count; ++i) {
    const unsigned byte = i * fragment.element_bytes;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) visit(lane, byte / 4, byte % 4, fragment.position(lane, i));
  }
}

Bytes gather(const Warp& warp, const Fragment& fragment, const Operand* registers) {
  Bytes matrix;
  for_each_element(
      fragment, fragment.elements() / kWarpSize, [&](unsigned lane, unsigned number, unsigned byte, unsigned at) {
        const auto* word = reinterpret_cast<const std::byte*>(warp.read<uint32_t>(registers[number]) + lane);
        std::copy_n(word + byte, fragment.element_bytes, &matrix[at * fragment.element_bytes]);
      });
  return matrix;
}

void scatter(Warp& warp, const Fragment& fragment, const Operand* registers, const Bytes& matrix) {
  for_each_element(fragment, fragment.registers() * fragment.per_register(),
                   [&](unsigned lane, unsigned number, unsigned byte, unsigned at) {
                     auto* word = reinterpret_cast<std::byte*>(warp.modify<uint32_t>(registers[number]) + lane);
                     std::copy_n(&matrix[at * fragment.element_bytes], fragment.element_bytes, word + byte);
                   });
}

/// Operands: the address, the stride in elements, then the registers.
struct Transfer {
  Fragment fragment;
  Space space;
  bool by_columns;  ///< Whether the fragment's columns, not its rows, are contiguous in memory.

  [[nodiscard]] unsigned line_elements() const { return by_columns ? fragment.rows : fragment.columns; }
  /// The row-major position of the `i`-th element in the order of memory.
  [[nodiscard]] unsigned position(unsigned i) const {
    return by_columns ? i % fragment.rows * fragment.columns + i / fragment.rows : i;
  }
};

/// Calls `visit(lane, address, bytes, first element)` for the matrix in pieces of up to 16 bytes, and counts them as
/// requests of that width. What a GPU makes of them depends on ptxas.
template <class Visit>
void for_each_chunk(Warp& warp, const Instruction& in, bool is_load, Visit visit) {
  const auto transfer = in.options<Transfer>();
  const PerLane<uint64_t> bases = generic_addresses(warp, in.operands[0], transfer.space);
  if (std::ranges::count(bases, bases[0]) != kWarpSize) {
    warp.report("divergence", 0, "The lanes of this warp give wmma different addresses.",
                "Compute the address from the warp's index alone.");
  }
  const unsigned size = transfer.fragment.element_bytes;
  const unsigned line = transfer.line_elements();
  const unsigned width = std::min(kChunkBytes, line * size);
  const unsigned chunks = transfer.fragment.elements() * size / width;
  PerLane<uint64_t> addresses{};
  for (unsigned chunk = 0; chunk < chunks; ++chunk) {
    const unsigned lane = chunk % kWarpSize;
    const unsigned lines = transfer.fragment.elements() / line;
    const unsigned first =
        chunk % lines * line + chunk / lines * width / size;  // Down the lines first, like `ldmatrix`.
    addresses[lane] = bases[0] + (first / line * warp.value(in.operands[1], 0) + first % line) * size;
    visit(lane, addresses[lane], width, first);
    if (lane + 1 == kWarpSize || chunk + 1 == chunks)
      count_request(warp, addresses, kAllLanes >> (kWarpSize - 1 - lane), width, is_load);
  }
}

void load(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const Fragment& fragment = transfer.fragment;
  const unsigned size = fragment.element_bytes;
  Bytes matrix{};
  MemoryAccess access(warp, AccessKind{Effect::kRead, Agent::kWarp});
  for_each_chunk(warp, in, true, [&](unsigned lane, uint64_t address, unsigned bytes, unsigned first) {
    const std::byte* data = access.at(lane, address, bytes);
    if (data == nullptr) return;
    for (unsigned i = 0; i < bytes / size; ++i)
      std::copy_n(data + i * size, size, &matrix[transfer.position(first + i) * size]);
    if (access.unwritten() == 0) return;
    const unsigned byte = std::countr_zero(access.unwritten());
    for_each_element(
        fragment, fragment.elements() / kWarpSize, [&](unsigned holder, unsigned number, unsigned, unsigned at) {
          if (at != transfer.position(first + byte / size)) return;
          warp.state().unwritten.loaded(warp, in.operands[2 + number], holder, access.buffer(), address + byte);
        });
  });
  scatter(warp, fragment, &in.operands[2], matrix);
}

void store(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const unsigned size = transfer.fragment.element_bytes;
  const Bytes matrix = gather(warp, transfer.fragment, &in.operands[2]);
  MemoryAccess access(warp, AccessKind{Effect::kWrite, Agent::kWarp});
  for_each_chunk(warp, in, false, [&](unsigned lane, uint64_t address, unsigned bytes, unsigned first) {
    std::array<std::byte, kChunkBytes> chunk;
    for (unsigned i = 0; i < bytes / size; ++i)
      std::copy_n(&matrix[transfer.position(first + i) * size], size, &chunk[i * size]);
    if (std::byte* data = access.at(lane, address, bytes, chunk.data())) std::memcpy(data, chunk.data(), bytes);
  });
}

Fragment fragment_of(const MmaShape& shape, Role role, Type type) {
  return {role, type, static_cast<uint8_t>(bytes_of(type)), static_cast<uint8_t>(role == Role::kB ? shape.n : shape.m),
          static_cast<uint8_t>(role == Role::kAccumulator ? shape.n : shape.k)};
}

/// On an H100, a tf32 `wmma` is two instructions of half its depth.
void multiply_in_halves(const MmaShape& shape, const float* a, const float* b, float* d) {
  MmaShape step = shape;
  step.k /= 2;
  std::array<float, kMaxElements> columns;
  for (size_t first = 0; first < shape.k; first += step.k) {
    for (size_t row = 0; row < shape.m; ++row) std::copy_n(a + row * shape.k + first, step.k, &columns[row * step.k]);
    multiply_accumulate(step, columns.data(), b + first * shape.n, d);
  }
}

/// Operands: the registers of D, A, B and C.
void multiply(Warp& warp, const Instruction& in) {
  const auto shape = in.options<MmaShape>();
  const Fragment accumulator = fragment_of(shape, Role::kAccumulator, shape.d);
  const Operand* next = &in.operands[accumulator.registers()];
  const auto values = [&](const Fragment& fragment) {
    std::array<float, kMaxElements> result;
    const Bytes matrix = gather(warp, fragment, std::exchange(next, next + fragment.registers()));
    unpack_elements(fragment.type == Type::kS32 ? Type::kF32 : fragment.type, matrix.data(), fragment.elements(),
                    result.data());
    return result;
  };
  const auto a = values(fragment_of(shape, Role::kA, shape.a));
  std::array<float, kMaxElements> b;
  transpose(values(fragment_of(shape, Role::kB, shape.b)).data(), shape.n, shape.k, b.data());
  auto d = values(accumulator);
  (shape.a == Type::kTf32 ? multiply_in_halves : multiply_accumulate)(shape, a.data(), b.data(), d.data());

  Bytes matrix;
  for (size_t i = 0; i < accumulator.elements(); ++i) {
    const uint32_t bits = shape.d == Type::kF16 ? narrow_f16(d[i]) : std::bit_cast<uint32_t>(d[i]);
    std::memcpy(&matrix[i * accumulator.element_bytes], &bits, accumulator.element_bytes);
  }
  scatter(warp, accumulator, in.operands.data(), matrix);
  count_warp_mma(warp, shape);
}

std::optional<MmaShape> take_shape(Decoder& decoder) {
  constexpr std::array<MmaShape, 4> kShapes{{{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}}};
  const auto which = decoder.take_one_of({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8"});
  if (!which || !take_whole_warp(decoder)) return {};
  return kShapes[*which];
}

bool suits(const MmaShape& shape, Role role, Type type) {
  using enum Type;
  if (role == Role::kAccumulator) return type == kF16 || type == kF32 || type == kS32;
  return shape.k == 8 ? type == kTf32 : type == kF16 || type == kBf16 || type == kS8 || type == kU8;
}

template <bool kIsLoad>
Handler decode_transfer(Decoder& decoder) {
  const auto role = static_cast<Role>(std::min(decoder.take_one_of({"a", "b", "c", "d"}).value_or(2), 2U));
  const bool column_major = decoder.take_one_of({"row", "col"}) == 1;
  const auto shape = take_shape(decoder);
  const Type type = decoder.take_type();
  if (!shape || !suits(*shape, role, type)) return nullptr;
  const Transfer transfer{fragment_of(*shape, role, type), bind_address(decoder, kIsLoad ? 1 : 0, decoder.take_space()),
                          column_major != (role == Role::kB)};
  if (decoder.operand_count() > 2) {
    decoder.source(2, Type::kU32);
  } else {
    decoder.constant(transfer.line_elements(), Type::kU32);
  }
  decoder.set_options(transfer);
  decoder.set_flags(Instruction::kEffect);
  const unsigned registers = kIsLoad ? decoder.destinations(0, Type::kB32) : decoder.sources(1, Type::kB32);
  if (registers != transfer.fragment.registers()) return nullptr;
  return kIsLoad ? load : store;
}

Handler decode_multiply(Decoder& decoder) {
  auto shape = take_shape(decoder);
  if (!shape) return nullptr;
  for (int operand = 0; operand < 2; ++operand) decoder.take_one_of({"row", "col"});  // The loads have seen to that.
  shape->saturates = decoder.take("satfinite");
  shape->d = decoder.take_type();
  if (decoder.modifiers().size() > 1) {  // fp16 operands go without saying.
    shape->a = decoder.take_type();
    shape->b = decoder.take_type();
  }
  const bool types_suit = suits(*shape, Role::kA, shape->a) && shape->b == shape->a &&
                          suits(*shape, Role::kAccumulator, shape->d) && is_float(shape->d) == is_float(shape->a) &&
                          decoder.take_type() == shape->d;
  if (!types_suit) return nullptr;
  const auto registers = [&](Role role) {
    return fragment_of(*shape, role, role == Role::kAccumulator ? shape->d : shape->a).registers();
  };
  const bool matches = decoder.destinations(0, Type::kB32) == registers(Role::kAccumulator) &&
                       decoder.sources(1, Type::kB32) == registers(Role::kA) &&
                       decoder.sources(2, Type::kB32) == registers(Role::kB) &&
                       decoder.sources(3, Type::kB32) == registers(Role::kAccumulator);
  decoder.set_options(*shape);
  return matches ? multiply : nullptr;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"wmma.load", "`.m16n16k16`, `.m32n8k16`, `.m8n32k16`, `.m16n16k8`; f16, bf16, tf32 and 8-bit integers",
     decode_transfer<true>},
    {"wmma.store", "the same shapes; f16, f32 and s32", decode_transfer<false>},
    {"wmma.mma", "the same shapes and types, with C and D of one type", decode_multiply},
});

}  // namespace

Family wmma_family() { return {"WMMA", kEntries}; }

}  // namespace tw::sim
