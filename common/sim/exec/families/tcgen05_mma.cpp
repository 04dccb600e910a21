// The tcgen05 instructions that one thread issues: the MMA, the copy into tensor memory, and the commit that ends both.
#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/tcgen05_product.hpp"
#include "exec/tensor_memory.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// Calls `issue(lane)` for each active lane, and turns a refused descriptor into a finding.
template <class Issue>
void for_each_issuer(Warp& warp, Issue issue) {
  for (const unsigned lane : LanesOf(warp.active())) {
    try {
      issue(lane);
    } catch (const BadDescriptor& error) {
      warp.report("bad-descriptor", lane, error.what(), "Compare each field with the ISA's table for this descriptor.");
      warp.stop(Outcome::kIllegalInstruction);
    } catch (const Unsupported& error) {
      warp.stop(Outcome::kUnsupported, std::string("The simulator cannot run this tcgen05.mma: ") + error.what() + ".");
    }
  }
}

/// The operands are D, A, B, the instruction descriptor and whether to accumulate. Then come the addresses of the
/// scales, or any words of the mask of disabled lanes.
struct Mma {
  static constexpr size_t kFirstExtra = 5;
  MmaForm form;
  uint8_t input_shift = 0;
};

TensorProduct read_operands(const Warp& warp, const Instruction& in, unsigned lane) {
  const auto [form, input_shift] = in.options<Mma>();
  const auto value = [&](size_t i) { return warp.value(in.operands[i], lane); };
  TensorProduct product;
  product.form = form;
  product.shape = InstructionDescriptor::decode(static_cast<uint32_t>(value(3)), form);
  product.d = TensorAddress::from(value(0));
  product.a = value(1);
  product.b = value(2);
  product.accumulates = has_lane(warp.predicate(in.operands[4]), lane);
  product.input_shift = input_shift;
  if (form.scales != 0) {
    // CuTe leaves the byte within the cell in the top two bits, besides putting it in the instruction descriptor.
    constexpr uint32_t kAddressBits = (1U << 30) - 1;
    product.a_scales = TensorAddress::from(value(Mma::kFirstExtra) & kAddressBits);
    product.b_scales = TensorAddress::from(value(Mma::kFirstExtra + 1) & kAddressBits);
    return product;
  }
  for (size_t i = 0; Mma::kFirstExtra + i < in.operands.size(); ++i) {
    product.disabled[i / kTensorQuarters][i % kTensorQuarters] = static_cast<LaneMask>(value(Mma::kFirstExtra + i));
  }
  return product;
}

void count_mma(Warp& warp, unsigned lane, const TensorProduct& product, EventId event) {
  TensorUnit& unit = warp.state().tensor_unit;
  const WarpClocks& clocks = warp.state().clocks;
  const Epoch arrived = clocks.known().group_of(lane).knowledge.ordinary.entry(clocks.actor() + kFirstTensorUnit, lane);
  std::erase_if(unit.commits, [arrived](Epoch commit) { return commit <= arrived; });
  const bool is_first = !has_lane(std::exchange(unit.issuers, unit.issuers | lane_bit(lane)), lane);
  const bool is_drained = !std::exchange(unit.has_open_group, true) && unit.commits.empty();

  bool sees_copy = false;
  for (Cta* cta : blocks_of_group(warp, product.form.cta_group)) sees_copy |= cta->overlap.mma_issued(warp, event, 1);
  warp.count(Counter::kMmaInstructions, 1);
  warp.count(Counter::kMmaFlops, uint64_t{2} * product.shape.m * product.shape.n * product.shape.k);
  warp.count(Counter::kMmaWithCopyInFlight, sees_copy ? 1 : 0);
  warp.count(Counter::kMmaIssuingThreads, is_first ? 1 : 0);
  warp.count(Counter::kMmaFromTmem, product.form.a_is_in_tensor_memory ? 1 : 0);
  warp.count(Counter::kMmaAfterDrain, is_drained && !is_first ? 1 : 0);
  warp.count(Counter::kMaxMmaGroupsInFlight, unit.commits.size() + 1);
}

void multiply(Warp& warp, const Instruction& in) {
  for_each_issuer(warp, [&](unsigned lane) {
    const TensorProduct product = read_operands(warp, in, lane);
    if (Anatomy* anatomy = Anatomy::current()) anatomy->descriptors.instruction(warp, product.shape, product.form);
    count_mma(warp, lane, product, multiply_in_tensor_memory(warp, lane, product));
  });
}

/// How many scale factors a row has in one instruction; 0 if the modifiers do not go with the kind.
uint8_t take_scale_count(Decoder& decoder, MmaKind kind) {
  const unsigned blocks_of_32 = kind == MmaKind::kMxF8F6F4 ? 1 : 2;
  const std::array<unsigned, 5> counts{blocks_of_32, 2 * blocks_of_32, 1, 2, 4};
  const unsigned count =
      counts[decoder.take_one_of({"block32", "block16", "scale_vec::1X", "scale_vec::2X", "scale_vec::4X"})
                 .value_or(0)];
  const bool fits = count == blocks_of_32 || (count == 4 && kind == MmaKind::kMxF4NvF4);
  return decoder.take("block_scale") && fits ? static_cast<uint8_t>(count) : 0;
}

Handler decode_multiply(Decoder& decoder) {
  if (decoder.has("sp") || decoder.has("ws")) throw Unsupported("it is sparse or weight-stationary");
  const auto kind = decoder.take_one_of(
      {"kind::f16", "kind::tf32", "kind::f8f6f4", "kind::i8", "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
  if (!kind) return nullptr;
  Mma mma{{.kind = static_cast<MmaKind>(*kind),
           .cta_group = static_cast<uint8_t>(take_cta_group(decoder)),
           .a_is_in_tensor_memory = decoder.operand(1).kind == ptx::Operand::Kind::kAddress}};
  const bool is_scaled = mma.form.kind >= MmaKind::kMxF8F6F4;
  if (is_scaled) mma.form.scales = take_scale_count(decoder, mma.form.kind);
  if (is_scaled && mma.form.scales == 0) return nullptr;
  decoder.take_prefixed("collector::a::");  // Only permits the tensor core to keep A.

  const bool has_mask = decoder.operand(4).kind == ptx::Operand::Kind::kVector;
  const size_t predicate = is_scaled ? 6 : 4 + (has_mask ? 1 : 0);
  decoder.address(0);
  if (mma.form.a_is_in_tensor_memory) {
    decoder.address(1);
  } else {
    decoder.source(1, Type::kB64);
  }
  decoder.source(2, Type::kB64);
  decoder.source(3, Type::kB32);
  decoder.source(predicate, Type::kPred);
  if (is_scaled) {
    decoder.address(4);
    decoder.address(5);
  } else if (has_mask && decoder.sources(4, Type::kB32) != kTensorQuarters * mma.form.cta_group) {
    return nullptr;
  }
  if (decoder.operand_count() > predicate + 1) {
    const int64_t shift = decoder.literal(predicate + 1);
    if (shift < 0 || shift > 15 || mma.form.kind > MmaKind::kTf32) return nullptr;
    mma.input_shift = static_cast<uint8_t>(shift);
  }
  decoder.set_options(mma);
  decoder.set_flags(Instruction::kEffect);
  return multiply;
}

struct Copy {
  uint8_t cta_group;
  uint8_t row_bytes;
  std::array<uint8_t, kTensorQuarters> sources;  ///< Which 32 rows each quarter of the lanes receives.
};

void copy_within(Warp& warp, Cta& cta, const TensorAccess& access, const Copy& form, TensorAddress to, uint64_t from) {
  const unsigned rows = (form.sources.back() + 1) * kWarpSize;
  std::array<std::byte, size_t{kTensorLanes} * MatrixDescriptor::kDepthBytes> packed;
  MemoryAccess reader(warp, access.event);
  decode_shared_descriptor(from, {}, "the source")
      .fetch(reader, access.lane, cta.rank, 1, 0, rows, form.row_bytes, packed.data());
  const TensorRegion region{TensorRegion::kEveryLane, to.column, form.row_bytes / 4U};
  const auto columns = TensorMemory::of(cta).access(warp, access, region, Effect::kWrite);
  for (unsigned lane = 0; lane < kTensorLanes; ++lane) {
    const size_t row = form.sources[lane / kWarpSize] * kWarpSize + lane % kWarpSize;
    for (size_t i = 0; i < columns.size(); ++i) {
      std::memcpy(&columns[i][lane], &packed[row * form.row_bytes + i * sizeof(uint32_t)], sizeof(uint32_t));
    }
  }
}

/// In a pair, each block copies from its own shared memory.
void copy(Warp& warp, const Instruction& in) {
  const auto form = in.options<Copy>();
  for_each_issuer(warp, [&](unsigned lane) {
    const TensorAddress to = TensorAddress::from(warp.value(in.operands[0], lane));
    if (to.lane != 0) {
      warp.report("tmem-lane", lane,
                  "This copy fills all 128 lanes, but starts at lane " + std::to_string(to.lane) + ".",
                  "Add only columns to the address from tcgen05.alloc.");
    }
    const TensorAccess access = start_tensor_access(warp, TensorAccess::Kind::kCopy, lane);
    for (Cta* cta : blocks_of_group(warp, form.cta_group)) {
      copy_within(warp, *cta, access, form, to, warp.value(in.operands[1], lane));
    }
  });
}

Handler decode_copy(Decoder& decoder) {
  Copy form{static_cast<uint8_t>(take_cta_group(decoder)), 16, {0, 1, 2, 3}};
  if (decoder.take("128x256b")) {
    form.row_bytes = 32;
  } else if (decoder.take("64x128b")) {
    const auto pairs = decoder.take_one_of({"warpx2::02_13", "warpx2::01_23"});
    if (!pairs) return nullptr;
    form.sources = *pairs == 0 ? decltype(form.sources){0, 1, 0, 1} : decltype(form.sources){0, 0, 1, 1};
  } else if (decoder.take("32x128b") && decoder.take("warpx4")) {
    form.sources = {};
  } else if (!decoder.take("128x128b")) {
    return nullptr;
  }
  decoder.address(0);
  decoder.source(1, Type::kB64);
  decoder.set_options(form);
  decoder.set_flags(Instruction::kEffect);
  return copy;
}

/// Arrives for a commit. Its arrival comes later than the instruction, so the barrier's block must outlive it.
void signal(Warp& warp, unsigned lane, Mbarrier& barrier, const Knowledge& past, Witness committed) {
  History& history = warp.launch().history();
  const EventId event = history.add(warp.state().clocks, warp.current().index, {Effect::kUpdate, Agent::kMma});
  history.add_witness(event, committed);
  history.add_witness(event, barrier.current_phase());
  barrier.cta().visit(warp, event, lane, barrier.address());
  barrier.carry(past);
  barrier.arrive(warp, lane, 1);
}

/// Operand 1, if there is one, is the multicast mask.
void commit(Warp& warp, const Instruction& in) {
  WarpClocks& clocks = warp.state().clocks;
  TensorUnit& unit = warp.state().tensor_unit;
  const size_t cluster_size = warp.cta().cluster.ctas.size();
  for (const unsigned lane : LanesOf(warp.active())) {
    const Witness committed{clocks.actor() + kFirstTensorUnit, lane_bit(lane), clocks.epoch()};
    if (std::exchange(unit.has_open_group, false)) unit.commits.push_back(committed.epoch);
    Knowledge past = clocks.release(lane_bit(lane));
    past.ordinary.join(Clock(committed.actor, committed.lanes, committed.epoch));
    past.tensor.join(past.ordinary);  // A commit includes tcgen05.fence::before_thread_sync.

    const uint64_t address = generic_address(warp, in.operands[0], in.options<Space>(), lane);
    if (in.operands.size() == 1) {
      signal(warp, lane, Mbarrier::find(warp, lane_bit(lane), address), past, committed);
      continue;
    }
    const auto ranks = static_cast<uint16_t>(warp.value(in.operands[1], lane));
    if ((ranks >> cluster_size) != 0) {
      warp.report("mbarrier-misuse", lane,
                  "The multicast mask " + hex(ranks) + " names blocks outside this cluster of " +
                      std::to_string(cluster_size) + ".",
                  "Set one bit for the rank of each block whose barrier takes the arrival.");
      warp.stop(Outcome::kIllegalInstruction);
    }
    for (const unsigned rank : LanesOf(ranks)) {
      signal(warp, lane, Mbarrier::find(warp, lane_bit(lane), with_rank(address, rank)), past, committed);
    }
  }
}

Handler decode_commit(Decoder& decoder) {
  take_cta_group(decoder);
  if (!decoder.take("mbarrier::arrive::one") || !decoder.take("b64")) return nullptr;
  decoder.set_options(bind_address(decoder, 0, decoder.take_space()));
  if (decoder.take("multicast::cluster")) decoder.source(1, Type::kB16);
  decoder.set_flags(Instruction::kEffect);
  return commit;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"tcgen05.mma",
     "dense; f16, bf16, tf32, e4m3, e5m2, s8, u8; block-scaled e4m3, e5m2 and packed e2m1; one block or a pair; A in "
     "shared or tensor memory; every swizzle; K- and MN-major; disabled lanes; a scaled accumulator",
     decode_multiply},
    {"tcgen05.cp", "`.128x256b`, `.128x128b`, `.64x128b` and `.32x128b`, with their multicasts", decode_copy},
    {"tcgen05.commit", "local, remote and `.multicast::cluster`", decode_commit},
});

}  // namespace

Family tcgen05_mma_family() { return {"Tensor-memory MMA", kEntries}; }

}  // namespace tw::sim
