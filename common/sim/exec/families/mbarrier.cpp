// The mbarrier instructions.
#include "exec/mbarrier.hpp"

#include <array>
#include <utility>

#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// Operand 0 is the barrier's address, operand 1 a count, parity or state, and operand 2 the result.
struct Use {
  Space space = Space::kGeneric;
  Scope scope = Scope::kCta;
  bool is_relaxed = false;
  bool counts_bytes = false;  ///< Operand 1 of an arrive is bytes to expect.
  bool drops = false;
  bool by_parity = false;
};

/// The opaque state that an arrive returns.
constexpr uint64_t state_of(uint32_t phase, int64_t pending) {
  return uint64_t{phase} << 32 | static_cast<uint32_t>(pending);
}

Use take_use(Decoder& decoder, size_t address) {
  Use use;
  use.scope = take_scope(decoder, Scope::kCta);
  use.is_relaxed = decoder.take("relaxed");
  decoder.take_one_of({"release", "acquire"});
  decoder.take_type();
  use.space = bind_address(decoder, address, decoder.take_space());
  decoder.set_options(use);
  decoder.set_flags(Instruction::kEffect);
  return use;
}

/// Calls `visit(barrier, lanes)` for each barrier that the active lanes name.
template <class Visitor>
void for_each_barrier(Warp& warp, const Instruction& in, Visitor visit) {
  const PerLane<uint64_t> addresses = generic_addresses(warp, in.operands[0], in.options<Use>().space);
  for (LaneMask left = warp.active(); left != 0;) {
    const uint64_t address = addresses[first_lane(left)];
    const LaneMask alike = left & lanes_where([&](unsigned lane) { return addresses[lane] == address; });
    visit(Mbarrier::find(warp, alike, address), alike);
    left &= ~alike;
  }
}

uint32_t amount_of(const Warp& warp, const Instruction& in, unsigned lane) {
  return static_cast<uint32_t>(warp.value(in.operands[1], lane));
}

void initialise(Warp& warp, const Instruction& in) {
  for (const unsigned lane : LanesOf(warp.active())) {
    Mbarrier::initialise(warp, lane, generic_address(warp, in.operands[0], in.options<Use>().space, lane),
                         amount_of(warp, in, lane));
  }
}

void invalidate(Warp& warp, const Instruction& in) {
  for_each_barrier(warp, in, [](Mbarrier& barrier, LaneMask) { barrier.invalidate(); });
}

template <void (Mbarrier::*kCount)(Warp&, unsigned, uint32_t)>
void count_bytes(Warp& warp, const Instruction& in) {
  for_each_barrier(warp, in, [&](Mbarrier& barrier, LaneMask lanes) {
    for (const unsigned lane : LanesOf(lanes)) {
      barrier.note_signal(warp, lane);
      (barrier.*kCount)(warp, lane, amount_of(warp, in, lane));
    }
  });
}

template <Handler kHandler>
Handler decode_with_amount(Decoder& decoder) {
  take_use(decoder, 0);
  decoder.source(1, Type::kU32);
  return kHandler;
}

Handler decode_inval(Decoder& decoder) {
  take_use(decoder, 0);
  return invalidate;
}

void arrive(Warp& warp, const Instruction& in) {
  const auto use = in.options<Use>();
  WarpClocks& clocks = warp.state().clocks;
  warp.count(Counter::kMaxMmaWaitsPerArrival, std::exchange(warp.state().mma_waits, 0));
  for_each_barrier(warp, in, [&](Mbarrier& barrier, LaneMask lanes) {
    if (&barrier.cta() != &warp.cta() && use.scope == Scope::kCta) {
      warp.report(
          "remote-arrive-scope", first_lane(lanes),
          "This arrives on another block's mbarrier at CTA scope, which by the ISA's letter orders nothing there.",
          "Write .release.cluster if it publishes ordinary writes; NVIDIA's own kernels free stages this way.",
          Severity::kWarning);
    }
    barrier.carry(use.is_relaxed ? clocks.release_relaxed(lanes, Scope::kCta) : clocks.release(lanes));
    for (const unsigned lane : LanesOf(lanes)) {
      const uint32_t amount = amount_of(warp, in, lane);
      const uint32_t count = use.counts_bytes ? 1 : amount;
      warp.set(in.operands[2], lane, state_of(barrier.phase(), barrier.pending()));
      barrier.note_signal(warp, lane);
      if (use.counts_bytes) barrier.expect_bytes(warp, lane, amount);
      if (use.drops) barrier.drop(count);
      barrier.arrive(warp, lane, count);
    }
  });
}

template <bool kDrops>
Handler decode_arrive(Decoder& decoder) {
  Use use = take_use(decoder, 1);
  use.counts_bytes = decoder.take("expect_tx");
  use.drops = kDrops;
  decoder.take("noComplete");
  decoder.set_options(use);
  if (decoder.operand_count() > 2) {
    decoder.source(2, Type::kU32);
  } else {
    decoder.constant(1, Type::kU32);
  }
  decoder.destination(0, Type::kB64);
  return arrive;
}

/// A thread may be arbitrarily slow, so lanes whose test would fail just wait, until nothing else can run.
void wait(Warp& warp, const Instruction& in) {
  const auto use = in.options<Use>();
  const LaneMask timed_out = warp.state().timed_out & warp.active();
  warp.state().timed_out &= ~timed_out;
  const auto parity_of = [&](unsigned lane) {
    return (warp.value(in.operands[1], lane) >> (use.by_parity ? 0 : 32)) & 1;
  };
  const LaneMask odd = lanes_where(parity_of);

  for_each_barrier(warp, in, [&](Mbarrier& barrier, LaneMask all) {
    if (&barrier.cta() != &warp.cta()) {
      warp.report("mbarrier-misuse", first_lane(all), "This waits on an mbarrier of another block.",
                  "Wait only on the block's own barriers; a remote one takes arrivals alone.");
      warp.stop(Outcome::kIllegalInstruction);
    }
    for (const unsigned parity : {0, 1}) {
      LaneMask lanes = all & (parity != 0 ? odd : ~odd);
      if (lanes == 0) continue;
      const bool passes = barrier.has_passed(warp, lanes, parity, use.by_parity);
      if (passes) {
        barrier.acquire(warp, lanes, use.is_relaxed);
      } else {
        warp.retry(lanes & ~timed_out, Wait::kMbarrier,
                   uint64_t{parity} << 32 | static_cast<uint32_t>(barrier.address()));
        lanes &= timed_out;
      }
      for (const unsigned lane : LanesOf(lanes)) warp.set(in.operands[2], lane, passes ? 1 : 0);
    }
  });
}

Handler decode_wait(Decoder& decoder) {
  Use use = take_use(decoder, 1);
  use.by_parity = decoder.take("parity");
  decoder.set_options(use);
  decoder.source(2, use.by_parity ? Type::kU32 : Type::kB64);
  decoder.destination(0, Type::kPred);
  return wait;
}

Handler decode_pending_count(Decoder& decoder) {
  decoder.destination(0, Type::kU32);
  decoder.source(1, decoder.take_type());
  return [](Warp& warp, const Instruction& in) {
    warp.write<uint32_t>(in.operands[0], [&](unsigned lane) { return warp.value(in.operands[1], lane); });
  };
}

/// The arrival follows the thread's `cp.async`s, and passes on nothing else that it did.
template <bool kCounts>
void arrive_after_copies(Warp& warp, const Instruction& in) {
  WarpClocks& clocks = warp.state().clocks;
  for_each_barrier(warp, in, [&](Mbarrier& barrier, LaneMask lanes) {
    barrier.carry({Clock(clocks.actor() + kFirstCopyUnit, lanes, clocks.epoch()), {}, {}});
    for (const unsigned lane : LanesOf(kCounts ? lanes : 0)) barrier.arrive(warp, lane, 1);
  });
  clocks.tick();
}

Handler decode_copy_arrive(Decoder& decoder) {
  take_use(decoder, 0);
  return decoder.take("noinc") ? arrive_after_copies<true> : arrive_after_copies<false>;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"mbarrier.init", "counts from 1 to 2^20 - 1", decode_with_amount<initialise>},
    {"mbarrier.inval", "a later use is an error", decode_inval},
    {"mbarrier.expect_tx", "local and remote", decode_with_amount<count_bytes<&Mbarrier::expect_bytes>>},
    {"mbarrier.complete_tx", "local and remote", decode_with_amount<count_bytes<&Mbarrier::deliver_bytes>>},
    {"mbarrier.arrive", "local and remote; a count, `.expect_tx`, `.noComplete`, `.relaxed`", decode_arrive<false>},
    {"mbarrier.arrive_drop", "as `mbarrier.arrive`", decode_arrive<true>},
    {"mbarrier.try_wait", "by state or `.parity`; fails only when no other thread can run", decode_wait},
    {"mbarrier.test_wait", "as `mbarrier.try_wait`", decode_wait},
    {"mbarrier.pending_count", "of a state from `.noComplete`", decode_pending_count},
    {"cp.async.mbarrier.arrive", "with or without `.noinc`", decode_copy_arrive},
});

}  // namespace

Family mbarrier_family() { return {"Barriers in shared memory", kEntries}; }

}  // namespace tw::sim
