#include "cli/running/checker.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>

#include "cli/command.hpp"
#include "cli/course/progress.hpp"
#include "cli/running/diagnosis.hpp"
#include "cli/running/gpu.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/process.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

/// The simulator has a step limit of its own, so a kernel's limit only has to stop host code and a hung GPU.
std::chrono::seconds time_limit(const Exercise& exercise) {
  const char* setting = std::getenv("TW_TIME_LIMIT");
  if (setting == nullptr) return std::chrono::seconds(exercise.on_host() ? 20 : 300);
  char* end = nullptr;
  const long seconds = std::strtol(setting, &end, 10);
  if (*end != '\0' || seconds < 1 || seconds > 86400) throw Error("TW_TIME_LIMIT must be from 1 to 86400 seconds");
  return std::chrono::seconds(seconds);
}

std::vector<std::string> check_command(const Exercise& exercise, Subject subject) {
  return {check_target(exercise, subject).binary, "--abort-after=1", "--no-colors", "--no-intro"};
}

struct SimulatedCheck {
  ProcessResult process;
  std::optional<SimulatorReport> report;
};

SimulatedCheck simulate(const Exercise& exercise, std::vector<std::string> command) {
  const TemporaryFolder scratch;
  const fs::path report = scratch.path() / "report.json";
  command.insert(command.begin(), {build_folder() / "bin/tw", "sim", "--quiet", "--arch", exercise.generation(),
                                   "--report", report, "--"});
  ProcessResult process = run_process(command, {.time_limit = time_limit(exercise)});
  return {std::move(process), parse_simulator_report(read_file_or_empty(report))};
}

void judge(Outcome& outcome, const ProcessResult& process, const char* machine) {
  outcome.ran_on.emplace_back(machine);
  outcome.output += process.output;
  if (process.timed_out) {
    outcome.fail({"timeout", fmt::format("The check was stopped after {} s. Is there a loop that never ends?",
                                         time_limit(*outcome.exercise).count())});
  } else if (process.status != 0 || !check_succeeded(process.output)) {
    outcome.fail(check_problem(process.output));
  }
}

Problem from_build_folder(Problem problem) {
  if (!problem.file.empty()) problem.file = (build_folder() / problem.file).lexically_normal();
  return problem;
}

void run_in_simulator(Outcome& outcome, Subject subject) {
  const auto [process, report] = simulate(*outcome.exercise, check_command(*outcome.exercise, subject));
  judge(outcome, process, "sim");
  if (process.timed_out) return;
  if (!report) {
    if (outcome.passed()) outcome.fail({"incomplete", "The simulator wrote no report."}, Verdict::kCannotTell);
    return;
  }
  for (const Problem& error : report->errors) {
    outcome.output += fmt::format("{}:{}: {}: {}\n", error.file.string(), error.line, error.kind, error.message);
  }
  for (const Problem& warning : report->warnings) outcome.warnings.push_back(from_build_folder(warning));
  // A finding is the cause of any wrong numbers, so it comes first.
  const Verdict verdict = report->verdict == "incomplete" ? Verdict::kCannotTell : Verdict::kFailed;
  if (!report->errors.empty()) {
    outcome.fail(from_build_folder(report->errors.front()), verdict);
  } else if (report->verdict != "clean") {
    outcome.fail({"incomplete", "The simulator could not finish."}, verdict);
  }
}

void run_on_gpu(Outcome& outcome, Subject subject) {
  static std::mutex one_at_a_time;  // The large sizes of several checks may not fit together.
  std::unique_lock lock(one_at_a_time, std::defer_lock);
  if (launcher().empty()) lock.lock();  // Otherwise the scheduler shares out the cards.
  const Exercise& exercise = *outcome.exercise;
  judge(outcome, run_beside_gpu(check_command(exercise, subject), {.time_limit = time_limit(exercise)}), "gpu");
}

bool gpu_can_run(const Exercise& exercise) { return find_gpu().gpu && find_gpu().gpu->can_run(exercise.arch); }

void run(Outcome& outcome, Subject subject, Machine machine) {
  const Exercise& exercise = *outcome.exercise;
  if (exercise.on_host()) {
    judge(outcome, run_process(check_command(exercise, subject), {.time_limit = time_limit(exercise)}), "host");
    return;
  }
  if (machine != Machine::kGpu) run_in_simulator(outcome, subject);
  if (machine != Machine::kSimulator && outcome.passed() && gpu_can_run(exercise)) run_on_gpu(outcome, subject);
}

/// Fails the outcome for what can be seen before anything is built.
void inspect(Outcome& outcome, Subject subject, Machine machine) {
  const Exercise& exercise = *outcome.exercise;
  const fs::path file = subject_file(exercise, subject);
  if (machine == Machine::kGpu && !exercise.on_host() && !gpu_can_run(exercise)) {
    const auto& [gpu, why_none] = find_gpu();
    const std::string cause = gpu ? fmt::format("the {} cannot run sm_{} code", gpu->name, exercise.arch) : why_none;
    outcome.fail({"incomplete", fmt::format("Not run: {}. Leave out --on gpu to simulate it.", cause)},
                 Verdict::kCannotTell);
  } else if (!fs::is_regular_file(file)) {
    outcome.fail(
        {"file", fmt::format("This file is missing. ./tw reset {} puts the starter back.", exercise.id), file});
  } else if (std::optional<Problem> problem = encoding_problem(read_file(file), file)) {
    outcome.fail(*problem);
  }
}

void compile(std::vector<Outcome>& outcomes, Subject subject, Machine machine) {
  std::vector<Target> targets;
  bool simulates = false;
  for (const Outcome& outcome : outcomes) {
    if (!outcome.passed()) continue;
    targets.push_back(check_target(*outcome.exercise, subject));
    simulates = simulates || (!outcome.exercise->on_host() && machine != Machine::kGpu);
  }
  if (simulates) targets.push_back(simulator_target());
  const std::map<std::string, std::string> failures = build(targets);
  if (const auto failure = failures.find(simulator_target().name); failure != failures.end()) {
    throw Error("the simulator does not build:\n" + failure->second);
  }
  for (Outcome& outcome : outcomes) {
    const auto failure = failures.find(check_target(*outcome.exercise, subject).name);
    if (failure == failures.end()) continue;
    outcome.output = failure->second;
    outcome.fail(compiler_problem(outcome.output, subject_file(*outcome.exercise, subject), build_folder()));
  }
}

}  // namespace

std::vector<Outcome> check(const Selection& exercises, Subject subject, Machine machine) {
  std::vector<Outcome> outcomes;
  std::vector<std::string> work;
  for (const Exercise* exercise : exercises) {
    work.push_back(work_digest(*exercise));
    outcomes.push_back({exercise});
    inspect(outcomes.back(), subject, machine);
  }
  compile(outcomes, subject, machine);

  ProgressLine progress;
  std::atomic<std::size_t> begun = 0;
  parallel_for(outcomes.size(), [&](std::size_t i) {
    Outcome& outcome = outcomes[i];
    const Exercise& exercise = *outcome.exercise;
    progress.show(fmt::format("checking {} ({}/{})", exercise.id, ++begun, outcomes.size()));
    if (outcome.passed()) run(outcome, subject, machine);
    // A GPU hides races and counts nothing, so a pass there alone does not finish an exercise.
    const bool conclusive = exercise.on_host() || machine != Machine::kGpu;
    if (subject == Subject::kLearner && conclusive && work[i] == work_digest(exercise)) {
      record_result(exercise, work[i], outcome.passed());
    }
  });
  return outcomes;
}

std::map<std::string, double> count_tour_launch(const Exercise& exercise) {
  std::vector<std::string> command = check_command(exercise, Subject::kSolution);
  command.emplace_back("--test-suite=tour");
  const auto [process, report] = simulate(exercise, command);
  if (process.status != 0 || !report || report->counters.empty()) {
    throw Error(fmt::format("the tour's launch of {} failed:\n{}", exercise.id, process.output), kFailed);
  }
  return report->counters;
}

}  // namespace tw::cli
