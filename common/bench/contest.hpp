/// @file
/// The outcome of timing our kernels against a peer.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "bench/timing.hpp"
#include "tw/arch/status.hpp"

namespace tw::bench {

inline constexpr int kRounds = 21;  ///< The turns that each contestant gets, unless a row says otherwise.

/// Thrown if an optional peer is not installed. The message completes the sentence "This row needs ...".
struct MissingPeer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws std::runtime_error with the message of a failure.
inline void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

/// How far a result is from fp64.
struct Errors {
  double rms = 0;  ///< The root of the mean square, over its elements.
  double max = 0;  ///< In its worst element.
};

/// Our errors and the peer's, on the same inputs.
struct ErrorComparison {
  std::string kernel;    ///< Which of ours.
  std::string work;      ///< The kind of problem.
  std::string form;      ///< Its type and head size.
  double deviation = 0;  ///< Of the scaled scores.
  Errors ours;           ///< Our kernel's.
  Errors peer;           ///< The least that any of the peer's kernels makes.
};

/// One kernel of ours against its peer.
struct Outcome {
  std::string fault;  ///< Why nothing was timed; empty if the result was right.
  Timing ours;        ///< Our kernel.
  Timing peer;        ///< The peer at its best, in the same rounds.
  double flops = 0;   ///< The arithmetic of one call.
  double bytes = 0;   ///< What one call reads and writes, if it is judged by that and not by its arithmetic.
  std::vector<ErrorComparison> errors = {};  ///< Only of a row that compares errors, and times nothing.
  double ours_error = 0;                     ///< The norm of our difference from fp64 over that of the result; or 0.
  double cublaslt_error = 0;                 ///< The same for cuBLASLt, on the same inputs.

  /// Whether there are times.
  [[nodiscard]] bool timed() const { return fault.empty() && errors.empty(); }
  /// The peer's time over ours: above 1, we are faster.
  [[nodiscard]] double ratio() const { return peer.median / ours.median; }
  /// The rate of `timing` in TFLOP/s.
  [[nodiscard]] double tflops(const Timing& timing) const { return flops / timing.median * 1e-6; }
  /// The rate of `timing` in unit().
  [[nodiscard]] double rate(const Timing& timing) const {
    return bytes > 0 ? bytes / timing.median * 1e-3 : tflops(timing);
  }
  /// What rate() counts.
  [[nodiscard]] const char* unit() const { return bytes > 0 ? "GB/s" : "TFLOP/s"; }
};

}  // namespace tw::bench
