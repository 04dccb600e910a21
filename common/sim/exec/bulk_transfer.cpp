#include "exec/bulk_transfer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/numerics/formats.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr uint32_t kPieceBytes = BulkTransfer::kPieceBytes;
using PieceData = std::array<std::byte, kPieceBytes>;

[[noreturn]] void refuse(Warp& warp, unsigned lane, const std::string& message, const char* cure) {
  warp.report("bad-copy", lane, message, cure);
  warp.stop(Outcome::kIllegalInstruction);
}

Type element_type(TensorMap::Type type) {
  constexpr std::array kTypes{Type::kU8,  Type::kU16, Type::kU32,  Type::kS32, Type::kU64,  Type::kS64, Type::kF16,
                              Type::kF32, Type::kF64, Type::kBf16, Type::kF32, Type::kTf32, Type::kTf32};
  return kTypes[static_cast<size_t>(type) % kTypes.size()];
}

TensorMap read_map(Warp& warp, unsigned lane, uint64_t address, size_t rank) {
  constexpr uint64_t kMaxBoxBytes = 256 << 10;
  require_alignment(warp, lane, address, 64);
  TensorMap map;
  warp.read_generic(lane, address, &map, sizeof(map));
  if (!map.valid() || std::ranges::count(map.step, 0) != 0 || map.box_bytes() > kMaxBoxBytes ||
      space_of(address) == Space::kLocal || space_of(address) == Space::kShared) {
    refuse(warp, lane, "This is not a tensor map from cuTensorMapEncodeTiled in parameter, constant or global memory.",
           "Check that the encoding succeeded, and pass the map as a const __grid_constant__ parameter.");
  }
  if (map.rank != rank) {
    refuse(warp, lane,
           "The tensor map has " + counted(map.rank, "dimension") + ", but the copy has " + std::to_string(rank) + ".",
           "Use the instruction of the map's rank.");
  }
  if (map.interleave != TensorMap::Interleave::kNone || map.step[0] != 1 ||
      map.swizzle == TensorMap::Swizzle::k128BAtom32BFlip8B) {
    warp.stop(
        Outcome::kUnsupported,
        "The simulator cannot copy through a tensor map that interleaves, flips or strides its innermost dimension.");
  }
  return map;
}

void check_box(Warp& warp, unsigned lane, uint64_t shared, const TensorMap& map, std::span<const int32_t> corner,
               bool is_load) {
  require_alignment(warp, lane, shared, 128);
  if (const uint32_t period = 8 * map.swizzle_span(); period != 0 && shared % period != 0) {
    warp.report("swizzle-alignment", lane,
                "This buffer with a " + std::to_string(map.swizzle_span()) + "-byte swizzle starts " +
                    std::to_string(shared % period) + " bytes past a multiple of " + std::to_string(period) +
                    ". The pattern follows the absolute address, so it starts part of the way through.",
                "Align the buffer to eight times the swizzle's width.", Severity::kWarning);
  }
  if (int64_t{corner[0]} * map.element_bytes() % (map.packs_pairs ? 2 * kPieceBytes : kPieceBytes) != 0) {
    refuse(warp, lane,
           "The box starts at element " + std::to_string(corner[0]) +
               " of its row, which is not at a multiple of 16 bytes.",
           "Start boxes at multiples of 16 bytes in the innermost dimension.");
  }
  if (!is_load && std::ranges::min(corner) < 0) {
    refuse(warp, lane, "A tensor store starts at a negative coordinate.", "Only loads may start outside the tensor.");
  }
}

EventId start(Warp& warp, Effect effect) {
  return warp.launch().history().add(
      warp.state().clocks, warp.current().index,
      {effect, Agent::kBulk, effect == Effect::kUpdate ? Strength::kAtomic : Strength::kWeak});
}

void deliver(MemoryAccess& writer, unsigned lane, uint64_t address, const std::byte* from, uint32_t bytes,
             const BulkTransfer& transfer) {
  std::byte* to = writer.range(lane, address, bytes, transfer.reduction ? nullptr : from);
  if (to == nullptr) return;
  if (!transfer.reduction) {
    std::memcpy(to, from, bytes);
    return;
  }
  const Type type = transfer.type == Type::kTf32 ? Type::kF32 : transfer.type;
  for (uint32_t at = 0; at + bytes_of(type) <= bytes; at += bytes_of(type)) {
    uint64_t operand = 0;
    std::memcpy(&operand, from + at, bytes_of(type));
    reduce_at(to + at, *transfer.reduction, type, operand, 0, false);
  }
}

/// A map of tf32 rounds as it loads, to nearest with ties to even.
void round_to_tf32(PieceData& data) {
  auto words = std::bit_cast<std::array<uint32_t, 4>>(data);
  for (uint32_t& word : words) {
    word = narrow(Format::kTf32, widen(Format::kF32, word));
  }
  data = std::bit_cast<PieceData>(words);
}

std::vector<PieceData> fetch(Warp& warp, unsigned lane, EventId event, const BulkTransfer& transfer) {
  std::array<uint16_t, kPieceBytes / 2> fill{};
  fill.fill(transfer.fill);
  std::vector<PieceData> data(transfer.pieces.size(), std::bit_cast<PieceData>(fill));
  MemoryAccess reader(warp, event);
  uint64_t bytes = 0;
  for (size_t i = 0; i < data.size(); ++i) {
    const BulkTransfer::Piece& piece = transfer.pieces[i];
    if (piece.inside == 0) continue;
    if (const std::byte* from = reader.range(lane, piece.other, piece.inside))
      std::memcpy(data[i].data(), from, piece.inside);
    if (transfer.type == Type::kTf32) round_to_tf32(data[i]);
    if (space_of(piece.other) == Space::kGlobal) bytes += piece.inside;
  }
  warp.count(Counter::kGlobalLoadBytes, bytes);
  warp.count(Counter::kAsyncCopyBytes, bytes);
  return data;
}

}  // namespace

BulkTransfer plan_linear(Warp& warp, unsigned lane, uint64_t shared, uint64_t other, uint32_t bytes) {
  require_alignment(warp, lane, shared, kPieceBytes);
  require_alignment(warp, lane, other, kPieceBytes);
  if (bytes % kPieceBytes != 0 || bytes > Mbarrier::kMaxCount) {
    refuse(warp, lane, "A bulk copy cannot move " + counted(bytes, "byte") + ".",
           "Copy a multiple of 16 bytes that fits the shared memory.");
  }
  BulkTransfer transfer;
  for (uint32_t at = 0; at < bytes; at += kPieceBytes)
    transfer.pieces.push_back({shared + at, other + at, kPieceBytes});
  return transfer;
}

BulkTransfer plan_tiled(Warp& warp, unsigned lane, uint64_t shared, uint64_t map_address,
                        std::span<const int32_t> corner, bool is_load) {
  const TensorMap map = read_map(warp, lane, map_address, corner.size());
  if (Anatomy* anatomy = Anatomy::current()) anatomy->descriptors.tensor_map(warp, map, shared, is_load);
  check_box(warp, lane, shared, map, corner, is_load);
  BulkTransfer transfer;
  transfer.fill = map.fill_nan ? TensorMap::kNanFill : 0;
  transfer.type = element_type(map.type);

  const int64_t element_bytes = map.element_bytes();
  const auto row_bytes = static_cast<uint32_t>(map.box[0] * element_bytes);
  const uint32_t pitch = std::max(row_bytes, map.swizzle_span());
  const auto tensor_row_bytes = static_cast<int64_t>(map.extent[0]) * element_bytes;
  int64_t spilt_bytes = 0;
  const uint64_t rows = row_bytes == 0 ? 0 : map.box_bytes() / row_bytes;
  transfer.pieces.reserve(map.box_bytes() / kPieceBytes);
  for (uint32_t row = 0; row < rows; ++row) {
    uint64_t address = map.address;
    bool is_inside = true;
    uint32_t rest = row;
    for (unsigned dimension = 1; dimension < map.rank; rest /= map.box_count(dimension++)) {
      const auto at =
          static_cast<uint64_t>(int64_t{corner[dimension]} + rest % map.box_count(dimension) * map.step[dimension]);
      is_inside &= at < map.extent[dimension];
      address += at * map.stride[dimension];
    }
    for (uint32_t column = 0; column < row_bytes; column += kPieceBytes) {
      const int64_t at = corner[0] * element_bytes / (map.packs_pairs ? 2 : 1) + column;
      int64_t inside = is_inside && at >= 0 ? std::clamp<int64_t>(tensor_row_bytes - at, 0, kPieceBytes) : 0;
      if (!is_load && inside % kPieceBytes != 0) {  // Unlike a load, a store moves whole pieces only.
        spilt_bytes = kPieceBytes - inside;
        inside = kPieceBytes;
      }
      transfer.pieces.push_back({kSharedWindow + map.swizzled(static_cast<uint32_t>(shared) + row * pitch + column),
                                 address + at, static_cast<uint32_t>(inside)});
    }
  }
  if (spilt_bytes != 0) {
    warp.report(
        "store-past-row", lane,
        "This tensor store overwrites the " + counted(spilt_bytes, "byte") + " after the end of each row. Rows have " +
            std::to_string(tensor_row_bytes) + " bytes, and TMA clips a store only at multiples of 16.",
        "Unless that is padding of your own, map whole multiples of 16 bytes and write the rest with ordinary stores.",
        Severity::kWarning);
  }
  return transfer;
}

void bulk_load(Warp& warp, unsigned lane, const BulkTransfer& transfer, uint64_t barrier_address,
               std::optional<uint16_t> multicast) {
  const size_t cluster_size = warp.cta().cluster.ctas.size();
  if (multicast && (*multicast >> cluster_size) != 0) {
    refuse(warp, lane,
           "The multicast mask " + hex(*multicast) + " names blocks outside this cluster of " +
               std::to_string(cluster_size) + ".",
           "Set one bit for each receiving block's rank, and launch with that cluster size.");
  }
  if (transfer.pieces.empty()) return;
  const unsigned destination = rank_of(transfer.pieces[0].shared);
  // In a pair, the barrier's address only chooses between the even and the odd CTA.
  const unsigned chosen_bit = transfer.in_pair ? 1 : 0;
  if (!multicast && (destination | chosen_bit) != (rank_of(barrier_address) | chosen_bit)) {
    refuse(warp, lane,
           std::string("The copy's destination and its mbarrier lie in different ") +
               (transfer.in_pair ? "pairs of blocks." : "blocks."),
           "Map both to the same rank. Only a copy with .cta_group::2 may signal the other block of its pair.");
  }
  History& history = warp.launch().history();
  const EventId read = start(warp, Effect::kRead);
  const std::vector<PieceData> data = fetch(warp, lane, read, transfer);

  for (const unsigned rank : LanesOf(multicast.value_or(lane_bit(destination % kWarpSize)))) {
    const unsigned signalled = (rank & ~chosen_bit) | (rank_of(barrier_address) & chosen_bit);
    Mbarrier& barrier =
        Mbarrier::find(warp, lane_bit(lane), multicast ? with_rank(barrier_address, signalled) : barrier_address);
    if (signalled != rank) barrier.note_signal(warp, lane);
    const EventId write = start(warp, transfer.reduction ? Effect::kUpdate : Effect::kWrite);
    MemoryAccess writer(warp, write);
    for (size_t i = 0; i < data.size(); ++i) {
      deliver(writer, lane, with_rank(transfer.pieces[i].shared, rank), data[i].data(), kPieceBytes, transfer);
    }
    history.add_witness(read, barrier.current_phase());
    history.add_witness(write, barrier.current_phase());
    if (rank == warp.cta().rank) {
      // A pair's MMAs are issued in the CTA that waits for both halves.
      barrier.cta().overlap.copy_issued(warp, write, lane_bit(lane),
                                        uint64_t{barrier.phase()} << 32 | static_cast<uint32_t>(barrier.address()));
    }
    barrier.deliver_bytes(warp, lane, static_cast<uint32_t>(data.size() * kPieceBytes));
  }
}

void bulk_store(Warp& warp, unsigned lane, const BulkTransfer& transfer) {
  MemoryAccess reader(warp, start(warp, Effect::kRead));
  MemoryAccess writer(warp, start(warp, transfer.reduction ? Effect::kUpdate : Effect::kWrite));
  for (const BulkTransfer::Piece& piece : transfer.pieces) {
    const std::byte* from = piece.inside != 0 ? reader.range(lane, piece.shared, piece.inside) : nullptr;
    if (from != nullptr) deliver(writer, lane, piece.other, from, piece.inside, transfer);
    warp.count(Counter::kGlobalStoreBytes, piece.inside);
  }
  warp.cta().overlap.count_if_overlapping(warp, Counter::kAsyncStoresOverlappingMma, 1);
  warp.state().bulk_sources.add(reader.event(), lane_bit(lane));
  warp.state().bulk_targets.add(writer.event(), lane_bit(lane));
  warp.launch().note_progress();
}

}  // namespace tw::sim
