#include "cli/running/presentation.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/course/progress.hpp"
#include "cli/running/diagnosis.hpp"
#include "cli/running/gpu.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

/// The place, the source line and the message.
std::string format_problem(const Problem& problem) {
  std::string message = wrap(problem.message) + "\n";
  if (problem.file.empty()) return message;
  std::string place = display_path(problem.file);
  if (problem.line > 0) place += fmt::format(":{}", problem.line);
  if (problem.kind == "file") return styled(Style::kBold, place) + "\n" + message;
  place += ": " + (problem.kind == "compile" ? "compiler error" : problem.kind);
  return styled(Style::kBold, place) + "\n" + source_excerpt(problem.file, problem.line, problem.column) + message;
}

}  // namespace

std::string format_verdict(const Outcome& outcome) {
  const std::string labels[] = {styled(Style::kGreen, "PASS"), styled(Style::kRed, "FAIL"),
                                styled(Style::kYellow, "CANNOT TELL")};
  std::vector<std::string> machines;
  for (const std::string& machine : outcome.ran_on) {
    if (machine == "sim") machines.emplace_back("in the simulator");
    if (machine == "gpu") machines.push_back("on the " + find_gpu().gpu->name);
  }
  if (!outcome.passed() && machines.size() > 1) machines.erase(machines.begin());
  const std::string where = machines.empty() ? "" : styled(Style::kDim, "  (" + join(machines, " and ") + ")");
  return fmt::format("{}  {}  {}{}\n", labels[static_cast<int>(outcome.verdict)], outcome.exercise->id,
                     outcome.exercise->title, where);
}

std::string format_details(const Outcome& outcome, bool verbose) {
  std::string text;
  if (verbose) text += "\n" + outcome.output;
  if (!outcome.passed()) return indent(text + "\n" + format_problem(outcome.problem), 2);
  std::set<std::string> kinds;
  int repeats = 0;
  for (const Problem& warning : outcome.warnings) {
    if (kinds.insert(warning.kind).second || verbose) {
      text += "\n" + styled(Style::kYellow, "warning: ") + format_problem(warning);
    } else {
      ++repeats;
    }
  }
  if (repeats > 0) text += fmt::format("\n--verbose shows {} more like that.\n", repeats);
  return indent(text, 2);
}

std::string format_task(const Exercise& exercise) {
  std::string text = indent(wrap(exercise.task, 88), 10).replace(0, 6, "  Task");
  text += fmt::format("  Edit    {}\n", display_path(exercise.learner_file));
  for (const fs::path& file : exercise.builds_on) text += fmt::format("  Uses    {}\n", display_path(file));
  if (fs::exists(exercise.lesson_file())) text += fmt::format("  Lesson  {}\n", display_path(exercise.lesson_file()));
  return text;
}

std::string format_next(const Exercise* next) {
  if (next == nullptr) return "Every exercise is done.\n";
  return styled(Style::kBold, fmt::format("Next: {}  {}", next->id, next->title)) + "\n" + format_task(*next);
}

std::string format_next_hint(const Exercise& exercise) {
  const std::size_t revealed = reveal_hint(exercise);
  std::string text;
  for (std::size_t i = 0; i < revealed; ++i) {
    text += styled(Style::kBold, fmt::format("Hint {} of {} for {}", i + 1, exercise.hints.size(), exercise.id)) + "\n";
    text += indent(wrap(trim(exercise.hints[i])), 2) + "\n";
  }
  if (revealed < exercise.hints.size()) return text + "Ask again for the next hint.\n";
  if (is_handout(checkout_root())) return text + "That was the last hint.\n";
  return text + fmt::format("That was the last hint. ./tw solution {} shows an answer.\n", exercise.id);
}

ExitCode exit_code(const std::vector<Outcome>& outcomes) {
  ExitCode code = kGood;
  for (const Outcome& outcome : outcomes) {
    if (outcome.verdict == Verdict::kFailed) return kFailed;
    if (outcome.verdict == Verdict::kCannotTell) code = kCannotTell;
  }
  return code;
}

}  // namespace tw::cli
