#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/running/outcome.hpp"

/// All the JSON that the loop reads and writes, in one place because the library is slow to compile.
namespace tw::cli {

struct SimulatorReport {
  std::string verdict;  ///< "clean", "faulty" or "incomplete".
  std::vector<Problem> errors;
  std::vector<Problem> warnings;
  std::map<std::string, double> counters;  ///< Summed over the launches.
};

/// Nothing if the text is no report, as when the simulated program was killed.
std::optional<SimulatorReport> parse_simulator_report(const std::string& text);

struct Timing {
  double flops = 0;
  double ours_us = 0;
  double peer_us = 0;
  std::string peer;
  std::string work;
  double bytes = 0;           ///< Above 0 if the row is judged by the bytes that it moves.
  double ours_error = 0;      ///< Against fp64, relative.
  double cublaslt_error = 0;  ///< Above 0 if the row measures errors.

  double ratio() const { return peer_us / ours_us; }
  double tflops() const { return flops / ours_us / 1e6; }
};

/// The rows of `tw-bench --json`, by id.
std::map<std::string, Timing> parse_timings(const std::string& text);

/// One case of a row that compares errors. The ratios are ours over the peer's.
struct ErrorRatios {
  std::string id;
  std::string kernel;
  std::string work;
  double deviation = 0;
  double rms = 0;
  double max = 0;
};

/// The errors of `tw-bench --json`.
std::vector<ErrorRatios> parse_errors(const std::string& text);

/// The card, CUDA version, date and commit of `tw-bench --json`, by those keys: gpu, cuda, date, commit.
std::map<std::string, std::string> parse_provenance(const std::string& text);

std::string list_as_json(const Selection& exercises);
std::string outcomes_as_json(const std::vector<Outcome>& outcomes);

}  // namespace tw::cli
