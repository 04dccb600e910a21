#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tw::cli {

struct ProcessOptions {
  std::map<std::string, std::string> environment = {};  ///< Added to ours.
  std::string folder = {};                              ///< Where it runs; ours if empty.
  std::chrono::seconds time_limit = {};                 ///< Zero for none.
  bool capture_stderr = true;                           ///< Otherwise it goes to ours.
  std::function<void(std::string_view)> on_output = {};
};

struct ProcessResult {
  int status = 0;  ///< The exit code, or 128 plus the signal that ended the process.
  bool timed_out = false;
  std::string output;  ///< The middle of a very long output is dropped.
};

/// Runs a program with no input, and captures what it prints. Throws Error if it cannot be started.
ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

/// Runs a program on our own stdin, stdout and stderr, and returns its status.
int run_attached(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

/// The number of cores that this process may use.
int usable_cores();

/// Calls `work` for 0 to count - 1 on so many threads, and rethrows the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, int jobs = usable_cores());

}  // namespace tw::cli
