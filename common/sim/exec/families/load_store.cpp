// Ordinary loads and stores, in every space.
#include <array>
#include <cstring>

#include "check/request_counts.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/strong_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kMaxElements = 8;
constexpr unsigned kMaxBytes = 32;

/// Operand 0 is the address, and the elements follow. A `.b128` register counts as two elements.
struct Transfer {
  Space space;
  Ordering ordering;
  uint8_t elements;
  bool is_counted;  ///< Parameters and constants are not memory traffic.
};

Operand element_of(const Instruction& in, unsigned element) {
  if (in.operands[1].width != 16) return in.operands[1 + element];
  Operand half = in.operands[1];
  half.offset += element * sizeof(PerLane<uint64_t>);
  return half;
}

template <class T>
T element_at(const std::byte* data, unsigned element) {
  T value{};
  if (data != nullptr) std::memcpy(&value, data + element * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void load(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const unsigned bytes = transfer.elements * sizeof(T);
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], transfer.space);
  std::array<Stored<T>*, kMaxElements> registers{};
  for (unsigned i = 0; i < transfer.elements; ++i) registers[i] = warp.modify<T>(element_of(in, i));
  const bool is_strong = transfer.ordering.strength != Strength::kWeak;

  MemoryAccess access(warp, transfer.ordering.kind(Effect::kRead));
  if (is_strong) access.observe();
  for (const unsigned lane : LanesOf(warp.active())) {
    const std::byte* data = access.at(lane, addresses[lane], bytes);
    for (unsigned i = 0; i < transfer.elements; ++i) registers[i][lane] = stored(element_at<T>(data, i));
    for (unsigned i = 0; access.unwritten() != 0 && i < transfer.elements; ++i) {
      const uint32_t unwritten = (access.unwritten() >> (i * sizeof(T))) & ((1U << sizeof(T)) - 1);
      if (unwritten == 0) continue;
      warp.state().unwritten.loaded(warp, element_of(in, i), lane, access.buffer(),
                                    addresses[lane] + i * sizeof(T) + std::countr_zero(unwritten));
    }
  }
  if (transfer.is_counted) count_request(warp, addresses, warp.active(), bytes, true);
  if (is_strong) finish_strong_access(warp, addresses, transfer.ordering, Effect::kRead, false);
}

/// A kernel parameter at a fixed place is the same for every lane.
template <class T>
void load_parameter(Warp& warp, const Instruction& in) {
  const unsigned elements = in.options<Transfer>().elements;
  const uint64_t address = to_generic(Space::kParam, warp.value(in.operands[0], 0));
  const std::byte* data = find_private(warp, first_lane(warp.active()), address, elements * sizeof(T), Effect::kRead);
  for (unsigned i = 0; i < elements; ++i) {
    warp.write<T>(element_of(in, i), [value = element_at<T>(data, i)](unsigned) { return value; });
  }
}

template <class T>
void store(Warp& warp, const Instruction& in) {
  const auto transfer = in.options<Transfer>();
  const unsigned bytes = transfer.elements * sizeof(T);
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], transfer.space);
  std::array<const Stored<T>*, kMaxElements> registers{};
  for (unsigned i = 0; i < transfer.elements; ++i) registers[i] = warp.read<T>(element_of(in, i));
  const bool is_strong = transfer.ordering.strength != Strength::kWeak;

  MemoryAccess access(warp, transfer.ordering.kind(Effect::kWrite));
  bool changed = false;
  for (const unsigned lane : LanesOf(warp.active())) {
    std::array<T, kMaxElements> value;
    for (unsigned i = 0; i < transfer.elements; ++i) value[i] = static_cast<T>(registers[i][lane]);
    std::byte* data = access.at(lane, addresses[lane], bytes, value.data());
    for (unsigned i = 0; data != nullptr && i < transfer.elements; ++i) {
      changed |= element_at<T>(data, i) != value[i];
      std::memcpy(data + i * sizeof(T), &value[i], sizeof(T));
    }
  }
  for (unsigned i = 0; warp.state().unwritten.has_any() && i < transfer.elements; ++i) {
    warp.state().unwritten.stored(warp, element_of(in, i), addresses, i * sizeof(T), sizeof(T));
  }
  if (transfer.is_counted) count_request(warp, addresses, warp.active(), bytes, false);
  if (changed && space_of(addresses[first_lane(warp.active())]) != Space::kLocal) warp.launch().note_progress();
  if (is_strong) finish_strong_access(warp, addresses, transfer.ordering, Effect::kWrite, changed);
}

template <class T>
Handler handler_for(bool is_load, bool is_fixed_parameter) {
  if (!is_load) return store<std::make_unsigned_t<T>>;
  return is_fixed_parameter ? load_parameter<T> : load<T>;
}

template <bool kIsLoad>
Handler decode_transfer(Decoder& decoder) {
  take_cache_hints(decoder);
  const Ordering ordering = take_ordering(decoder, Strength::kWeak);
  const auto vector = decoder.take_one_of({"v2", "v4", "v8"});
  const Space written = decoder.take_space();
  const Type type = decoder.take_type();
  const Space space = bind_address(decoder, kIsLoad ? 1 : 0, written);
  const unsigned count = kIsLoad ? decoder.destinations(0, type) : decoder.sources(1, type);
  if (count != (vector ? 2U << *vector : 1) || count * bytes_of(type) > kMaxBytes) return nullptr;
  if (type == Type::kB128 && vector) return nullptr;
  decoder.set_options(Transfer{space, ordering, static_cast<uint8_t>(type == Type::kB128 ? 2 : count),
                               written != Space::kParam && written != Space::kConst});
  decoder.set_flags(Instruction::kEffect | (kIsLoad ? 0 : Instruction::kCarriesUnwritten));

  const bool is_fixed = space == Space::kParam && !decoder.instruction().operands[0].is_register();
  switch (bytes_of(type)) {
    case 1: return is_signed(type) ? handler_for<int8_t>(kIsLoad, is_fixed) : handler_for<uint8_t>(kIsLoad, is_fixed);
    case 2: return is_signed(type) ? handler_for<int16_t>(kIsLoad, is_fixed) : handler_for<uint16_t>(kIsLoad, is_fixed);
    case 4: return handler_for<uint32_t>(kIsLoad, is_fixed);
    default: return handler_for<uint64_t>(kIsLoad, is_fixed);
  }
}

/// A weak write of a value that nobody may rely on. All bits set is NaN, so a later read shows.
void discard(Warp& warp, const Instruction& in) {
  constexpr unsigned kLine = 128;
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], Space::kGlobal);
  MemoryAccess access(warp, Ordering{}.kind(Effect::kWrite));
  for (const unsigned lane : LanesOf(warp.active())) {
    require_alignment(warp, lane, addresses[lane], kLine);
    if (std::byte* data = access.range(lane, addresses[lane], kLine)) std::memset(data, 0xff, kLine);
  }
}

Handler decode_discard(Decoder& decoder) {
  decoder.take_space();
  if (!decoder.take("L2")) return nullptr;
  bind_address(decoder, 0, Space::kGlobal);
  decoder.source(1, Type::kU32);
  decoder.set_flags(Instruction::kEffect);
  return discard;
}

Handler decode_createpolicy(Decoder& decoder) {
  decode_hint(decoder);
  decoder.destination(0, Type::kB64);
  return [](Warp& warp, const Instruction& in) { warp.write<uint64_t>(in.operands[0], [](unsigned) { return 0; }); };
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"ld", "every space and type; vectors up to 32 bytes; `.volatile`, `.relaxed`, `.acquire`; `.nc` and cache hints",
     decode_transfer<true>},
    {"ldu", "as `ld`", decode_transfer<true>},
    {"st", "every space and type; vectors up to 32 bytes; `.volatile`, `.relaxed`, `.release`; cache hints",
     decode_transfer<false>},
    {"discard", "a weak write that sets every bit of the line", decode_discard},
    {"prefetch", "no effect", decode_hint},
    {"prefetchu", "no effect", decode_hint},
    {"applypriority", "no effect", decode_hint},
    {"createpolicy", "gives a policy that has no effect", decode_createpolicy},
});

}  // namespace

Family load_store_family() { return {"Loads and stores", kEntries}; }

}  // namespace tw::sim
