#include "exec/warp.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

#include "exec/cta.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/vectorised.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

template <class T>
TW_SIM_INLINE void blend(T* __restrict to, const T* __restrict from, LaneMask lanes) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const T chosen = -static_cast<T>((lanes & kLaneBits[lane]) != 0);
    to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
  }
}

TW_SIM_VECTORISED void blend_lanes(void* to, const void* from, size_t width, LaneMask lanes) {
  if (width == 8) {
    blend(static_cast<uint64_t*>(to), static_cast<const uint64_t*>(from), lanes);
  } else {
    blend(static_cast<uint32_t*>(to), static_cast<const uint32_t*>(from), lanes);
  }
}

TW_SIM_VECTORISED LaneMask lanes_with_bits(const uint32_t* values, uint32_t bits) {
  return lanes_where([=](unsigned lane) { return (values[lane] & bits) != 0; });
}

TW_SIM_VECTORISED LaneMask lanes_in_own_mask(const uint32_t* masks) {
  return lanes_where([=](unsigned lane) { return (masks[lane] & kLaneBits[lane]) != 0; });
}

}  // namespace

Warp::Warp(Launch& launch, Cta& cta, unsigned index)
    : registers_(launch.program().register_bytes / sizeof(Line) + 1),
      launch_(launch),
      cta_(cta),
      index_(index),
      state_(std::make_unique<WarpState>(cta.number * kActorsPerCta + index)) {
  const Program& program = launch.program();
  banks_ = {registers_.data()->bytes.data(), reinterpret_cast<const std::byte*>(program.constants.data())};
  const uint64_t threads = launch.config().block.count() - index * kWarpSize;
  alive_ = threads >= kWarpSize ? kAllLanes : lane_bit(threads) - 1;
  for (const Preset& preset : program.presets) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      set(preset.target, lane, preset.value(*this, lane, preset.argument));
  }
  state_->local_memory.assign(size_t{program.stack_bytes} * kWarpSize, std::byte{Buffer::kPoison});
  state_->stack_top.fill(program.routines.back().frame_bytes);
  paths_.push_back({.next = &program.code[program.routines.back().entry], .lanes = alive_});
}

Warp::~Warp() = default;

void Warp::write_active(const Operand& operand, const void* values, size_t width) {
  blend_lanes(modify<uint32_t>(operand), values, width, active_);
}

LaneMask Warp::predicate(const Operand& operand) const {
  const LaneMask lanes = lanes_with_bits(read<uint32_t>(operand), 1);
  return operand.negated ? ~lanes : lanes;
}

void Warp::count(Counter counter, uint64_t amount) { launch_.tally().add(current_->line, counter, amount); }

void Warp::read_generic(unsigned lane, uint64_t address, void* to, unsigned bytes) {
  const std::byte* from = MemoryAccess(*this, AccessKind{}).range(lane, address, bytes);
  from != nullptr ? std::memcpy(to, from, bytes) : std::memset(to, 0, bytes);
}

void Warp::print(const std::string& text) { launch_.print(text); }

void Warp::report(const char* kind, unsigned lane, const std::string& message, const char* cure, Severity severity) {
  Reporter& reporter = launch_.reporter();
  Finding* finding = reporter.open(kind, current_->index);
  if (finding == nullptr) return;
  finding->severity = severity;
  finding->message = message;
  finding->cure = cure;
  finding->sites = {
      reporter.site(current_->index, "executed by " + reporter.thread_name(state_->clocks.actor(), lane))};
}

void Warp::stop(Outcome outcome, const std::string& reason) { throw Stop(outcome, reason, current_); }

void Warp::inspect_all() { slow_flags_ = kSlowFlags | Instruction::kAny; }

void Warp::report_stranger(unsigned lane, LaneMask members) {
  report(
      "member-mask", lane,
      "Lane " + std::to_string(lane) + " executes this with the member mask " + hex(members) + ", which leaves it out.",
      "Name every lane that takes part in the mask, and keep the others away.");
}

size_t Warp::register_hash() const {
  const auto hash = [](const void* data, size_t bytes) {
    return std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
  };
  size_t result = hash(registers_.data(), registers_.size() * sizeof(Line)) +
                  hash(state_->local_memory.data(), state_->local_memory.size());
  for (const Path& path : paths_) result += (path.next->index + 1) * (path.lanes * size_t{0x9e3779b97f4a7c15});
  return result;
}

void Warp::retry(LaneMask lanes, Wait wait, uint64_t key) {
  // It is counted when it goes through, so that the counts do not depend on the schedule.
  Tally::Executions& executions = launch_.tally().executions()[current_->index];
  executions.warps -= lanes == active_ ? 1 : 0;
  executions.lanes -= lane_count(lanes);
  set_aside({current_, lanes, wait, key, current_});
}

void Warp::set_aside(const Path& path) {
  if (path.lanes == 0) return;
  running_ &= ~path.lanes;
  rank_limit_ = 0;
  for (Path& other : paths_) {
    if (other.next != path.next || other.wait != path.wait) continue;
    if (other.key != path.key && other.wait != Wait::kConvergence) continue;
    other.lanes |= path.lanes;
    if (other.wait == Wait::kConvergence) other.wait = Wait::kNone;  // Together they may be enough.
    return;
  }
  paths_.push_back(path);
}

void Warp::exit_active() {
  const LaneMask lanes = active_;
  running_ &= ~lanes;
  alive_ &= ~lanes;
  rank_limit_ = 0;
  wake(Wait::kConvergence);
  cta_.threads_exited(*this, lanes);
}

bool Warp::resume(bool overtake) {
  const Instruction* first = nullptr;
  for (const Path& path : paths_) {
    if (path.wait == Wait::kNone && (first == nullptr || path.next->rank < first->rank)) first = path.next;
  }
  if (first == nullptr) return false;
  const auto joins = [first](const Path& path) { return path.wait == Wait::kNone && path.next == first; };
  LaneMask lanes = 0;
  rank_limit_ = UINT32_MAX;
  for (const Path& path : paths_) {
    if (joins(path)) {
      lanes |= path.lanes;
    } else if (path.wait == Wait::kNone || (path.wait == Wait::kMbarrier && !overtake)) {
      rank_limit_ = std::min(rank_limit_, path.next->rank + (path.wait == Wait::kNone ? 0 : 1));
    }
  }
  if (first->rank >= rank_limit_) return false;
  std::erase_if(paths_, joins);
  running_ = lanes;
  next_ = first;
  return true;
}

/// Sets aside the active lanes that must wait for others, and says whether any are left.
bool Warp::converge(const Instruction& in) {
  const LaneMask absent = alive_ & ~active_;
  LaneMask waiting = absent != 0 ? active_ : 0;
  if (in.has(Instruction::kMembers)) {
    const uint32_t* masks = read<uint32_t>(in.operands.back());
    if (absent != 0) waiting &= lanes_with_bits(masks, absent);
    if (const LaneMask strangers = active_ & ~lanes_in_own_mask(masks); strangers != 0) {
      report_stranger(first_lane(strangers), masks[first_lane(strangers)]);
    }
  } else if (in.has(Instruction::kWholeWarp) && absent == 0 && alive_ != kAllLanes) {
    report("incomplete-warp", first_lane(active_),
           "This instruction needs all 32 lanes, but the warp has only " + hex(alive_) + " left.",
           "Keep every lane alive until the warp's last matrix instruction: mask the stores, and do not return early.");
    stop(Outcome::kIllegalInstruction);
  }
  // The key tells a deadlock's report whether the missing lanes went round this instruction, or are held up before it.
  const auto is_past = [&in](const Path& path) { return path.wait == Wait::kNone && path.next->rank > in.rank; };
  const bool is_bypassed = waiting != 0 && (running_ != active_ || std::ranges::any_of(paths_, is_past));
  set_aside({&in, waiting, Wait::kConvergence, is_bypassed ? 1U : 0U, &in});
  active_ &= ~waiting;
  return active_ != 0;
}

/// Picks the active lanes and runs the checks on registers. False if no lane is left to execute the instruction.
inline bool Warp::prepare(const Instruction& in) {
  const LaneMask reached = running_;
  if (in.has(Instruction::kGuarded)) active_ &= predicate(in.guard);
  if (active_ != 0 && in.has(Instruction::kMembers | Instruction::kAligned)) converge(in);
  if ((slow_flags_ & Instruction::kAny) != 0) state_->unwritten.inspect(*this, in, reached);
  if (active_ == 0) return false;
  if (in.has(Instruction::kWatched)) state_->register_watch.inspect(*this, in);
  return true;
}

uint32_t Warp::run(uint32_t budget, bool overtake) {
  Tally::Executions* const executions = launch_.tally().executions();
  uint32_t executed = 0;
  budget_ = budget;
  while (executed < budget_ && resume(overtake)) {
    while (executed < budget_ && running_ != 0 && next_->rank < rank_limit_) {
      const Instruction& in = *next_++;
      current_ = &in;
      active_ = running_;
      ++executed;
      if (in.has(slow_flags_) && !prepare(in)) continue;
      ++executions[in.index].warps;
      executions[in.index].lanes += active_ == kAllLanes ? kWarpSize : lane_count(active_);
      in.run(*this, in);
    }
    set_aside({.next = next_, .lanes = running_});
  }
  return executed;
}

}  // namespace tw::sim
