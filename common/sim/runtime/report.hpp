/// \file
/// Everything that the simulator tells its user.
#pragma once

#include <set>
#include <string>

#include "exec/device.hpp"
#include "runtime/journal.hpp"

namespace tw::sim {

struct AnatomySummary;

/// A kernel's name as its author wrote it.
std::string demangled(const std::string& name);

/// A finding as a compiler would print it, with a line for each instruction involved and one for the cure.
std::string finding_text(const Finding& finding);
/// Each gives one line of JSON.
std::string finding_json(const Finding& finding);
std::string launch_json(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result,
                        const AnatomySummary* anatomy);
/// Only the shape of the launch, and its counters above zero.
std::string brief_launch_json(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result);

/// Prints findings as they arrive, once each, and keeps the journal.
class Report {
 public:
  /// Reads `TW_SIM_REPORT`, `TW_SIM_JOURNAL`, `TW_SIM_QUIET`, `TW_SIM_LIST_WAITS`, `TW_SIM_FIRST_ERROR` and
  /// `TW_SIM_ANATOMY`.
  Report();

  void add(const Finding& finding);
  void start_launch() { record(Journal::Event::kStarted, ""); }
  /// True, if anatomies are asked for, the first time that a kernel is launched in a shape. Repeats are then brief.
  bool wants_anatomy(const std::string& kernel, const LaunchConfig& config);
  void end_launch(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result,
                  const AnatomySummary* anatomy);

  /// Prints a remark that is no finding, once.
  void note(const std::string& message);

  /// Ends the process with exit code 3. An error code would not do: many programs ignore it and print "Passed".
  [[noreturn]] void cannot_tell(const Finding& reason) { stop(Journal::Event::kCannotTell, reason, 3); }
  /// Ends the process with exit code 2.
  [[noreturn]] void bad_input(const Finding& reason) { stop(Journal::Event::kBadInput, reason, 2); }

  [[nodiscard]] bool stops_at_first_error() const { return stops_at_first_error_; }
  [[nodiscard]] std::string json() const { return journal_.report(); }
  /// Writes the file that `TW_SIM_REPORT` names, if any.
  void save() const;

 private:
  void record(Journal::Event event, const std::string& json);
  void print(const std::string& message) const;
  [[noreturn]] void stop(Journal::Event event, const Finding& reason, int exit_code);

  Journal journal_;
  std::set<std::string> seen_;
  std::string report_path_;
  std::string journal_path_;
  bool quiet_;
  bool lists_waits_;
  bool stops_at_first_error_;
  bool has_anatomies_;
};

/// A finding about a call on the host, which has no line of device code to point at.
Finding host_finding(std::string kind, std::string message, std::string cure, Severity severity = Severity::kError);

}  // namespace tw::sim
