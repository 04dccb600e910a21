#include "check/tensor_shadow.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "check/conflict.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

using Kind = TensorAccess::Kind;

constexpr Diagnosis kNoFenceBefore{
    "missing-tcgen05-fence", Severity::kWarning, "that thread handed it on with no tcgen05.fence::before_thread_sync",
    "The ISA asks for that fence between the wait and the barrier. CUTLASS leaves it out."};
constexpr Diagnosis kNoFenceAfter{
    "missing-tcgen05-fence", Severity::kWarning, "no tcgen05.fence::after_thread_sync follows the barrier between them",
    "The ISA asks for that fence between the barrier and the next tcgen05 instruction. CUTLASS leaves it out."};
constexpr Diagnosis kUnlistedPipeline{
    "assumed-tcgen05-order", Severity::kWarning, "the ISA does not list the two among the pairs that run in order",
    "NVIDIA's kernels rely on this order too. To keep to the letter, commit and wait between them."};
constexpr Diagnosis kOwnLoad{
    "assumed-tcgen05-order", Severity::kWarning, "the warp has not waited for its own load",
    "Put tcgen05.wait::ld between them. Using the loaded registers orders only the registers."};
constexpr Diagnosis kFreedUnderLoad{
    "assumed-tcgen05-order", Severity::kWarning, "that load had not been waited for",
    "Execute tcgen05.wait::ld before the last barrier. CUTLASS's block-scaled GEMMs only use the loaded registers."};
constexpr Diagnosis kUnfinishedMma{
    "unfinished-mma", Severity::kError, "this thread has not seen it complete",
    "Follow it with tcgen05.commit in the issuing thread, and wait on that barrier with the right parity."};
constexpr Diagnosis kUnfinishedLoad{"missing-tmem-wait", Severity::kError, "that load had not been waited for",
                                    "Execute tcgen05.wait::ld before the barrier that hands the columns on."};
constexpr Diagnosis kUnfinishedStore{
    "missing-tmem-wait", Severity::kError, "that store had not been waited for",
    "Execute tcgen05.wait::st before the columns are used again, and before the barrier that hands them on."};
constexpr Diagnosis kRace{"race", Severity::kError, "nothing orders the two, so they race",
                          "Put a barrier between them that the first arrives on after its tcgen05.wait. Let one "
                          "thread issue all the MMAs of an accumulator."};

/// Judges earlier accesses from where the current instruction stands.
class Judge {
 public:
  Judge(Warp& warp, const TensorAccess& current, Effect effect)
      : warp_(warp), history_(warp.launch().history()), current_(current), effect_(effect) {
    const LaneMask lanes = current.is_committed() ? lane_bit(current.lane) : kAllLanes;
    known_ = warp.state().clocks.known().pooled(lanes);
    fenced_ = warp.state().tensor_unit.fenced.pooled(lanes).tensor;
  }

  void compare(std::span<const TensorAccess> cells, Effect earlier_effect, TensorAddress first) {
    for (unsigned i = 0; i < cells.size(); ++i) {
      if (cells[i].event == 0 || cells[i].event == last_judged_ || cells[i].event == current_.event) continue;
      last_judged_ = cells[i].event;
      if (const Diagnosis diagnosis = diagnose(cells[i]); diagnosis.kind != nullptr) {
        report(diagnosis, cells[i], earlier_effect, {first.lane, first.column + i});
      }
    }
  }

 private:
  [[nodiscard]] bool is_own_warp(const TensorAccess& earlier) const {
    return history_[earlier.event].actor == warp_.state().clocks.actor();
  }
  [[nodiscard]] bool knows_end(const TensorAccess& earlier, const Clock& clock) const {
    const Verdict verdict = history_.judge(earlier.event, clock, warp_.state().clocks.actor());
    return (verdict.over | verdict.all_parts) != 0;
  }
  [[nodiscard]] bool knows_issue(const TensorAccess& earlier, const Clock& clock) const {
    const Event& event = history_[earlier.event];
    return (clock.lanes_at(event.actor, event.epoch) & (earlier.is_committed() ? lane_bit(earlier.lane) : kAllLanes)) !=
           0;
  }
  [[nodiscard]] Diagnosis missing_fence(bool has_fence_before, bool has_fence_after) const {
    if (!has_fence_before) return kNoFenceBefore;
    return has_fence_after || current_.kind == Kind::kDealloc ? Diagnosis{} : kNoFenceAfter;
  }

  [[nodiscard]] Diagnosis diagnose(const TensorAccess& earlier) const {
    const bool are_both_committed = earlier.is_committed() && current_.is_committed();
    const bool is_own_thread = is_own_warp(earlier) && earlier.lane == current_.lane;
    const bool is_pipelined = are_both_committed && current_.kind == Kind::kMma &&
                              (earlier.kind == Kind::kCopy || earlier.pipeline == current_.pipeline);
    if (is_pipelined && is_own_thread) return {};

    const bool has_started = knows_issue(earlier, known_.ordinary) || knows_issue(earlier, known_.tensor);
    if (knows_end(earlier, known_.ordinary) || knows_end(earlier, known_.tensor)) {
      return missing_fence(knows_end(earlier, known_.tensor), knows_end(earlier, fenced_));
    }
    if (is_pipelined && has_started) {
      return missing_fence(knows_issue(earlier, known_.tensor), knows_issue(earlier, fenced_));
    }
    if (are_both_committed && is_own_thread) return kUnlistedPipeline;
    if (earlier.is_committed()) return are_both_committed && !has_started ? kRace : kUnfinishedMma;
    if (!has_started && !is_own_warp(earlier)) return kRace;
    if (earlier.kind == Kind::kStore) return kUnfinishedStore;
    if (current_.kind == Kind::kDealloc) return kFreedUnderLoad;
    return is_own_warp(earlier) && current_.kind == Kind::kStore ? kOwnLoad : kUnfinishedLoad;
  }

  void report(const Diagnosis& diagnosis, const TensorAccess& earlier, Effect earlier_effect, TensorAddress cell) {
    Reporter& reporter = warp_.launch().reporter();
    const Event& before = history_[earlier.event];
    const Event& now = history_[current_.event];
    Finding* finding = reporter.open(diagnosis.kind, now.instruction, before.instruction);
    if (finding == nullptr) return;
    const auto verb_of = [](Effect effect) { return effect == Effect::kRead ? "reads" : "writes"; };
    finding->severity = diagnosis.severity;
    finding->cure = diagnosis.cure;
    finding->sites = {
        reporter.site(now.instruction, "issued by " + reporter.thread_name(now.actor, current_.lane)),
        reporter.site(before.instruction, "issued by " + reporter.thread_name(before.actor, earlier.lane))};
    finding->message = "`" + finding->sites[0].instruction + "` " +
                       (current_.kind == Kind::kDealloc ? "frees" : verb_of(effect_)) + " " +
                       Reporter::place(tensor_memory_buffer(), kTensorWindow + cell.bits()) + ", which `" +
                       finding->sites[1].instruction + "` at " + reporter.line_name(before.instruction) + " " +
                       verb_of(earlier_effect) + ": " + diagnosis.cause + ".";
  }

  Warp& warp_;
  const History& history_;
  TensorAccess current_;
  Effect effect_;
  Knowledge known_;
  Clock fenced_;
  EventId last_judged_ = 0;
};

}  // namespace

const Buffer& tensor_memory_buffer() {
  static const Buffer kBuffer = [] {
    Buffer buffer;
    buffer.address = kTensorWindow;
    buffer.name = "tensor memory";
    return buffer;
  }();
  return kBuffer;
}

TensorAccess start_tensor_access(Warp& warp, Kind kind, unsigned lane) {
  History& history = warp.launch().history();
  WarpState& state = warp.state();
  const EventId event = history.add(state.clocks, warp.current().index, {Effect::kRead, Agent::kMma});
  const TensorAccess access{event, static_cast<uint8_t>(lane), kind};
  if (access.is_committed()) {
    // Only a commit lets others know of the unit, so any later commit of this thread vouches for the access.
    history.add_witness(event, {state.clocks.actor() + kFirstTensorUnit, lane_bit(lane), state.clocks.epoch()});
  } else if (kind != Kind::kDealloc) {
    (kind == Kind::kLoad ? state.tensor_unit.loads : state.tensor_unit.stores).add(event, kAllLanes);
  }
  return access;
}

TensorShadow::Row& TensorShadow::reads_of(Band& band, Actor actor, bool is_committed) {
  for (Reader& reader : band.readers) {
    if (reader.actor == actor && reader.is_committed == is_committed) return reader.latest;
  }
  return band.readers.emplace_back(Reader{actor, is_committed, {}}).latest;
}

void TensorShadow::access(Warp& warp, const TensorAccess& access, const TensorRegion& region, Effect effect) {
  Judge judge(warp, access, effect);
  const auto cells_of = [&region](Row& row) { return std::span(row).subspan(region.column, region.columns); };
  for (unsigned lane = 0; lane < kTensorLanes; lane += kBandLanes) {
    if (static_cast<uint16_t>(region.lanes[lane / kWarpSize] >> lane % kWarpSize) == 0) continue;
    Band& band = bands_[lane / kBandLanes];
    judge.compare(cells_of(band.writes), Effect::kWrite, {lane, region.column});
    if (effect == Effect::kRead) {
      std::ranges::fill(cells_of(reads_of(band, warp.state().clocks.actor(), access.is_committed())), access);
      continue;
    }
    for (Reader& reader : band.readers) judge.compare(cells_of(reader.latest), Effect::kRead, {lane, region.column});
    if (access.kind == Kind::kDealloc) continue;  // The peer's dealloc is compared with the same accesses.
    for (Reader& reader : band.readers) std::ranges::fill(cells_of(reader.latest), TensorAccess{});
    std::ranges::fill(cells_of(band.writes), access);
  }
  if (effect == Effect::kRead) return;
  for (TensorRegion::Lanes& written : std::span(written_).subspan(region.column, region.columns)) {
    for (unsigned quarter = 0; quarter < kTensorQuarters; ++quarter) written[quarter] |= region.lanes[quarter];
  }
}

void TensorShadow::reset(unsigned column, unsigned columns) {
  std::fill_n(written_.begin() + column, columns, TensorRegion::Lanes{});
  for (Band& band : bands_) {
    std::fill_n(band.writes.begin() + column, columns, TensorAccess{});
    for (Reader& reader : band.readers) std::fill_n(reader.latest.begin() + column, columns, TensorAccess{});
  }
}

void TensorShadow::require_written(Warp& warp, unsigned lane, const TensorRegion& region) const {
  for (unsigned column = region.column; column < region.column + region.columns; ++column) {
    for (unsigned quarter = 0; quarter < kTensorQuarters; ++quarter) {
      const LaneMask missing = unwritten(column, quarter) & region.lanes[quarter];
      if (missing == 0) continue;
      const TensorAddress cell{quarter * kWarpSize + first_lane(missing), column};
      report_unwritten(warp, lane, tensor_memory_buffer(), kTensorWindow + cell.bits());
      return;
    }
  }
}

}  // namespace tw::sim
