// Moves of 8x8 matrices of 16-bit elements between shared memory and the lanes of a warp.
#include <array>
#include <bit>
#include <cstring>

#include "check/access_cost.hpp"
#include "check/request_counts.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kRows = 8;
constexpr unsigned kRowBytes = 16;
constexpr unsigned kLanesPerRow = kWarpSize / kRows;

/// Row-major. Lane i holds elements 2i and 2i + 1, so a register has the same bytes.
using Matrix = std::array<uint16_t, size_t{kRows} * kRows>;

/// Operand 0 is the address of each row, and one register for each matrix follows.
struct Move {
  Space space;
  bool transposes;
};

Matrix transposed(const Matrix& matrix) {
  Matrix result;
  for (unsigned row = 0; row < kRows; ++row) {
    for (unsigned column = 0; column < kRows; ++column) result[column * kRows + row] = matrix[row * kRows + column];
  }
  return result;
}

Matrix read_matrix(const Warp& warp, const Operand& operand) {
  Matrix matrix;
  std::memcpy(matrix.data(), warp.read<uint32_t>(operand), sizeof(matrix));
  return matrix;
}

void write_matrix(Warp& warp, const Operand& operand, const Matrix& matrix) {
  std::memcpy(warp.modify<uint32_t>(operand), matrix.data(), sizeof(matrix));
}

void count_matrices(Warp& warp, const PerLane<uint64_t>& addresses, int matrices, bool is_load) {
  PerLane<uint32_t> offsets;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets[lane] = static_cast<uint32_t>(addresses[lane]);
  count_shared_request(warp, matrix_wavefronts(offsets.data(), matrices), matrices, kRowBytes, is_load,
                       matrices * sizeof(Matrix));
}

// In both directions, a row counts as accessed by the first of the four lanes that hold it.

void load(Warp& warp, const Instruction& in) {
  const auto [space, transposes] = in.options<Move>();
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], space);
  const auto matrices = static_cast<unsigned>(in.operands.size() - 1);
  MemoryAccess access(warp, AccessKind{Effect::kRead, Agent::kWarp});
  for (unsigned i = 0; i < matrices; ++i) {
    Matrix matrix{};
    for (unsigned row = 0; row < kRows; ++row) {
      const uint64_t address = addresses[i * kRows + row];
      const unsigned lane = row * kLanesPerRow;
      if (const std::byte* data = access.at(lane, address, kRowBytes))
        std::memcpy(&matrix[row * kRows], data, kRowBytes);
      if (access.unwritten() == 0) continue;
      const unsigned byte = std::countr_zero(access.unwritten());
      const unsigned holder = transposes ? byte / 2 * kLanesPerRow + row / 2 : lane + byte / 4;
      warp.state().unwritten.loaded(warp, in.operands[1 + i], holder, access.buffer(), address + byte);
    }
    write_matrix(warp, in.operands[1 + i], transposes ? transposed(matrix) : matrix);
  }
  count_matrices(warp, addresses, static_cast<int>(matrices), true);
}

void store(Warp& warp, const Instruction& in) {
  const auto [space, transposes] = in.options<Move>();
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], space);
  const auto matrices = static_cast<unsigned>(in.operands.size() - 1);
  MemoryAccess access(warp, AccessKind{Effect::kWrite});
  for (unsigned i = 0; i < matrices; ++i) {
    const Matrix held = read_matrix(warp, in.operands[1 + i]);
    const Matrix matrix = transposes ? transposed(held) : held;
    for (unsigned row = 0; row < kRows; ++row) {
      const uint16_t* value = &matrix[row * kRows];
      std::byte* data = access.at(row * kLanesPerRow, addresses[i * kRows + row], kRowBytes, value);
      if (data != nullptr) std::memcpy(data, value, kRowBytes);
    }
  }
  count_matrices(warp, addresses, static_cast<int>(matrices), false);
}

bool take_whole_warp_shape(Decoder& decoder) {
  return take_whole_warp(decoder) && decoder.take("m8n8") && decoder.take("b16");
}

template <bool kIsLoad>
Handler decode_move(Decoder& decoder) {
  const auto count = decoder.take_one_of({"x1", "x2", "x4"});
  if (!count || !take_whole_warp_shape(decoder)) return nullptr;
  decoder.set_options(Move{bind_address(decoder, kIsLoad ? 1 : 0, decoder.take_space()), decoder.take("trans")});
  const unsigned matrices = kIsLoad ? decoder.destinations(0, Type::kB32) : decoder.sources(1, Type::kB32);
  if (matrices != 1U << *count) return nullptr;
  return kIsLoad ? load : store;
}

Handler decode_movmatrix(Decoder& decoder) {
  if (!take_whole_warp_shape(decoder) || !decoder.take("trans")) return nullptr;
  decoder.destination(0, Type::kB32);
  decoder.source(1, Type::kB32);
  return [](Warp& warp, const Instruction& in) {
    write_matrix(warp, in.operands[0], transposed(read_matrix(warp, in.operands[1])));
  };
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"ldmatrix", "`.m8n8.b16`; `.x1`, `.x2`, `.x4`; `.trans`", decode_move<true>},
    {"stmatrix", "`.m8n8.b16`; `.x1`, `.x2`, `.x4`; `.trans`", decode_move<false>},
    {"movmatrix", "`.m8n8.trans.b16`", decode_movmatrix},
});

}  // namespace

Family matrix_move_family() { return {"Matrix loads and stores", kEntries}; }

}  // namespace tw::sim
