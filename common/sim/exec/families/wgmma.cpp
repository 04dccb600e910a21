// The asynchronous tensor-core instruction of Hopper, which four warps execute together.
#include <algorithm>
#include <array>
#include <vector>

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/fragments.hpp"
#include "exec/launch.hpp"
#include "exec/matrix_descriptor.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kWarps = 4;
constexpr unsigned kRowsPerWarp = 16;
constexpr size_t kMaxN = 256, kMaxK = 32;

/// The operands are the accumulator, A's registers or descriptor, B's descriptor, and whether to accumulate.
struct Wgmma {
  uint16_t fragment_registers = 0;  ///< First, for RegisterWatch.
  uint16_t d_registers = 0;
  MmaShape shape;
  bool negates_a = false, negates_b = false;
  bool a_is_k_major = true, b_is_k_major = true;
};

void negate(std::span<float> values) {
  for (float& value : values) value = -value;
}

/// Works through the warpgroup's rows, one warp at a time.
class Multiplier {
 public:
  Multiplier(const Instruction& in, EventId event) : in_(in), wgmma_(in.options<Wgmma>()), event_(event) {
    wgmma_.shape.m = kRowsPerWarp;
  }

  void run(Warp& warp) {
    const MmaShape& shape = wgmma_.shape;
    const std::span accumulator = std::span(in_.operands).first(wgmma_.d_registers);
    read_a(warp);
    read_b(warp);
    if (has_lane(warp.predicate(in_.operands.back()), 0)) {
      gather_accumulator(warp, accumulator, shape.d, kRowsPerWarp, shape.n, d_.data());
    } else {
      std::fill_n(d_.begin(), kRowsPerWarp * shape.n, 0.0F);
    }
    multiply_accumulate(shape, a_.data(), b_.data(), d_.data());
    scatter_accumulator(warp, accumulator, shape.d, kRowsPerWarp, shape.n, d_.data());
  }

 private:
  void read_a(Warp& warp) {
    const MmaShape& shape = wgmma_.shape;
    const std::span registers = std::span(in_.operands).first(wgmma_.fragment_registers).subspan(wgmma_.d_registers);
    if (!registers.empty()) {
      gather_operand(warp, registers, shape.a, kRowsPerWarp, a_.data());
    } else {
      MemoryAccess access(warp, event_);
      MatrixDescriptor::from_wgmma(warp.value(in_.operands[wgmma_.d_registers], 0), wgmma_.a_is_k_major)
          .read(access, warp.cta().rank, shape.a, warp.index() % kWarps * kRowsPerWarp, kRowsPerWarp,
                wgmma_.a_is_k_major ? a_.data() : scratch_.data());
      if (!wgmma_.a_is_k_major) transpose(scratch_.data(), shape.k, kRowsPerWarp, a_.data());
    }
    if (wgmma_.negates_a) negate(std::span(a_).first(kRowsPerWarp * shape.k));
  }

  /// Each warp must know that B is ready, but its values are fetched once.
  void read_b(Warp& warp) {
    const MmaShape& shape = wgmma_.shape;
    const uint64_t bits = warp.value(in_.operands[in_.operands.size() - 2], 0);
    const MatrixDescriptor descriptor = MatrixDescriptor::from_wgmma(bits, wgmma_.b_is_k_major);
    MemoryAccess access(warp, event_);
    if (std::exchange(b_bits_, bits) == bits) {
      access.only_compare();
      descriptor.read(access, warp.cta().rank, shape.b, 0, shape.n, nullptr);
      return;
    }
    descriptor.read(access, warp.cta().rank, shape.b, 0, shape.n, wgmma_.b_is_k_major ? scratch_.data() : b_.data());
    if (wgmma_.b_is_k_major) transpose(scratch_.data(), shape.n, shape.k, b_.data());
    if (wgmma_.negates_b) negate(std::span(b_).first(shape.n * shape.k));
  }

  const Instruction& in_;
  Wgmma wgmma_;
  EventId event_;
  std::optional<uint64_t> b_bits_;
  std::array<float, kRowsPerWarp * kMaxK> a_;
  std::array<float, kMaxK * kMaxN> b_, scratch_;
  std::array<float, kRowsPerWarp * kMaxN> d_;
};

void describe_operands(DescriptorLog& log, const Warp& warp, const Instruction& in) {
  const auto wgmma = in.options<Wgmma>();
  const auto descriptor = [&](size_t operand, bool is_k_major) {
    return MatrixDescriptor::from_wgmma(warp.value(in.operands[operand], 0), is_k_major);
  };
  if (wgmma.fragment_registers == wgmma.d_registers)
    log.matrix(warp, 'A', descriptor(wgmma.d_registers, wgmma.a_is_k_major), wgmma.shape.a, wgmma.shape.m);
  log.matrix(warp, 'B', descriptor(in.operands.size() - 2, wgmma.b_is_k_major), wgmma.shape.b, wgmma.shape.n);
}

/// The last warp to get here does the work of all four. They share one event, so the wait of any one ends it: NVIDIA's
/// kernels let a single thread release a stage for its warpgroup.
void multiply(Warp& warp, const Instruction& in) {
  Cta& cta = warp.cta();
  const size_t first = warp.index() - warp.index() % kWarps;
  if (first + kWarps > cta.warps.size()) {
    warp.report("incomplete-warp", 0,
                "A wgmma needs a warpgroup of four whole warps, but the block ends inside this one.",
                "Launch a multiple of 128 threads for the warps that execute wgmma.");
    warp.stop(Outcome::kIllegalInstruction);
  }
  const std::span group = std::span(cta.warps).subspan(first, kWarps);
  const bool all_are_here = std::ranges::all_of(group, [&](const auto& member) {
    return member.get() == &warp || (!member->paths().empty() && member->paths()[0].wait == Wait::kWarpgroup &&
                                     member->paths()[0].waits_at == &in);
  });
  if (!all_are_here) {
    warp.block(kAllLanes, Wait::kWarpgroup);
    return;
  }
  if (Anatomy* anatomy = Anatomy::current()) describe_operands(anatomy->descriptors, warp, in);
  const EventId event = warp.launch().history().add(group[0]->state().clocks, in.index, {Effect::kRead, Agent::kMma});
  Multiplier multiplier(in, event);
  bool sees_copy = false;
  for (const auto& member : group) {
    WarpState& state = member->state();
    if (state.clocks.known().groups().size() > 1) state.clocks.synchronise(kAllLanes);
    state.register_watch.issue(*member, in);
    state.mmas.add(event, kAllLanes);
    multiplier.run(*member);
    sees_copy |= cta.overlap.mma_issued(*member, event);
    member->wake(Wait::kWarpgroup);
  }
  const RegisterWatch& watch = warp.state().register_watch;
  warp.count(Counter::kMmaInstructions, 1);
  warp.count(Counter::kMmaWithCopyInFlight, sees_copy ? 1 : 0);
  warp.count(Counter::kMmaFlops, in.options<Wgmma>().shape.flops());
  warp.count(Counter::kMaxMmaGroupsInFlight, watch.committed() - watch.completed() + 1);
}

/// The literals after the operands: the signs of A and B, then for 16-bit types whether each is transposed.
void take_literals(const Decoder& decoder, Wgmma& wgmma) {
  if (wgmma.shape.d == Type::kS32) return;
  wgmma.negates_a = decoder.literal(4) < 0;
  wgmma.negates_b = decoder.literal(5) < 0;
  if (bits_of(wgmma.shape.a) != 16) return;
  const bool a_is_shared = wgmma.fragment_registers == wgmma.d_registers;
  wgmma.a_is_k_major = !a_is_shared || decoder.literal(6) == 0;
  wgmma.b_is_k_major = decoder.literal(a_is_shared ? 7 : 6) == 0;
}

Handler decode_multiply(Decoder& decoder) {
  if (!take_whole_warp(decoder)) return nullptr;
  const auto shape = take_mma_shape(decoder);
  if (!shape || shape->m != kWarps * kRowsPerWarp ||
      shape->k * bits_of(shape->a) != 8 * MatrixDescriptor::kDepthBytes || shape->k > kMaxK) {
    return nullptr;
  }
  Wgmma wgmma{.shape = *shape};
  if (bits_of(shape->a) == 8) wgmma.shape.fraction_bits = 13;
  wgmma.fragment_registers = wgmma.d_registers = static_cast<uint16_t>(decoder.destinations(0, Type::kB32));
  if (wgmma.d_registers != shape->d_registers(kRowsPerWarp)) return nullptr;
  for (Operand& accumulator : decoder.instruction().operands) accumulator.is_read = true;
  if (decoder.operand(1).kind == ptx::Operand::Kind::kVector) {
    if (decoder.sources(1, Type::kB32) != shape->a_registers(kRowsPerWarp)) return nullptr;
    wgmma.fragment_registers += shape->a_registers(kRowsPerWarp);
  } else {
    decoder.source(1, Type::kB64);
  }
  decoder.source(2, Type::kB64);
  decoder.source(3, Type::kPred);
  take_literals(decoder, wgmma);
  decoder.set_options(wgmma);
  decoder.set_flags(Instruction::kAsyncMma);
  return multiply;
}

// These bring the lanes of a warp together, and NVIDIA's kernels use them in place of __syncwarp.

void fence(Warp& warp, const Instruction& /*in*/) {
  warp.state().clocks.synchronise(kAllLanes);
  warp.state().register_watch.fence();
}

void wait(Warp& warp, const Instruction& in) {
  WarpState& state = warp.state();
  state.mmas.wait(kAllLanes, in.options<uint32_t>(), state.clocks, warp.launch().history());
  const uint32_t completed = state.register_watch.completed();
  state.register_watch.wait(in.options<uint32_t>());
  if (state.register_watch.completed() != completed) ++state.mma_waits;
  state.clocks.synchronise(kAllLanes);
}

void commit(Warp& warp, const Instruction& /*in*/) {
  warp.state().mmas.commit(kAllLanes);
  warp.state().register_watch.commit();
}

template <Handler kHandler>
Handler decode_control(Decoder& decoder) {
  if (kHandler == wait) decoder.set_options(static_cast<uint32_t>(decoder.literal(0)));
  return take_whole_warp(decoder) ? kHandler : nullptr;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"wgmma.mma_async",
     "every dense shape; f16, bf16, tf32, e4m3, e5m2, s8, u8; A in registers or shared memory; every swizzle; K- and "
     "MN-major",
     decode_multiply},
    {"wgmma.fence", "must follow every ordinary access to a wgmma's registers", decode_control<fence>},
    {"wgmma.commit_group", "closes the warp's open group", decode_control<commit>},
    {"wgmma.wait_group", "frees the registers and the shared operands of finished groups", decode_control<wait>},
});

}  // namespace

Family wgmma_family() { return {"Warpgroup MMA", kEntries}; }

}  // namespace tw::sim
