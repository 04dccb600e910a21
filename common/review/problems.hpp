/// @file
/// The problems of a sweep, for one adapter.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tw_review.hpp"

namespace tw::review {

/// How one problem went.
struct Result {
  std::string kind = "right";  ///< Or "refused", or the kind of a finding.
  std::string message = {};    ///< One line, like the next.
  std::string cure = {};
  std::string detail = {};

  [[nodiscard]] bool is_right() const { return kind == "right"; }
};

template <class Adapter>
struct Problem {
  std::string name;
  int sms = 0;  ///< How many SMs to simulate; 0 for the card's.
  /// Takes the adapter that the problem was made for, or our capstone's.
  std::function<Result(const Adapter&)> run;
};

/// The first is one call on whole tiles, whose counters are compared. Throws std::invalid_argument for an adapter whose
/// settings make no sense.
std::vector<Problem<GemmAdapter>> problems_for(const GemmAdapter& adapter);
std::vector<Problem<AttentionAdapter>> problems_for(const AttentionAdapter& adapter);

/// Few enough that the blocks of a persistent kernel take several tiles each, and enough for a cluster or two.
inline constexpr int kFewSms = 4;

inline int round_up(int size, int multiple) { return (size + multiple - 1) / multiple * multiple; }

/// Throws std::invalid_argument unless the adapter's `setting` is from 1 to `most`.
void require_range(const char* setting, int value, int most);

/// Calls a launcher and waits for the device. The result is right if its output is ready to be judged.
Result call_launcher(const std::function<bool()>& launch);

/// Turns the result of a call that followed a right one into a finding about what the launcher remembers.
Result as_second_call(Result result);

}  // namespace tw::review
