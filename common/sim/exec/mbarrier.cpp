#include "exec/mbarrier.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "check/anatomy/anatomy.hpp"
#include "check/source_lines.hpp"
#include "exec/address.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// Stands in the barrier's eight bytes, so that an overwrite shows.
constexpr uint64_t kSignature = 0x7265'6972'7261'626d;
constexpr size_t kMaxPerCta = size_t{kActorsPerCta - kFirstMbarrierActor} * kWarpSize;
constexpr const char* kInitCure =
    "Initialise the barrier in one thread, then pass __syncthreads(), or a cluster barrier if other blocks use it.";
constexpr const char* kInitFenceCure =
    "Execute fence.mbarrier_init.release.cluster after the init. CUTLASS leaves it out for one of its barriers.";

[[noreturn]] void misuse(Warp& warp, unsigned lane, const std::string& message, const char* cure) {
  warp.report("mbarrier-misuse", lane, message, cure);
  warp.stop(Outcome::kIllegalInstruction);
}

/// The shared variable that holds the barrier, and its CTA.
std::pair<const Buffer*, Cta*> locate(Warp& warp, unsigned lane, uint64_t address) {
  if (space_of(address) != Space::kShared) {
    misuse(warp, lane, "The mbarrier's address " + hex(address) + " is not in shared memory.",
           "Declare it __shared__.");
  }
  require_alignment(warp, lane, address, sizeof(kSignature));
  const Buffer* buffer = find_buffer(warp, lane, address, sizeof(kSignature));
  if (buffer == nullptr) warp.stop(Outcome::kIllegalAddress);
  return {buffer, warp.cta().cluster.ctas[rank_of(address)].get()};
}

/// Whether two instructions come from one call in the source, as the copies in an unrolled loop do.
bool is_same_call(const Program& program, uint32_t a, uint32_t b) {
  const auto chain_of = [&](uint32_t at) { return inline_chain(*program.module, *program.origins[at].statement); };
  return a == b || (program.code[a].line == program.code[b].line && chain_of(a) == chain_of(b));
}

/// Whether `lanes` have waited for this phase of the cluster barrier.
bool has_passed_cluster_barrier(const Warp& warp, LaneMask lanes, uint64_t phase) {
  const WarpState& state = warp.state();
  const bool owes_last_wait = (state.cluster_owed & ~state.cluster_arrived & lanes) != 0;
  return warp.cta().cluster.barrier.phases > phase + (owes_last_wait ? 1 : 0);
}

}  // namespace

Mbarrier::Mbarrier(Cta& cta, uint64_t address, uint32_t number)
    : cta_(&cta),
      address_(address),
      actor_(cta.number * kActorsPerCta + kFirstMbarrierActor + number / kWarpSize),
      slot_(number % kWarpSize) {}

void Mbarrier::initialise(Warp& warp, unsigned lane, uint64_t address, uint32_t count) {
  Cta& cta = *locate(warp, lane, address).second;
  if (count < 1 || count > kMaxCount) {
    misuse(warp, lane, "An mbarrier cannot expect " + counted(count, "arrival") + ".",
           "Use a count from 1 to 2^20 - 1.");
  }
  const auto number = static_cast<uint32_t>(cta.mbarriers.size());
  Mbarrier& barrier = cta.mbarriers.try_emplace(address, cta, address, number).first->second;
  if (cta.mbarriers.size() > kMaxPerCta) {
    warp.stop(Outcome::kUnsupported,
              "The simulator keeps at most " + std::to_string(kMaxPerCta) + " mbarriers a block.");
  }
  MemoryAccess access(warp, AccessKind{Effect::kWrite});
  std::memcpy(access.at(lane, address, sizeof(kSignature), &kSignature), &kSignature, sizeof(kSignature));
  barrier.init_ = access.event();
  barrier.init_lane_ = lane;
  barrier.init_cluster_phase_ = cta.cluster.barrier.phases + (has_lane(warp.state().cluster_arrived, lane) ? 1 : 0);
  barrier.earlier_phases_ += std::exchange(barrier.phase_, 0);
  barrier.expected_ = barrier.pending_ = count;
  barrier.bytes_expected_ = barrier.bytes_delivered_ = 0;
  barrier.gathered_ = barrier.completed_ = {};
  barrier.passes_ = {};
  barrier.repeated_wait_ = 0;
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.initialised(warp, barrier, count);
}

Mbarrier& Mbarrier::find(Warp& warp, LaneMask lanes, uint64_t address) {
  const auto [buffer, cta] = locate(warp, first_lane(lanes), address);
  const auto found = cta->mbarriers.find(address);
  if (found == cta->mbarriers.end() || found->second.init_ == 0) {
    warp.report("mbarrier-init", first_lane(lanes),
                "The mbarrier at " + Reporter::place(*buffer, address) + " is used before mbarrier.init has set it up.",
                kInitCure);
    warp.stop(Outcome::kIllegalInstruction);
  }
  Mbarrier& barrier = found->second;
  if (std::memcmp(buffer->at(address), &kSignature, sizeof(kSignature)) != 0) {
    misuse(warp, first_lane(lanes), "A store or a copy has overwritten " + barrier.name() + ".",
           "Keep the barriers apart from the buffers in shared memory.");
  }
  const History& history = warp.launch().history();
  const WarpClocks& clocks = warp.state().clocks;
  const LaneMask unaware = history.unaware(barrier.init_, lane_bit(barrier.init_lane_), clocks, lanes);
  if (unaware == 0) return barrier;

  Reporter& reporter = warp.launch().reporter();
  const Event& init = history[barrier.init_];
  const bool lacks_only_fence = has_passed_cluster_barrier(warp, unaware, barrier.init_cluster_phase_);
  const char* kind = lacks_only_fence ? "missing-init-fence" : "mbarrier-init";
  if (Finding* finding = reporter.open(kind, warp.current().index, init.instruction)) {
    finding->sites = {
        reporter.site(warp.current().index, "use by " + reporter.thread_name(clocks.actor(), first_lane(unaware))),
        reporter.site(init, barrier.init_lane_)};
    finding->severity = lacks_only_fence ? Severity::kWarning : Severity::kError;
    finding->message =
        (lacks_only_fence ? "Only a relaxed cluster barrier orders this use of " : "Nothing orders this use of ") +
        barrier.name() + " after its mbarrier.init at " + reporter.line_name(init.instruction) + ".";
    finding->cure = lacks_only_fence ? kInitFenceCure : kInitCure;
  }
  return barrier;
}

Witness Mbarrier::current_phase() const { return {actor_, lane_bit(slot_), earlier_phases_ + phase_ + 1}; }

void Mbarrier::note_signal(Warp& warp, unsigned lane) {
  if (&warp.cta() == cta_) return;
  History& history = warp.launch().history();
  const EventId signal = history.add(warp.state().clocks, warp.current().index, {Effect::kUpdate});
  history.add_witness(signal, current_phase());
  cta_->visit(warp, signal, lane, address_);
}

void Mbarrier::arrive(Warp& warp, unsigned lane, uint32_t count) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.arrived(warp, lane, *this);
  if (std::cmp_greater(count, pending_)) {
    warp.report("mbarrier-overrun", lane, "There are too many arrivals at " + name() + ": " + progress() + ".",
                "Make the count of mbarrier.init equal the arrivals of one phase; an arrive.expect_tx is one of them.");
  }
  pending_ = std::max<int64_t>(pending_ - count, 0);
  complete_if_done(warp);
}

void Mbarrier::check_byte_range(Warp& warp, unsigned lane) const {
  if (std::abs(bytes_expected_ - bytes_delivered_) <= kMaxCount) return;
  misuse(warp, lane, "The byte count of " + name() + " passes 2^20 - 1: " + progress() + ".",
         "Expect only the bytes of one phase.");
}

void Mbarrier::expect_bytes(Warp& warp, unsigned lane, uint32_t bytes) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.expected(*this, bytes);
  bytes_expected_ += bytes;
  check_byte_range(warp, lane);
  complete_if_done(warp);
}

void Mbarrier::deliver_bytes(Warp& warp, unsigned lane, uint32_t bytes) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.delivered(warp, lane, *this);
  bytes_delivered_ += bytes;
  check_byte_range(warp, lane);
  complete_if_done(warp);
}

void Mbarrier::complete_if_done(Warp& warp) {
  Launch& launch = warp.launch();
  launch.note_progress();
  if (pending_ != 0 || has_byte_mismatch()) return;
  if (repeated_wait_ != 0 &&
      !has_lane(launch.history().judge(repeated_wait_, gathered_.ordinary).over, repeated_lane_)) {
    const Event& wait = launch.history()[repeated_wait_];
    report_stale(wait.instruction, wait.actor, repeated_lane_,
                 "This wait on " + name() + " passes again on a stale phase, while phase " + std::to_string(phase_) +
                     " is still to complete.");
  }
  repeated_wait_ = 0;
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.completed(*this);
  ++phase_;
  pending_ = expected_;
  bytes_expected_ = bytes_delivered_ = 0;
  gathered_.ordinary.join(Clock(actor_, lane_bit(slot_), earlier_phases_ + phase_));
  completed_ = gathered_;
  for (const auto& waiter : cta_->warps) {
    waiter->wake_if([this](const Path& path) {
      return path.wait == Wait::kMbarrier && static_cast<uint32_t>(path.key) == static_cast<uint32_t>(address_);
    });
  }
}

bool Mbarrier::has_passed(Warp& warp, LaneMask lanes, unsigned parity, bool is_own_parity) {
  if (Anatomy* anatomy = Anatomy::current()) anatomy->barriers.waited(warp, lanes, *this);
  const bool passes = phase_ % 2 != parity;
  if (!is_own_parity) return passes;
  const WarpClocks& clocks = warp.state().clocks;
  Epoch latest = earlier_phases_;
  for (const auto& group : clocks.known().groups()) {
    latest = std::max(latest, group.knowledge.ordinary.entry(actor_, slot_));
  }
  const uint32_t known = latest - earlier_phases_;  // Phases that the warp knows to have completed.

  // Parity tells only neighbouring phases apart, so the barrier may be one ahead of what the warp knows, and no more.
  if (phase_ > known + 1 || (phase_ > known && !passes)) {
    report_stale(warp.current().index, clocks.actor(), first_lane(lanes),
                 "This wait on " + name() + " with parity " + std::to_string(parity) +
                     " can see a stale phase: the thread knows of " + counted(known, "completed phase") +
                     ", but the barrier, which takes " + counted(expected_, "arrival") + " a phase, has completed " +
                     std::to_string(phase_) + ".");
  }
  if (!passes) return false;
  Pass& pass = passes_[warp.index()];
  const uint32_t instruction = warp.current().index;
  if (pass.phase == phase_ && pass.epoch != clocks.epoch() && (pass.lanes & lanes) != 0 &&
      is_same_call(warp.launch().program(), pass.instruction, instruction)) {
    repeated_wait_ = warp.launch().history().add(clocks, instruction, {});
    repeated_lane_ = first_lane(pass.lanes & lanes);
  }
  pass = {instruction, phase_, clocks.epoch(), lanes};
  return true;
}

void Mbarrier::acquire(Warp& warp, LaneMask lanes, bool is_relaxed) const {
  WarpClocks& clocks = warp.state().clocks;
  if (is_relaxed) {
    clocks.acquire_relaxed(lanes, Scope::kCta, completed_);
    clocks.acquire(lanes, {Clock(actor_, lane_bit(slot_), earlier_phases_ + phase_), {}, {}});
  } else {
    clocks.acquire(lanes, completed_);
  }
}

void Mbarrier::report_stale(uint32_t instruction, Actor actor, unsigned lane, const std::string& message) const {
  Reporter& reporter = cta_->launch.reporter();
  Finding* finding = reporter.open("stale-phase", instruction);
  if (finding == nullptr) return;
  finding->sites = {reporter.site(instruction, "wait by " + reporter.thread_name(actor, lane))};
  finding->message = message;
  finding->cure =
      "Flip the parity each time this barrier completes, count every arrival in mbarrier.init, and let no phase "
      "complete before all waiters have seen the last one.";
}

std::string Mbarrier::name() const {
  return "the mbarrier at " + Reporter::place(*cta_->nearest_shared(address_), address_);
}

std::string Mbarrier::progress() const {
  std::string text = "phase " + std::to_string(phase_) + " has " + std::to_string(expected_ - pending_) + " of " +
                     counted(expected_, "arrival");
  if (bytes_expected_ == 0 && bytes_delivered_ == 0) return text;
  return text + ", with " + counted(bytes_expected_, "byte") + " expected and " + std::to_string(bytes_delivered_) +
         " delivered";
}

}  // namespace tw::sim
