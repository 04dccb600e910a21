#include "check/unwritten.hpp"

#include <array>

#include "check/shadow.hpp"
#include "exec/address.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kQuadLanes = 4;

UnwrittenRead origin_of(Warp& warp, unsigned lane, const Buffer& buffer, uint64_t address) {
  const auto& copies = warp.cta().unwritten_copies;
  if (auto copy = copies.upper_bound(address); copy != copies.begin()) {
    --copy;
    if (address - copy->first < copy->second.bytes) return copy->second.origin;
  }
  return {warp.current().index, warp.state().clocks.actor(), lane, &buffer, address};
}

/// The current instruction uses the value.
void report(Warp& warp, const UnwrittenRead& read) {
  Reporter& reporter = warp.launch().reporter();
  Finding* finding = reporter.open("unwritten-read", read.instruction);
  if (finding == nullptr) return;
  finding->sites = {reporter.site(read.instruction, "read by " + reporter.thread_name(read.actor, read.lane))};
  if (warp.current().index != read.instruction) {
    finding->sites.push_back(reporter.site(warp.current().index, "the value is used here"));
  }
  finding->message = "`" + finding->sites[0].instruction + "` reads " + Reporter::place(*read.buffer, read.address) +
                     ", which nothing has written yet.";
  if (read.buffer->address == kTensorWindow) {
    finding->cure = "Write the columns first. The first MMA into an accumulator must overwrite it, not add to it.";
    return;
  }
  finding->cure = space_of(read.address) == Space::kShared
                      ? "Write every element that is read, padding included, and wait for the writer first."
                      : "Copy to it or set it before the launch, or keep the kernel from reading it.";
}

/// Four neighbouring lanes hold one row of an A or D register, or one column of a B register.
bool touches_quad(LaneMask lanes, unsigned quad) { return (lanes >> (quad * kQuadLanes)) % (1U << kQuadLanes) != 0; }

}  // namespace

void report_unwritten(Warp& warp, unsigned lane, const Buffer& buffer, uint64_t address) {
  report(warp, origin_of(warp, lane, buffer, address));
}

void UnwrittenValues::loaded(Warp& warp, const Operand& target, unsigned lane, const Buffer& buffer, uint64_t address) {
  taints_.resize(warp.launch().program().register_ids);
  taints_[target.id].add(lane_bit(lane), origin_of(warp, lane, buffer, address));
  warp.inspect_all();
}

void UnwrittenValues::stored(Warp& warp, const Operand& source, const PerLane<uint64_t>& addresses, unsigned offset,
                             unsigned bytes) {
  const Taint taint = taint_of(source, warp.active());
  for (const unsigned lane : LanesOf(taint.lanes)) {
    const uint64_t address = addresses[lane] + offset;
    const Buffer* own = warp.cta().find_shared(address, bytes);
    if (own == nullptr || !taint.origin.is_multiplied) {
      report(warp, taint.origin);
      return;
    }
    own->shadow->mark_unwritten(own->shadow_offset(address), bytes);
    warp.cta().unwritten_copies[address] = {bytes, taint.origin};
  }
}

void UnwrittenValues::multiplied(std::span<const Operand> operands, unsigned a_registers, unsigned b_registers,
                                 unsigned rows, unsigned d_element_bytes) {
  if (!has_any()) return;
  const size_t d_registers = (operands.size() - a_registers - b_registers) / 2;
  const size_t halves = rows / 8;
  const size_t per_half = d_registers / halves;
  std::array<Taint, 4> results;
  for (size_t d = 0; d < d_registers; ++d) {
    results[d] = taint_of(operands.last(d_registers)[d], kAllLanes);
    for (size_t a = d / per_half; a < a_registers; a += halves) {
      const Taint row = taint_of(operands[d_registers + a], kAllLanes);
      results[d].add(lanes_where([&](unsigned lane) { return touches_quad(row.lanes, lane / kQuadLanes); }),
                     row.origin);
    }
    for (const Operand& b : operands.subspan(d_registers + a_registers, b_registers)) {
      const Taint column = taint_of(b, kAllLanes);
      const auto spoils = [&](unsigned lane) {
        const unsigned first = lane % kQuadLanes * 2;
        if (d_element_bytes == 4) return touches_quad(column.lanes, first + d % 2);
        return touches_quad(column.lanes, first) || touches_quad(column.lanes, first + 1);
      };
      results[d].add(lanes_where(spoils), column.origin);
    }
  }
  for (size_t d = 0; d < d_registers; ++d) {
    results[d].origin.is_multiplied = true;
    taints_[operands[d].id] = results[d];
  }
}

UnwrittenValues::Taint UnwrittenValues::taint_of(const Operand& operand, LaneMask lanes) const {
  if (!operand.is_register()) return {};
  return {taints_[operand.id].lanes & lanes, taints_[operand.id].origin};
}

void UnwrittenValues::inspect(Warp& warp, const Instruction& in, LaneMask reached) {
  constexpr unsigned kEscapes = Instruction::kEffect | Instruction::kMembers | Instruction::kAligned;
  const LaneMask active = warp.active();
  const bool is_carried = in.has(Instruction::kCarriesUnwritten);
  if (in.has(Instruction::kGuarded)) {
    if (const Taint taint = taint_of(in.guard, reached); taint.lanes != 0) report(warp, taint.origin);
  }
  Taint result;
  for (size_t i = 0; i < in.operands.size(); ++i) {
    const Operand& operand = in.operands[i];
    LaneMask lanes = operand.is_read && (operand.is_address || !is_carried) ? active : 0;
    if (in.has(Instruction::kSelect) && i == 1) lanes &= warp.predicate(in.operands[3]);
    if (in.has(Instruction::kSelect) && i == 2) lanes &= ~warp.predicate(in.operands[3]);
    const Taint taint = taint_of(operand, lanes);
    if (taint.lanes == 0) continue;
    if (in.has(kEscapes) || operand.is_address) {
      report(warp, taint.origin);
    } else {
      result = {result.lanes | taint.lanes, taint.origin};
    }
  }
  for (const Operand& operand : in.operands) {
    if (!operand.is_written || is_carried) continue;
    Taint& taint = taints_[operand.id];
    taint = {(taint.lanes & ~active) | result.lanes, result.lanes != 0 ? result.origin : taint.origin};
  }
}

}  // namespace tw::sim
