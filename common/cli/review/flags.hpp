#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tw::cli::review {

/// What one `-gencode` asks for.
struct Target {
  int ptx = 90;        ///< As in compute_90.
  std::string suffix;  ///< "a", "f" or nothing.
  int machine = 90;    ///< As in sm_90.

  std::string name() const { return "sm_" + std::to_string(machine) + suffix; }
  std::string gencode() const;
  /// The oldest simulated card that runs it.
  std::string card() const { return ptx <= 80 ? "80" : ptx <= 90 ? "90" : "100"; }
  bool operator==(const Target&) const = default;
};

/// Somebody's nvcc command line, less what would keep the simulator from running the result.
struct Flags {
  std::vector<std::string> sources;
  std::vector<std::string> compile;  ///< Given to every step.
  std::vector<std::string> link;     ///< Objects and libraries, in their order.
  std::vector<Target> targets;
  bool all_are_cuda = false;         ///< `-x cu`
  bool is_relocatable = false;       ///< `-rdc=true`
  std::vector<std::string> changes;  ///< Sentences on what was left out, where that may change the result.

  /// Whether a flag begins with one of these.
  bool has(const std::string& short_name, const std::string& long_name) const;
};

/// Whether an nvcc flag is followed by its value as a word of its own.
bool takes_value(const std::string& flag);
bool is_source(const std::string& word);

/// Throws Error for a word that is neither a flag nor a file that nvcc takes.
Flags read_flags(const std::vector<std::string>& words);

/// The one of their targets that suits the simulated `card` best; an empty card suits Hopper, or else any. With no
/// targets, the card's own.
Target choose_target(const Flags& flags, const std::string& card);

}  // namespace tw::cli::review
