#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/support/files.hpp"
#include "sim/runtime/journal.hpp"

namespace tw::cli {

/// What is left empty takes its value from the `TW_SIM_*` variables, or else the simulator's default.
struct SimulationOptions {
  std::string arch = {};  ///< "80", "90" or "100".
  std::optional<std::uint64_t> seed = {};
  std::optional<std::uint64_t> step_limit = {};
  std::optional<std::uint64_t> memory_limit_mib = {};
  std::optional<std::uint64_t> sm_count = {};
  std::string skipped_wait = {};  ///< FILE:LINE
  bool lists_waits = false;
  bool stops_at_first_error = false;
  bool quiet = false;       ///< Otherwise findings go to the program's stderr as they are found.
  fs::path libraries = {};  ///< The simulator's folder, unless it is the one beside this program's.
};

/// One run of a program on the simulator: start it with `environment()`, and read `journal()` once it has ended.
class Simulation {
 public:
  /// Throws Error if the simulator has not been built.
  explicit Simulation(const SimulationOptions& options);

  const std::map<std::string, std::string>& environment() const { return environment_; }
  sim::Journal journal() const;

 private:
  TemporaryFolder folder_;
  std::map<std::string, std::string> environment_;
};

/// The exit code for a run whose program ended with `status`.
ExitCode exit_code_of(const sim::Journal& journal, int status);

}  // namespace tw::cli
