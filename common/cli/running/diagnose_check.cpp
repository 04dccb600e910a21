#include <fmt/format.h>

#include "cli/running/diagnosis.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr std::size_t kMostPrintedLines = 40;
constexpr std::size_t kNotFound = std::string::npos;

/// The parts of doctest's console output, up to the end of its first failure.
struct FirstFailure {
  std::vector<std::string> printed;
  std::vector<std::string> test_case;  ///< With its subcases.
  std::vector<std::string> assertion;
  std::vector<std::string> logged;
};

FirstFailure parse(const std::string& output) {
  FirstFailure failure;
  bool in_heading = false;
  for (const std::string& line : split_lines(output)) {
    const std::size_t error = line.find("ERROR: ");
    const bool is_error = error != kNotFound && contains(line.substr(0, error), ": ");
    const std::size_t rule = line.find(std::string(79, '='));
    if (!failure.assertion.empty()) {
      if (rule != kNotFound || is_error || line.starts_with("Aborting - too many failed asserts")) break;
      const bool logged = line.starts_with("  logged: ") || (!failure.logged.empty() && line.starts_with("          "));
      (logged || !failure.logged.empty() ? failure.logged : failure.assertion).push_back(line.substr(logged ? 10 : 0));
    } else if (rule != kNotFound) {
      if (rule > 0) failure.printed.push_back(line.substr(0, rule));
      in_heading = true;
      failure.test_case.clear();
    } else if (!in_heading) {
      if (!line.starts_with("[doctest]")) failure.printed.push_back(line);
    } else if (is_error) {
      failure.assertion.push_back(line.substr(error + 7));
    } else if (line.starts_with("TEST CASE:") || (!failure.test_case.empty() && line.starts_with("  "))) {
      failure.test_case.emplace_back(trim(line.substr(line.starts_with(' ') ? 0 : 10)));
    }
  }
  return failure;
}

/// Puts the author's sentence before doctest's own words, and drops those if they add nothing.
std::string describe_assertion(const FirstFailure& failure) {
  std::string assertion(trim(join(failure.assertion, "\n")));
  const std::string explanation(trim(join(failure.logged, "\n")));
  const std::string_view wrong = " is NOT correct!";
  const std::size_t at = assertion.find(wrong);
  if (at != kNotFound) assertion = "failed: " + assertion.erase(at, wrong.size());
  if (explanation.empty()) return assertion;
  if (at == kNotFound) return assertion + "\n" + explanation;
  return contains(assertion, "( false )") ? explanation : explanation + "\n" + assertion;
}

}  // namespace

Problem check_problem(const std::string& output) {
  const FirstFailure failure = parse(output);
  const std::string text = first_lines(failure.printed, kMostPrintedLines);
  const std::string printed = trim(text).empty() ? "" : "It printed:\n" + indent(text, 2) + "\n";
  if (failure.assertion.empty()) return {"crash", printed + "The check stopped before it reached a verdict."};
  return {contains(failure.assertion.front(), "test case CRASHED") ? "crash" : "check",
          fmt::format("{}In \"{}\":\n{}", printed, join(failure.test_case, ": "), describe_assertion(failure))};
}

bool check_succeeded(const std::string& output) {
  const std::string_view label = "[doctest] assertions:";
  const std::size_t at = output.rfind(label);
  return at != kNotFound && leading_integer(output.substr(at + label.size())) > 0 &&
         output.find("Status: SUCCESS!", at) != kNotFound;
}

}  // namespace tw::cli
