// The tcgen05 instructions that a whole warp executes: allocation, loads and stores, their waits, and the fences.
#include "exec/tensor_memory.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// The value of an operand that must be the same in every lane.
uint32_t uniform_value(Warp& warp, const Operand& operand) {
  const uint64_t value = warp.value(operand, 0);
  if (const LaneMask others = lanes_where([&](unsigned lane) { return warp.value(operand, lane) != value; })) {
    warp.report("divergence", first_lane(others),
                "The lanes of the warp give this instruction different operands: " + hex(value) + " and " +
                    hex(warp.value(operand, first_lane(others))) + ".",
                "Compute the address from the warp's index alone. The instruction gives each thread its own lane.");
  }
  return static_cast<uint32_t>(value);
}

struct Management {
  unsigned cta_group;
  Space space;
};

void allocate(Warp& warp, const Instruction& in) {
  const auto [cta_group, space] = in.options<Management>();
  const uint64_t result = generic_address(warp, in.operands[0], space, 0);
  if (space_of(result) != Space::kShared) {
    warp.report("tmem-allocation", 0, "tcgen05.alloc is told to write its address outside shared memory.",
                "Pass the address of a __shared__ word.");
    warp.stop(Outcome::kIllegalAddress);
  }
  TensorMemory::allocate(warp, cta_group, uniform_value(warp, in.operands[1]), result);
}

Handler decode_allocate(Decoder& decoder) {
  decoder.set_options(Management{take_cta_group(decoder), bind_address(decoder, 0, decoder.take_space())});
  decoder.source(1, decoder.take_type());
  return take_whole_warp(decoder) ? allocate : nullptr;
}

void deallocate(Warp& warp, const Instruction& in) {
  TensorMemory::free(warp, in.options<unsigned>(), uniform_value(warp, in.operands[0]),
                     uniform_value(warp, in.operands[1]));
}

Handler decode_deallocate(Decoder& decoder) {
  decoder.set_options(take_cta_group(decoder));
  decoder.source(0, decoder.take_type());
  decoder.source(1, Type::kU32);
  return take_whole_warp(decoder) ? deallocate : nullptr;
}

Handler decode_relinquish(Decoder& decoder) {
  take_cta_group(decoder);
  if (!take_whole_warp(decoder)) return nullptr;
  return [](Warp& warp, const Instruction&) { TensorMemory::of(warp.cta()).relinquish(); };
}

enum class Shape : uint8_t { k32x32, k16x64, k16x128, k16x256, k16x32Twice };

/// Operand 0 of a load or store is the address, and the rest are the registers.
struct Transfer {
  Shape shape;
  uint8_t cells_per_word;  ///< 2 if a register holds the low halves of two neighbouring columns.
  uint32_t second_half;    ///< With k16x32Twice, the columns between what lanes 0 and 16 reach.

  [[nodiscard]] unsigned lanes() const { return shape == Shape::k32x32 ? kWarpSize : kWarpSize / 2; }

  /// The first cell of one register of one thread, from the instruction's address.
  [[nodiscard]] TensorAddress cell(unsigned thread, unsigned i) const {
    const unsigned step = cells_per_word;
    switch (shape) {
      case Shape::k32x32: return {thread, i * step};
      case Shape::k16x64: return {thread / 4 + thread % 2 * 8, (thread / 2 % 2 + i * 2) * step};
      case Shape::k16x128: return {thread / 4 + i % 2 * 8, (thread % 4 + i / 2 * 4) * step};
      case Shape::k16x256: return {thread / 4 + i / 2 % 2 * 8, (thread % 4 * 2 + i % 2 + i / 4 * 8) * step};
      default: return {thread % 16, i * step + thread / 16 * second_half};
    }
  }
};

/// The cells that one load or store reaches, after its checks.
struct Window {
  TensorAddress corner;
  TensorMemory::Column* columns;  ///< From the corner's column on.
};

/// A warp reaches only the quarter of the lanes that its index selects.
unsigned own_lane(Warp& warp, unsigned lane, unsigned lanes) {
  const unsigned first = warp.index() % kTensorQuarters * kWarpSize;
  if (lane - first >= kWarpSize || lane % lanes != 0) {
    warp.report("tmem-lane", 0,
                "Warp " + std::to_string(warp.index()) + " reaches lanes " + std::to_string(lane) + " to " +
                    std::to_string(lane + lanes - 1) + " of tensor memory, but it has only lanes " +
                    std::to_string(first) + " to " + std::to_string(first + kWarpSize - 1) + ".",
                "Add 32 * (warp % 4) lanes to the address, in its upper 16 bits. A shape of 16 lanes may add 16 more.");
  }
  return first + lane % kWarpSize / lanes * lanes;
}

Window open_window(Warp& warp, const Instruction& in, Effect effect) {
  const auto transfer = in.options<Transfer>();
  const auto registers = static_cast<unsigned>(in.operands.size() - 1);
  const bool is_split = transfer.shape == Shape::k16x32Twice;
  TensorAddress corner = TensorAddress::from(uniform_value(warp, in.operands[0]));
  corner.lane = own_lane(warp, corner.lane, transfer.lanes());

  TensorRegion region{.column = corner.column,
                      .columns = registers * transfer.cells_per_word * (is_split ? 1 : kWarpSize / transfer.lanes())};
  region.lanes[corner.lane / kWarpSize] = kAllLanes >> (kWarpSize - transfer.lanes()) << corner.lane % kWarpSize;
  const bool is_load = effect == Effect::kRead;
  const TensorAccess access =
      start_tensor_access(warp, is_load ? TensorAccess::Kind::kLoad : TensorAccess::Kind::kStore);
  TensorMemory& memory = TensorMemory::of(warp.cta());
  const Window window{corner, memory.access(warp, access, region, effect).data()};
  if (is_split)
    memory.access(warp, access, {region.lanes, region.column + transfer.second_half, region.columns}, effect);

  warp.count(is_load ? Counter::kTmemLoadRequests : Counter::kTmemStoreRequests, 1);
  warp.count(is_load ? Counter::kTmemLoadBytes : Counter::kTmemStoreBytes, registers * kWarpSize * sizeof(uint32_t));
  return window;
}

void load(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const auto [corner, columns] = open_window(warp, in, Effect::kRead);
  const TensorShadow& shadow = warp.cta().tensor_memory->shadow();
  const unsigned quarter = corner.lane / kWarpSize;
  const bool is_packed = transfer.cells_per_word == 2;
  for (unsigned i = 0; i + 1 < in.operands.size(); ++i) {
    uint32_t* values = warp.modify<uint32_t>(in.operands[i + 1]);
    if (transfer.shape == Shape::k32x32 && !is_packed && shadow.unwritten(corner.column + i, quarter) == 0) {
      std::memcpy(values, &columns[i][corner.lane], kWarpSize * sizeof(uint32_t));
      continue;
    }
    for (unsigned thread = 0; thread < kWarpSize; ++thread) {
      const auto [row, column] = transfer.cell(thread, i);
      const unsigned lane = corner.lane + row;
      values[thread] =
          is_packed ? (columns[column][lane] & 0xffff) | columns[column + 1][lane] << 16 : columns[column][lane];
      for (unsigned at = corner.column + column; at < corner.column + column + transfer.cells_per_word; ++at) {
        if (!has_lane(shadow.unwritten(at, quarter), lane % kWarpSize)) continue;
        warp.state().unwritten.loaded(warp, in.operands[i + 1], thread, tensor_memory_buffer(),
                                      kTensorWindow + TensorAddress{lane, at}.bits());
      }
    }
  }
  warp.cta().overlap.count_if_overlapping(warp, Counter::kTmemLoadsOverlappingMma, 1);
}

void store(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const auto [corner, columns] = open_window(warp, in, Effect::kWrite);
  const bool is_packed = transfer.cells_per_word == 2;
  for (unsigned i = 0; i + 1 < in.operands.size(); ++i) {
    const uint32_t* values = warp.read<uint32_t>(in.operands[i + 1]);
    for (unsigned thread = 0; thread < kWarpSize; ++thread) {
      const auto [row, column] = transfer.cell(thread, i);
      columns[column][corner.lane + row] = is_packed ? values[thread] & 0xffff : values[thread];
      if (is_packed) columns[column + 1][corner.lane + row] = values[thread] >> 16;
    }
  }
}

template <bool kIsLoad>
Handler decode_transfer(Decoder& decoder) {
  constexpr std::array<unsigned, 5> kRegistersPerRepeat{1, 1, 2, 4, 1};
  const auto shape = decoder.take_one_of({"32x32b", "16x64b", "16x128b", "16x256b", "16x32bx2"});
  const auto log_repeats = decoder.take_one_of({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
  if (!shape || !log_repeats || !take_whole_warp(decoder) || !decoder.take("b32")) return nullptr;
  Transfer transfer{static_cast<Shape>(*shape), 1, 0};
  if (decoder.take(kIsLoad ? "pack::16b" : "unpack::16b")) transfer.cells_per_word = 2;
  if (transfer.shape == Shape::k16x32Twice) transfer.second_half = decoder.literal(kIsLoad ? 2 : 1) & 0xffff;
  decoder.set_options(transfer);
  decoder.address(kIsLoad ? 1 : 0);
  const unsigned registers =
      kIsLoad ? decoder.destinations(0, Type::kB32) : decoder.sources(decoder.operand_count() - 1, Type::kB32);
  if (registers != kRegistersPerRepeat[*shape] << *log_repeats) return nullptr;
  return kIsLoad ? load : store;
}

template <AsyncGroups TensorUnit::* kGroups>
Handler decode_wait(Decoder& decoder) {
  if (!take_whole_warp(decoder)) return nullptr;
  return [](Warp& warp, const Instruction&) {
    AsyncGroups& groups = warp.state().tensor_unit.*kGroups;
    groups.commit(kAllLanes);
    groups.wait(kAllLanes, 0, warp.state().clocks, warp.launch().history());
  };
}

Handler decode_fence_before(Decoder& /*decoder*/) {
  return [](Warp& warp, const Instruction&) { warp.state().clocks.tensor_release_fence(warp.active()); };
}

Handler decode_fence_after(Decoder& /*decoder*/) {
  return [](Warp& warp, const Instruction&) {
    WarpState& state = warp.state();
    state.clocks.tensor_acquire_fence(warp.active());
    state.tensor_unit.fenced.learn(warp.active(), state.clocks.known());
  };
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"tcgen05.alloc", "one block or a pair; waits until the columns are free", decode_allocate},
    {"tcgen05.dealloc", "a whole allocation, of one block or a pair", decode_deallocate},
    {"tcgen05.relinquish_alloc_permit", "a later allocation is an error", decode_relinquish},
    {"tcgen05.ld", "every shape; `.pack::16b`", decode_transfer<true>},
    {"tcgen05.st", "every shape; `.unpack::16b`", decode_transfer<false>},
    {"tcgen05.wait::ld", "ends the warp's loads", decode_wait<&TensorUnit::loads>},
    {"tcgen05.wait::st", "ends the warp's stores", decode_wait<&TensorUnit::stores>},
    {"tcgen05.fence::before_thread_sync", "also before relaxed synchronisation", decode_fence_before},
    {"tcgen05.fence::after_thread_sync", "also after relaxed synchronisation", decode_fence_after},
});

}  // namespace

Family tensor_memory_family() { return {"Tensor memory", kEntries}; }

}  // namespace tw::sim
