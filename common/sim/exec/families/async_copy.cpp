// Ampere's asynchronous copies from global to shared memory, and Hopper's asynchronous stores to another CTA.
#include <algorithm>
#include <array>
#include <cstring>

#include "check/request_counts.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/function_builder.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/strong_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kMaxBytes = 16;

/// The operands are the destination, the source, and either the bytes to read or a predicate that says to read none.
struct Copy {
  uint32_t bytes;
  bool has_predicate;
};

void copy(Warp& warp, const Instruction& in) {
  const auto [bytes, has_predicate] = in.options<Copy>();
  const PerLane<uint64_t> targets = generic_addresses(warp, in.operands[0], Space::kShared);
  const PerLane<uint64_t> sources = generic_addresses(warp, in.operands[1], Space::kGlobal);
  const LaneMask ignoring = has_predicate ? warp.predicate(in.operands[2]) : 0;

  MemoryAccess reader(warp, AccessKind{Effect::kRead, Agent::kCopy});
  MemoryAccess writer(warp, AccessKind{Effect::kWrite, Agent::kCopy});
  LaneMask reading = 0;
  uint64_t bytes_read = 0;
  for (const unsigned lane : LanesOf(warp.active())) {
    uint64_t size = has_predicate ? bytes : warp.value(in.operands[2], lane);
    if (size > bytes) {
      warp.report("bad-copy", lane,
                  "This cp.async of " + counted(bytes, "byte") + " is told to read " + std::to_string(size) + ".",
                  "Clamp the source size between 0 and the size of the copy.");
      size = bytes;
    }
    std::array<std::byte, kMaxBytes> value{};
    if (size != 0 && !has_lane(ignoring, lane)) {
      require_alignment(warp, lane, sources[lane], bytes);
      if (const std::byte* data = reader.range(lane, sources[lane], size)) std::memcpy(value.data(), data, size);
      reading |= lane_bit(lane);
      bytes_read += size;
    }
    if (std::byte* data = writer.at(lane, targets[lane], bytes, value.data())) std::memcpy(data, value.data(), bytes);
  }
  AsyncGroups& groups = warp.state().copies;
  if (reading != 0) groups.add(reader.event(), reading);
  groups.add(writer.event(), warp.active());

  count_global_request(warp, sources, reading, bytes, true, bytes_read);
  count_request(warp, targets, warp.active(), bytes, false);
  warp.count(Counter::kAsyncCopyBytes, bytes_read);
  warp.cta().overlap.copy_issued(warp, writer.event(), warp.active(),
                                 ~(uint64_t{warp.index()} << 32 | groups.commits()));
}

bool is_predicate(Decoder& decoder, const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::kRegister &&
         decoder.builder().function().registers[operand.index] == Type::kPred;
}

Handler decode_copy(Decoder& decoder) {
  const size_t operands = decoder.operand_count() - (decoder.has("L2::cache_hint") ? 1 : 0);
  take_cache_hints(decoder);
  if (decoder.take_space() != Space::kShared || decoder.take_space() != Space::kGlobal) return nullptr;
  const int64_t bytes = decoder.literal(2);
  if (bytes != 4 && bytes != 8 && bytes != 16) return nullptr;
  decoder.address(0);
  decoder.address(1);
  const bool has_predicate = operands > 3 && is_predicate(decoder, decoder.operand(3));
  decoder.source(operands > 3 ? 3 : 2, has_predicate ? Type::kPred : Type::kU32);
  decoder.set_options(Copy{static_cast<uint32_t>(bytes), has_predicate});
  decoder.set_flags(Instruction::kEffect);
  return copy;
}

void commit(Warp& warp, const Instruction& /*in*/) {
  warp.state().copies.commit(warp.active());
  warp.state().clocks.tick();  // The next group needs events of its own.
}

void wait(Warp& warp, const Instruction& in) {
  warp.state().copies.wait(warp.active(), in.options<uint32_t>(), warp.state().clocks, warp.launch().history());
}

Handler decode_wait_group(Decoder& decoder) {
  decoder.set_options(static_cast<uint32_t>(decoder.literal(0)));
  return wait;
}

void wait_all(Warp& warp, const Instruction& in) {
  commit(warp, in);
  wait(warp, in);
}

/// The operands are the destination, the mbarrier and the elements.
struct Store {
  Space space;
  uint32_t element_bytes;
};

void store(Warp& warp, const Instruction& in) {
  const auto [space, element_bytes] = in.options<Store>();
  const auto bytes = static_cast<uint32_t>((in.operands.size() - 2) * element_bytes);
  History& history = warp.launch().history();
  for (const unsigned lane : LanesOf(warp.active())) {
    Mbarrier& barrier = Mbarrier::find(warp, lane_bit(lane), generic_address(warp, in.operands[1], space, lane));
    const EventId event = history.add(warp.state().clocks, in.index, {Effect::kWrite, Agent::kCopy});
    history.add_witness(event, barrier.current_phase());
    std::byte* data = MemoryAccess(warp, event).at(lane, generic_address(warp, in.operands[0], space, lane), bytes);
    for (size_t i = 2; data != nullptr && i < in.operands.size(); ++i, data += element_bytes) {
      const uint64_t value = warp.value(in.operands[i], lane);
      std::memcpy(data, &value, element_bytes);
    }
    barrier.deliver_bytes(warp, lane, bytes);
  }
}

Handler decode_store(Decoder& decoder) {
  if (!decoder.take("mbarrier::complete_tx::bytes")) return nullptr;
  decoder.take("weak");
  decoder.take("cluster");
  decoder.take_one_of({"v2", "v4"});
  const Type type = decoder.take_type();
  decoder.set_options(Store{decoder.take_space(), bytes_of(type)});
  decoder.set_flags(Instruction::kEffect);
  decoder.address(0);
  decoder.address(2);
  const unsigned bytes = decoder.sources(1, type) * bytes_of(type);
  return bytes_of(type) <= 8 && std::has_single_bit(bytes) && bytes <= kMaxBytes ? store : nullptr;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"cp.async", "`.ca` and `.cg`; 4, 8 and 16 bytes; zero fill by size or by predicate; cache hints", decode_copy},
    {"cp.async.commit_group", "each thread has its own groups", [](Decoder&) -> Handler { return commit; }},
    {"cp.async.wait_group", "covers the waiting thread's copies only", decode_wait_group},
    {"cp.async.wait_all", "commits, then waits for every group", [](Decoder&) -> Handler { return wait_all; }},
    {"st.async", "to shared memory in the cluster, completing on an mbarrier", decode_store},
});

}  // namespace

Family async_copy_family() { return {"Asynchronous copies", kEntries}; }

}  // namespace tw::sim
