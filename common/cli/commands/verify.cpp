#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/course/marked_source.hpp"
#include "cli/course/page.hpp"
#include "cli/running/checker.hpp"
#include "cli/running/presentation.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr const char* kStarter = "the starter";

/// A source that the exercise's check must reject.
struct Trial {
  std::string name;
  std::string source;
  std::string fails_with;
};

std::vector<Trial> trials_of(const Course& course, const Exercise& exercise) {
  std::vector<Trial> trials = {{kStarter, MarkedSource(exercise).starter(), exercise.starter_fails_with}};
  for (const WrongMethod& method : exercise.wrong_methods) {
    trials.push_back({method.name, wrong_method_source(course, method), method.fails_with});
  }
  return trials;
}

/// What is amiss with a trial's outcome; empty if it failed as stated, in the words that a learner would see.
std::string complaint(const Trial& trial, const Outcome& outcome) {
  if (outcome.passed()) return "it passes the check";
  if (outcome.verdict == Verdict::kCannotTell) return "the simulator cannot tell";
  if (outcome.problem.kind == "compile") return "it does not compile";
  if (contains(outcome.problem.message, trial.fails_with) || outcome.problem.kind == trial.fails_with) return "";
  return fmt::format("its failure does not say \"{}\"", trial.fails_with);
}

std::string without_styles(std::string text) {
  for (std::size_t at = text.find('\033'); at != std::string::npos; at = text.find('\033', at)) {
    text.erase(at, text.find('m', at) + 1 - at);
  }
  return text;
}

/// What a learner who had made a trial's mistake would see, at the checkout's root and without colour.
std::string report_of(const Outcome& outcome) {
  const Exercise& exercise = *outcome.exercise;
  std::string report = without_styles(format_verdict(outcome) + format_details(outcome, false));
  report = replace_all(report, checkout_root().string() + "/", "");
  return replace_all(report, "build/trials/" + exercise.id, "chapters/" + exercise.name);
}

/// The report of each trial, by "ID NAME".
using Reports = std::map<std::string, std::string>;

void print_result(bool good, const std::string& text) {
  fmt::print("{}  {}\n", good ? styled(Style::kGreen, "GOOD") : styled(Style::kRed, "BAD "), text);
  std::fflush(stdout);
}

bool run_trials(const Course& course, const Selection& exercises, bool verbose, Reports& reports) {
  std::map<const Exercise*, std::vector<Trial>> trials;
  for (const Exercise* exercise : exercises) trials[exercise] = trials_of(course, *exercise);

  // An exercise has one trial target, so each round takes one trial from every exercise that has any left.
  bool good = true;
  for (std::size_t round = 0;; ++round) {
    Selection taking_part = exercises;
    std::erase_if(taking_part, [&](const Exercise* exercise) { return round >= trials[exercise].size(); });
    if (taking_part.empty()) return good;
    for (const Exercise* exercise : taking_part) {
      write_file(subject_file(*exercise, Subject::kTrial), trials[exercise][round].source);
    }
    for (const Outcome& outcome : check(taking_part, Subject::kTrial, Machine::kSimulator)) {
      const Trial& trial = trials[outcome.exercise][round];
      const std::string amiss = complaint(trial, outcome);
      print_result(amiss.empty(), fmt::format("{}  {}: {}", outcome.exercise->id, trial.name,
                                              amiss.empty() ? "rejected as stated" : amiss));
      if (verbose || !amiss.empty()) fmt::print("{}\n", format_details(outcome, false));
      reports[outcome.exercise->id + " " + trial.name] = report_of(outcome);
      good = good && amiss.empty();
    }
  }
}

/// The report that a block ought to show; nothing if it is of an exercise that was not tried.
std::optional<std::string> quoted_report(const Course& course, const std::string& trial, const Reports& reports) {
  if (const auto report = reports.find(trial); report != reports.end()) return report->second;
  const Exercise& exercise = course.find(trial.substr(0, trial.find(' ')));
  if (!reports.contains(exercise.id + " " + kStarter)) return {};
  throw Error(fmt::format("<!-- report {} --> names no wrong method of {}", trial, exercise.id), kFailed);
}

bool check_quotes(const Course& course, const fs::path& lesson, const Reports& reports, bool update) {
  bool good = true;
  std::vector<Quote> quotes = read_quotes(lesson);
  std::ranges::reverse(quotes);
  for (const Quote& quote : quotes) {
    const std::optional<std::string> trial = quote.report();
    const std::optional<std::string> real = trial ? quoted_report(course, *trial, reports) : quote.replay();
    if (!real || quote.shows(*real)) continue;
    const std::string place = fmt::format("{}:{}", display_path(lesson), quote.line);
    if (update) {
      rewrite_quote(lesson, quote, *real);
      fmt::print("rewrote the block at {}\n", place);
    } else {
      print_result(false, fmt::format("{} should read as follows; --update rewrites it\n{}", place, *real));
      good = false;
    }
  }
  return good;
}

struct VerifyOptions {
  std::vector<std::string> ids;
  bool verbose = false;
  bool update = false;
};

int run_verify(const VerifyOptions& options) {
  const Course course;
  const Selection exercises = course.select(options.ids);
  fs::current_path(checkout_root());  // Paths in a report are relative to the current folder.
  Reports reports;
  bool good = run_trials(course, exercises, options.verbose, reports);
  std::set<fs::path> lessons;
  for (const Exercise* exercise : exercises) lessons.insert(exercise->lesson_file());
  for (const fs::path& lesson : lessons) good = check_quotes(course, lesson, reports, options.update) && good;
  return good ? kGood : kFailed;
}

}  // namespace

Command verify_command() {
  const auto options = std::make_shared<VerifyOptions>();
  return {"verify",
          "For authors: test that starters and wrong methods fail as stated",
          {{"ID", &options->ids, "Only these exercises or chapters"},
           {"--verbose", &options->verbose, "Show each failure as a learner would see it"},
           {"--update", &options->update, "Rewrite the reports and calculator transcripts that the lesson quotes"}},
          [options] { return run_verify(*options); }};
}

}  // namespace tw::cli
