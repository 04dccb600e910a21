/// \file
/// A warp: its registers, and where each of its lanes is. This is all that most handlers need.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "exec/instruction.hpp"
#include "exec/lanes.hpp"

namespace tw::sim {

class Launch;
struct Cta;
struct WarpState;
enum class Outcome : uint8_t;

/// Why some lanes cannot run.
enum class Wait : uint8_t {
  kNone,
  kConvergence,     ///< For other lanes to reach the same `.sync` or `.aligned` instruction.
  kWarpBarrier,     ///< `bar.warp.sync`; the key is the member mask.
  kBarrier,         ///< `bar.sync`; the key is the barrier's number.
  kClusterBarrier,  ///< `barrier.cluster.wait`
  kMbarrier,        ///< The key is the barrier's shared address, with the parity in bit 32.
  kPoll,            ///< Reading a flag over and over; the key is its generic address.
  kWarpgroup,       ///< For the other three warps to reach the same `wgmma`.
  kRegisters,       ///< `setmaxnreg.inc`; the key is the number of registers asked for.
  kTensorMemory,    ///< `tcgen05.alloc`; the key is the number of columns asked for.
  kPeer,            ///< For the other CTA of the pair to allocate or free tensor memory too.
};

/// Lanes that are at the same instruction for the same reason.
struct Path {
  const Instruction* next = nullptr;
  LaneMask lanes = 0;
  Wait wait = Wait::kNone;
  uint64_t key = 0;
  const Instruction* waits_at = nullptr;
};

class Warp {
 public:
  Warp(Launch& launch, Cta& cta, unsigned index);
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;
  ~Warp();

  /// \name Registers
  /// @{
  /// The lanes that execute the current instruction. Never empty.
  [[nodiscard]] LaneMask active() const { return active_; }
  /// The lanes that have not exited.
  [[nodiscard]] LaneMask alive() const { return alive_; }

  /// An operand's 32 values.
  template <class T>
  [[nodiscard]] const Stored<T>* read(const Operand& operand) const {
    return reinterpret_cast<const Stored<T>*>(banks_[static_cast<size_t>(operand.bank)] + operand.offset);
  }
  /// A register's 32 values, for handlers that take care to leave inactive lanes alone.
  template <class T>
  [[nodiscard]] Stored<T>* modify(const Operand& operand) {
    return reinterpret_cast<Stored<T>*>(registers_.data()->bytes.data() + operand.offset);
  }
  /// Sets each active lane of a register to `value(lane)`. All 32 values are computed before any is stored.
  template <class T, class Function>
  void write(const Operand& operand, Function value) {
    alignas(32) PerLane<Stored<T>> results;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) results[lane] = stored(static_cast<T>(value(lane)));
    if (active_ == kAllLanes) {
      std::memcpy(modify<T>(operand), results.data(), sizeof(results));
    } else {
      write_active(operand, results.data(), sizeof(Stored<T>));
    }
  }
  /// The lanes, active or not, in which a predicate holds.
  [[nodiscard]] LaneMask predicate(const Operand& operand) const;
  /// One lane's value of an operand of either width, plus its displacement.
  [[nodiscard]] uint64_t value(const Operand& operand, unsigned lane) const {
    const auto displacement = static_cast<uint64_t>(operand.displacement);
    if (operand.width == 8) return read<uint64_t>(operand)[lane] + displacement;
    return static_cast<uint32_t>(read<uint32_t>(operand)[lane] + displacement);
  }
  /// Sets one lane, active or not, of a register of either width.
  void set(const Operand& operand, unsigned lane, uint64_t value) {
    if (operand.width == 8) {
      modify<uint64_t>(operand)[lane] = value;
    } else {
      modify<uint32_t>(operand)[lane] = static_cast<uint32_t>(value);
    }
  }
  /// @}

  /// \name Services for handlers and builtins
  /// @{
  [[nodiscard]] const Instruction& current() const { return *current_; }
  void count(Counter counter, uint64_t amount);
  /// Reads through a generic address with the usual checks, as the current instruction.
  void read_generic(unsigned lane, uint64_t address, void* to, unsigned bytes);
  /// Appends to what the kernel printed.
  void print(const std::string& text);
  /// Reports a fault at the current instruction, for one lane. The launch goes on.
  void report(const char* kind, unsigned lane, const std::string& message, const char* cure,
              Severity severity = Severity::kError);
  /// Reports a lane that takes part in the current instruction, although its member mask leaves it out.
  void report_stranger(unsigned lane, LaneMask members);
  /// Ends the launch. `reason` is for the outcomes that mean "cannot tell"; the others follow a report.
  [[noreturn]] void stop(Outcome outcome, const std::string& reason = {});
  /// @}

  /// \name Flow of control
  /// @{
  /// Sends some of the running lanes to `target`.
  void branch(LaneMask lanes, const Instruction* target) {
    if (lanes == running_) {
      next_ = target;
    } else {
      set_aside({.next = target, .lanes = lanes});
    }
  }
  /// Makes lanes wait, and go on to the next instruction when woken.
  void block(LaneMask lanes, Wait wait, uint64_t key = 0) { set_aside({current_ + 1, lanes, wait, key, current_}); }
  /// Makes lanes wait, and execute the current instruction again when woken.
  void retry(LaneMask lanes, Wait wait, uint64_t key = 0);
  /// Wakes the paths that `chosen` accepts.
  template <class Test>
  void wake_if(Test chosen) {
    for (Path& path : paths_) {
      if (path.wait == Wait::kNone || !chosen(path)) continue;
      path.wait = Wait::kNone;
      rank_limit_ = 0;
    }
  }
  void wake(Wait wait) {
    wake_if([wait](const Path& path) { return path.wait == wait; });
  }
  /// Ends the active lanes.
  void exit_active();
  /// Lets other warps run after this instruction.
  void yield() { budget_ = 0; }
  /// The lanes that are not running now.
  [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
  /// @}

  /// \name For the scheduler
  /// @{
  /// Executes up to `budget` instructions, and returns how many it did. Lanes that are ahead of siblings at an mbarrier
  /// wait for them, as they would at a point of reconvergence, unless `overtake` is set.
  uint32_t run(uint32_t budget, bool overtake);
  /// Changes whenever a register does, but for collisions.
  [[nodiscard]] size_t register_hash() const;
  /// @}

  [[nodiscard]] Launch& launch() const { return launch_; }
  [[nodiscard]] Cta& cta() const { return cta_; }
  /// The warp's number within its CTA.
  [[nodiscard]] unsigned index() const { return index_; }
  /// Everything else that it owns: local memory, clocks, asynchronous work.
  [[nodiscard]] WarpState& state() const { return *state_; }
  /// Makes the interpreter show every instruction to the check of unwritten values.
  void inspect_all();

 private:
  static constexpr uint16_t kSlowFlags =
      Instruction::kGuarded | Instruction::kMembers | Instruction::kAligned | Instruction::kWatched;

  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  void write_active(const Operand& operand, const void* values, size_t width);
  void set_aside(const Path& path);
  bool resume(bool overtake);
  bool prepare(const Instruction& in);
  bool converge(const Instruction& in);

  std::array<const std::byte*, 2> banks_{};
  std::vector<Line> registers_;
  LaneMask active_ = 0;
  LaneMask running_ = 0;  // The path being executed; its guard picks the active lanes from it.
  LaneMask alive_ = 0;
  const Instruction* current_ = nullptr;
  const Instruction* next_ = nullptr;
  uint32_t rank_limit_ = 0;  // At this rank another path is due.
  uint32_t budget_ = 0;
  uint16_t slow_flags_ = kSlowFlags;  // Instructions with any of these go through prepare().
  std::vector<Path> paths_;
  Launch& launch_;
  Cta& cta_;
  unsigned index_;
  std::unique_ptr<WarpState> state_;
};

}  // namespace tw::sim
