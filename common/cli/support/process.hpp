#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tw::cli {

inline constexpr int kSignalled = 128;  ///< Added to the signal that ended a program, as a shell does.
inline constexpr int kTimedOut = 124;   ///< The status of timeout(1).

struct ProcessOptions {
  std::map<std::string, std::string> environment = {};  ///< Added to ours.
  std::string folder = {};                              ///< Where it runs; ours if empty.
  std::chrono::seconds time_limit = {};                 ///< Zero for none.
  bool capture_stderr = true;                           ///< Otherwise it goes to ours.
  std::function<void(std::string_view)> on_output = {};
};

struct ProcessResult {
  int status = 0;  ///< The exit code, or kSignalled plus the signal that ended the process.
  bool timed_out = false;
  std::string output;  ///< The middle of a very long output is dropped.
};

/// Runs a program with no input, and captures what it prints. Throws Error if it cannot be started.
ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

/// Runs a program on our own stdin, stdout and stderr, and returns its status.
int run_attached(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

/// What ended a process with this status, such as "Segmentation fault"; null if it was no signal.
const char* fatal_signal(int status);

}  // namespace tw::cli
