/// \file
/// What all the warps of one running kernel share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "check/budget.hpp"
#include "check/history.hpp"
#include "check/reporter.hpp"
#include "check/tally.hpp"
#include "exec/device.hpp"
#include "exec/program.hpp"
#include "exec/warp.hpp"

namespace tw::sim {

class Scheduler;

/// Thrown to end a launch early. The message is LaunchResult::reason.
struct Stop : std::runtime_error {
  Stop(Outcome how, const std::string& reason, const Instruction* where = nullptr)
      : std::runtime_error(reason), outcome(how), instruction(where) {}
  Outcome outcome;
  const Instruction* instruction;
};

class Launch {
 public:
  /// `time` is the device's virtual clock, in nanoseconds.
  Launch(Device& device, const Kernel& kernel, LaunchConfig config, uint64_t& time);

  /// Runs the whole grid.
  LaunchResult run();

  [[nodiscard]] const DeviceOptions& options() const { return device_.options(); }
  [[nodiscard]] GlobalMemory& memory() const { return device_.memory(); }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Program& program() const { return *kernel_.program; }
  [[nodiscard]] const LaunchConfig& config() const { return config_; }
  [[nodiscard]] std::vector<std::byte>& parameters() { return config_.parameters; }

  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] History& history() { return history_; }
  [[nodiscard]] Reporter& reporter() { return reporter_; }
  /// Valid while the grid runs.
  [[nodiscard]] Scheduler& scheduler() { return *scheduler_; }
  [[nodiscard]] Tally& tally() { return tally_; }
  /// Those in global memory.
  [[nodiscard]] SyncWords& sync_words() { return sync_words_; }
  void print(const std::string& text);

  /// \name The grid
  /// @{
  [[nodiscard]] Dim3 position_of(uint32_t cta_number) const;
  /// The narrowest scope that includes both.
  [[nodiscard]] Scope scope_between(Actor a, Actor b) const;
  /// The shared variables of the CTA of rank 0, without their memory.
  [[nodiscard]] const std::vector<Buffer>& shared_buffers() const { return shared_buffers_; }
  /// Where each of Program::shared_variables starts in a CTA's window.
  [[nodiscard]] uint32_t shared_offset(size_t variable) const { return shared_offsets_[variable]; }
  /// @}

  /// \name Time and progress
  /// @{
  /// Every reading is later than the last.
  uint64_t read_clock() { return ++time_; }
  void advance_clock(uint64_t nanoseconds) { time_ += nanoseconds; }
  /// Something has happened that a deadlocked kernel would not do.
  void note_progress() { ++progress_; }
  /// A strong write has changed a value that other threads may be polling.
  void note_change() { ++changes_; }
  [[nodiscard]] uint64_t progress() const { return progress_ + changes_; }
  [[nodiscard]] uint64_t changes() const { return changes_; }
  /// @}

 private:
  void place_shared_variables();

  Device& device_;
  const Kernel& kernel_;
  LaunchConfig config_;
  uint64_t& time_;
  uint64_t progress_ = 0, changes_ = 0;
  Budget budget_;
  History history_{budget_};
  Reporter reporter_{*this};
  Tally tally_;
  Scheduler* scheduler_ = nullptr;
  SyncWords sync_words_;
  std::vector<Buffer> shared_buffers_;
  std::vector<uint32_t> shared_offsets_;
  std::string output_;
};

}  // namespace tw::sim
