// Bulk copies and reductions by the TMA unit.
#include <array>

#include "exec/bulk_transfer.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// The operands are the shared buffer; the other end or the tensor map; the size or `rank` coordinates; and for a load,
/// the mbarrier and perhaps a multicast mask.
struct Bulk {
  Space shared_space = Space::kShared, other_space = Space::kGlobal;
  uint8_t rank = 0;  ///< 0 without a tensor map.
  bool is_load = false, is_multicast = false, reduces = false, in_pair = false;
  Reduction reduction = Reduction::kAdd;
  Type type = Type::kB32;
};

BulkTransfer plan(Warp& warp, const Instruction& in, const Bulk& bulk, unsigned lane) {
  const uint64_t shared = generic_address(warp, in.operands[0], bulk.shared_space, lane);
  const uint64_t other = generic_address(warp, in.operands[1], bulk.other_space, lane);
  if (bulk.rank == 0) {
    BulkTransfer transfer =
        plan_linear(warp, lane, shared, other, static_cast<uint32_t>(warp.value(in.operands[2], lane)));
    transfer.type = bulk.type;
    return transfer;
  }
  std::array<int32_t, TensorMap::kMaxRank> corner{};
  for (size_t i = 0; i < bulk.rank; ++i) corner[i] = warp.read<int32_t>(in.operands[2 + i])[lane];
  return plan_tiled(warp, lane, shared, other, std::span(corner).first(bulk.rank), bulk.is_load);
}

void copy(Warp& warp, const Instruction& in) {
  const auto bulk = in.options<Bulk>();
  for (const unsigned lane : LanesOf(warp.active())) {
    BulkTransfer transfer = plan(warp, in, bulk, lane);
    transfer.in_pair = bulk.in_pair;
    if (bulk.reduces) transfer.reduction = bulk.reduction;
    if (!bulk.is_load) {
      bulk_store(warp, lane, transfer);
      continue;
    }
    const Operand& barrier = in.operands[in.operands.size() - (bulk.is_multicast ? 2 : 1)];
    std::optional<uint16_t> multicast;
    if (bulk.is_multicast) multicast = static_cast<uint16_t>(warp.value(in.operands.back(), lane));
    bulk_load(warp, lane, transfer, generic_address(warp, barrier, bulk.shared_space, lane), multicast);
  }
}

bool bind_coordinates(Decoder& decoder, const ptx::Operand& map, size_t rank) {
  if (map.items.size() != 2 || map.items[1].items.size() != rank) return false;
  for (const ptx::Operand& coordinate : map.items[1].items) decoder.source(coordinate, Type::kS32);
  return true;
}

template <bool kReduces>
Handler decode_bulk(Decoder& decoder) {
  Bulk bulk;
  const bool is_tensor = decoder.take("tensor");
  if (is_tensor) bulk.rank = static_cast<uint8_t>(decoder.take_one_of({"1d", "2d", "3d", "4d", "5d"}).value_or(0) + 1);
  decoder.take("tile");
  decoder.take("cta_group::1");
  decoder.take("L2::cache_hint");
  bulk.is_multicast = decoder.take("multicast::cluster");
  bulk.is_load = decoder.take("mbarrier::complete_tx::bytes");
  if (!bulk.is_load && !decoder.take("bulk_group")) return nullptr;
  bulk.in_pair = is_tensor && bulk.is_load && decoder.take("cta_group::2");
  if (kReduces) {
    const auto reduction = take_reduction(decoder);
    if (!reduction) return nullptr;
    bulk.reduces = true;
    bulk.reduction = *reduction;
    if (!is_tensor) bulk.type = decoder.take_type();
  }
  const Space to = decoder.take_space();
  const Space from = decoder.take_space();
  bulk.shared_space = bulk.is_load ? to : from;
  if (window_of(bulk.shared_space) != kSharedWindow || bytes_of(bulk.type) > 8) return nullptr;

  const size_t other = bulk.is_load ? 1 : 0;
  decoder.address(1 - other);
  if (is_tensor) {
    bulk.other_space = bind_address(decoder, other, Space::kGeneric);
    if (!bind_coordinates(decoder, decoder.operand(other), bulk.rank)) return nullptr;
  } else {
    bulk.other_space = bind_address(decoder, other, bulk.is_load ? from : to);
    decoder.source(2, Type::kU32);
  }
  const size_t barrier = is_tensor ? 2 : 3;
  if (bulk.is_load) decoder.address(barrier);
  if (bulk.is_multicast) decoder.source(barrier + 1, Type::kB16);
  decoder.set_options(bulk);
  decoder.set_flags(Instruction::kEffect);
  return copy;
}

void commit(Warp& warp, const Instruction& /*in*/) {
  warp.state().bulk_sources.commit(warp.active());
  warp.state().bulk_targets.commit(warp.active());
}

template <bool kOnlyReads>
void wait(Warp& warp, const Instruction& in) {
  WarpState& state = warp.state();
  state.bulk_sources.wait(warp.active(), in.options<uint32_t>(), state.clocks, warp.launch().history());
  if (!kOnlyReads)
    state.bulk_targets.wait(warp.active(), in.options<uint32_t>(), state.clocks, warp.launch().history());
}

Handler decode_wait(Decoder& decoder) {
  decoder.set_options(static_cast<uint32_t>(decoder.literal(0)));
  return decoder.take("read") ? wait<true> : wait<false>;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"cp.async.bulk",
     "global to shared, shared to global and to another block; `.tensor` in tile mode, 1d to 5d, with swizzle, edge "
     "fill and element strides; multicast; `.cta_group`; cache hints",
     decode_bulk<false>},
    {"cp.reduce.async.bulk", "every operation, with or without `.tensor`", decode_bulk<true>},
    {"cp.async.bulk.prefetch", "no effect", decode_hint},
    {"cp.async.bulk.commit_group", "each thread has its own groups", [](Decoder&) -> Handler { return commit; }},
    {"cp.async.bulk.wait_group", "`.read` frees only the source", decode_wait},
});

}  // namespace

Family bulk_copy_family() { return {"Bulk copies (TMA)", kEntries}; }

}  // namespace tw::sim
