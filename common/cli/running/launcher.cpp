#include "cli/running/launcher.hpp"

#include <fmt/format.h>

#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

const std::string kStarted = "tw: the launcher has started the program";

/// The variables go on the command line, since a scheduler need not pass ours on.
std::vector<std::string> launched(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::vector<std::string> words = {"sh", "-c", launcher() + R"( "$@")", "launcher", "env"};
  for (const auto& [name, value] : options.environment) words.push_back(fmt::format("{}={}", name, value));
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace

std::string& launcher() {
  static std::string command;
  return command;
}

Option launcher_option() {
  return {"--launcher", &launcher(), "Start GPU runs with this, such as 'srun --gres=gpu:1'", "COMMAND"};
}

ProcessResult run_beside_gpu(const std::vector<std::string>& command, const ProcessOptions& options) {
  if (launcher().empty()) return run_process(command, options);
  std::vector<std::string> words = {"sh", "-c", "echo " + kStarted + R"(; exec "$@" 2>&1)", "program"};
  const bool limited = options.time_limit.count() > 0;
  if (limited) words.insert(words.end(), {"timeout", "--kill-after=5", std::to_string(options.time_limit.count())});
  words.insert(words.end(), command.begin(), command.end());

  ProcessResult result = run_process(launched(words, options));
  const std::size_t start = result.output.find(kStarted);
  if (start == std::string::npos) {
    throw Error(fmt::format("the launcher '{}' did not start the program (exit code {}):\n{}", launcher(),
                            result.status, indent(result.output, 4)),
                kCannotTell);
  }
  result.output.erase(0, start + kStarted.size() + 1);
  result.timed_out = limited && result.status == kTimedOut;
  return result;
}

int run_attached_beside_gpu(const std::vector<std::string>& command, const ProcessOptions& options) {
  return launcher().empty() ? run_attached(command, options) : run_attached(launched(command, options));
}

}  // namespace tw::cli
