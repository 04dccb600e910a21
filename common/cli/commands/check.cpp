#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/course/progress.hpp"
#include "cli/running/checker.hpp"
#include "cli/running/launcher.hpp"
#include "cli/running/presentation.hpp"

namespace tw::cli {
namespace {

struct CheckOptions {
  std::vector<std::string> ids;
  std::string on;
  bool all = false;
  bool solutions = false;
  bool json = false;
  bool verbose = false;
};

Selection choose(const Course& course, const CheckOptions& options) {
  if (options.all && !options.ids.empty()) throw Error("give either --all or some ids, not both");
  if (options.all || options.solutions || !options.ids.empty()) return course.select(options.ids);
  const Exercise* next = next_unfinished(course.all());
  return next == nullptr ? Selection{} : Selection{next};
}

/// One line for each exercise, then the first thing to fix.
void print_outcomes(const std::vector<Outcome>& outcomes, const Outcome* first_failure, const CheckOptions& options) {
  for (const Outcome& outcome : outcomes) {
    fmt::print("{}", format_verdict(outcome));
    const bool in_place = outcome.passed() || options.verbose || options.solutions || outcomes.size() == 1;
    if (in_place) fmt::print("{}", format_details(outcome, options.verbose));
  }
  if (outcomes.size() < 2) return;
  fmt::print("\n{} of {} passed.\n", std::ranges::count_if(outcomes, &Outcome::passed), outcomes.size());
  if (first_failure != nullptr && !options.verbose && !options.solutions) {
    fmt::print("\n{}{}", format_verdict(*first_failure), format_details(*first_failure, false));
  }
}

int run_check(const CheckOptions& options) {
  const Course course;
  Machine machine = Machine::kSimulatorThenGpu;
  if (!options.on.empty()) machine = options.on == "sim" ? Machine::kSimulator : Machine::kGpu;
  const std::vector<Outcome> outcomes =
      check(choose(course, options), options.solutions ? Subject::kSolution : Subject::kLearner, machine);
  if (options.json) {
    fmt::print("{}", outcomes_as_json(outcomes));
    return exit_code(outcomes);
  }

  const auto failure = std::ranges::find_if_not(outcomes, &Outcome::passed);
  print_outcomes(outcomes, failure == outcomes.end() ? nullptr : &*failure, options);
  if (options.solutions) return exit_code(outcomes);
  if (failure != outcomes.end()) {
    fmt::print("\n{}  Stuck?  ./tw hint {}\n", format_task(*failure->exercise), failure->exercise->id);
  } else if (machine == Machine::kGpu) {
    fmt::print("\nA GPU hides races, so an exercise counts as done only after a check without --on gpu.\n");
  } else {
    fmt::print("{}{}", outcomes.empty() ? "" : "\n", format_next(next_unfinished(course.all())));
  }
  return exit_code(outcomes);
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {
      "check",
      "Check the next unfinished exercise, or those named",
      {{"ID", &options->ids, "An exercise (09.2), a chapter (09), or the folder of either"},
       {"--all", &options->all, "Check every exercise"},
       {"--solutions", &options->solutions, "Check our solutions in place of your files"},
       {"--on", &options->on, "Run only there; the default is the simulator, then a GPU that can", "", {"sim", "gpu"}},
       launcher_option(),
       {"--json", &options->json, "Print JSON"},
       {"--verbose", &options->verbose, "Show everything that the compiler and the check printed"}},
      [options] { return run_check(*options); }};
}

}  // namespace tw::cli
