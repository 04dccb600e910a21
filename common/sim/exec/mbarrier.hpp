/// \file
/// A barrier in shared memory that counts arrivals and bytes.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "check/history.hpp"

namespace tw::sim {

struct Cta;
class Warp;

/// Each mbarrier is also one entry of the vector clocks, whose epoch is the number of phases that it has completed. So
/// "this copy has landed" and "this thread knows which phase is current" are both questions of happens-before.
class Mbarrier {
 public:
  static constexpr int64_t kMaxCount = (1 << 20) - 1;

  Mbarrier(Cta& cta, uint64_t address, uint32_t number);

  static void initialise(Warp& warp, unsigned lane, uint64_t address, uint32_t count);
  /// The barrier at a generic address, after checking that `lanes` may use it.
  static Mbarrier& find(Warp& warp, LaneMask lanes, uint64_t address);
  void invalidate() { init_ = 0; }

  /// Adds to what the current phase passes on to those who wait for it.
  void carry(const Knowledge& past) { gathered_.join(past); }
  void arrive(Warp& warp, unsigned lane, uint32_t count);
  /// Expects `count` fewer arrivals in every later phase.
  void drop(uint32_t count) { expected_ -= count; }
  void expect_bytes(Warp& warp, unsigned lane, uint32_t bytes);
  void deliver_bytes(Warp& warp, unsigned lane, uint32_t bytes);
  /// Proof, for whoever sees the current phase complete, that an operation which signalled it is over.
  [[nodiscard]] Witness current_phase() const;
  /// Checks that the owner is there to be signalled by `lane`, if it is another CTA.
  void note_signal(Warp& warp, unsigned lane);

  /// Whether the phase of this parity has completed, as `try_wait.parity` sees it. If the program worked the parity out
  /// itself, rather than taking it from an arrive, reports a wait whose answer depends on timing.
  bool has_passed(Warp& warp, LaneMask lanes, unsigned parity, bool is_own_parity);
  /// `lanes` have seen the last phase complete.
  void acquire(Warp& warp, LaneMask lanes, bool is_relaxed) const;

  [[nodiscard]] Cta& cta() const { return *cta_; }
  [[nodiscard]] uint64_t address() const { return address_; }
  [[nodiscard]] uint32_t phase() const { return phase_; }
  [[nodiscard]] int64_t pending() const { return pending_; }
  [[nodiscard]] bool has_some_arrivals() const { return pending_ != expected_; }
  [[nodiscard]] bool has_byte_mismatch() const { return bytes_expected_ != bytes_delivered_; }
  /// Such as "the mbarrier at byte 16 of shared `bars`".
  [[nodiscard]] std::string name() const;
  /// What the current phase has and lacks.
  [[nodiscard]] std::string progress() const;

 private:
  /// A warp's latest successful wait.
  struct Pass {
    uint32_t instruction = 0, phase = 0;
    Epoch epoch = 0;
    LaneMask lanes = 0;
  };

  void complete_if_done(Warp& warp);
  void check_byte_range(Warp& warp, unsigned lane) const;
  void report_stale(uint32_t instruction, Actor actor, unsigned lane, const std::string& message) const;

  Cta* cta_;
  uint64_t address_;
  Actor actor_;
  unsigned slot_;
  EventId init_ = 0;  // 0 when the barrier is not valid.
  unsigned init_lane_ = 0;
  uint64_t init_cluster_phase_ = 0;  // The phase of the cluster barrier at which that thread arrives next.
  uint32_t phase_ = 0;
  Epoch earlier_phases_ = 0;  // Of earlier barriers at this address.
  int64_t expected_ = 0, pending_ = 0;
  int64_t bytes_expected_ = 0, bytes_delivered_ = 0;
  Knowledge gathered_, completed_;
  std::array<Pass, 32> passes_{};
  EventId repeated_wait_ = 0;  // Passed a second time on the same phase.
  unsigned repeated_lane_ = 0;
};

}  // namespace tw::sim
