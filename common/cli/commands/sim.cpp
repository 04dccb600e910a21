#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/running/json.hpp"
#include "cli/running/simulation.hpp"
#include "cli/support/process.hpp"
#include "cli/support/report_file.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Event = sim::Journal::Event;

volatile std::sig_atomic_t child = 0;

struct SimArguments {
  SimulationOptions options;
  std::string report;
  bool counters = false;
  std::vector<std::string> command;
};

std::string summary(const sim::Journal& journal, int status) {
  std::string line = journal.verdict() == "incomplete" ? "cannot tell" : std::string(journal.verdict());
  line += ": " + count_of(journal.count(Event::kLaunch), "launch", "launches") + ", " +
          count_of(journal.count(Event::kError), "error") + ", " + count_of(journal.count(Event::kWarning), "warning");
  if (journal.count(Event::kCannotTell) + journal.count(Event::kBadInput) > 0)
    return line + "; the run was stopped early";
  if (journal.interrupted()) line += "; a launch was cut short";
  if (const char* signal = fatal_signal(status)) return line + "; the program died (" + signal + ")";
  if (status != 0) return line + "; the program failed with exit code " + std::to_string(status);
  return journal.count(Event::kLaunch) == 0 ? line + "; no kernel ran, so nothing was checked" : line;
}

void print_counters(const sim::Journal& journal) {
  const std::optional<SimulatorReport> report = parse_simulator_report(journal.report());
  if (!report) return;
  for (const auto& [name, count] : report->counters) {
    if (count > 0) std::fprintf(stderr, "%-30s %14.0f\n", name.c_str(), count);
  }
}

/// Runs a program as if it had been typed, with all our open files. A signal that would end us goes to it instead, so
/// that what was found until then is still reported.
int run_in_our_place(std::vector<std::string>& command, const std::map<std::string, std::string>& environment) {
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  pid_t process = 0;
  if (const int error = posix_spawnp(&process, words[0], nullptr, nullptr, words.data(), environ)) {
    throw Error("cannot run " + command.front() + ": " + std::strerror(error));
  }
  child = process;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, [](int received) { kill(child, received); });
  int status = 0;
  waitpid(process, &status, 0);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_DFL);
  return WIFSIGNALED(status) ? kSignalled + WTERMSIG(status) : WEXITSTATUS(status);
}

int simulate(SimArguments arguments) {
  const Simulation simulation(arguments.options);
  std::string& program = arguments.command.front();
  if (program.ends_with(".cu"))
    throw Error(program + " is source code; `./tw review " + program + "` compiles and simulates it");
  if (program.find('/') == std::string::npos && fs::is_regular_file(program)) program = "./" + program;
  if (!arguments.report.empty()) require_writable(arguments.report);

  const int status = run_in_our_place(arguments.command, simulation.environment());
  const sim::Journal journal = simulation.journal();
  if (!arguments.report.empty()) write_report(arguments.report, journal.report());
  if (arguments.counters) print_counters(journal);
  if (!arguments.options.quiet) std::fprintf(stderr, "tw sim: %s\n", summary(journal, status).c_str());
  return exit_code_of(journal, status);
}

}  // namespace

Command sim_command() {
  const auto arguments = std::make_shared<SimArguments>();
  SimulationOptions& options = arguments->options;
  return {
      "sim",
      "Run any CUDA program on the CPU, and report races, hangs and stray accesses",
      {
          {"--arch",
           &options.arch,
           "The GPU to simulate (default: 90, or 100 for Blackwell code)",
           "SM",
           {"80", "90", "100"}},
          {"--seed", &options.seed, "Pick another schedule", "N"},
          {"--report", &arguments->report, "Write the findings and counters as JSON", "FILE"},
          {"--counters", &arguments->counters, "Print the counters above zero, over all launches together"},
          {"--step-limit", &options.step_limit, "Give up on a launch after this many warp instructions", "N"},
          {"--memory-limit", &options.memory_limit_mib, "Give up past this much device memory (default: 4096)", "MIB"},
          {"--sms", &options.sm_count, "The number of SMs (default: the real card's)", "N"},
          {"--first-error", &options.stops_at_first_error, "End the program at the first error"},
          {"--list-waits", &options.lists_waits, "Print the lines of the barriers, waits and fences that run"},
          {"--skip-wait", &options.skipped_wait, "Run as if those of this line were deleted", "FILE:LINE"},
          {"--quiet", &options.quiet, "Print nothing but the program's own output"},
          {.name = "PROGRAM",
           .value = &arguments->command,
           .help = "After --, a program built with nvcc -cudart shared, and its arguments",
           .required = true},
      },
      [arguments] { return simulate(*arguments); }};
}

}  // namespace tw::cli
