#pragma once

#include <chrono>

#include "cli/review/review.hpp"
#include "cli/running/simulation.hpp"

namespace tw::cli::review {

struct RunOptions {
  SimulationOptions simulation;
  std::chrono::seconds time_limit;
};

/// What one process did in the simulator.
struct Run {
  std::vector<Finding> findings;  ///< The simulator's, and one if the process failed or hung for another reason.
  std::vector<Launch> launches;
  std::string output;
};

/// Runs a program with no input. At the time limit, a kernel is stopped and keeps its findings so far.
Run simulate(const std::vector<std::string>& command, const RunOptions& options);

}  // namespace tw::cli::review
