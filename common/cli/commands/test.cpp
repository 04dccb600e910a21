#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/running/build.hpp"
#include "cli/running/test_needs.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/process.hpp"

namespace tw::cli {
namespace {

using Words = std::vector<std::string>;

struct TestOptions {
  bool full = false;
  bool slow = false;
  std::string only;
};

Words ctest(const TestOptions& options, const Words& more) {
  const char* preset = options.full ? "full" : options.slow ? "slow" : "default";
  Words words = {cmake_setting("CMAKE_CTEST_COMMAND"), "--preset", preset};
  if (!options.only.empty()) words.insert(words.end(), {"--tests-regex", options.only});
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string output_of(const Words& command) {
  const ProcessResult result = run_process(command, {.folder = checkout_root()});
  if (result.status != 0) throw Error(command.front() + " failed:\n" + result.output);
  return result.output;
}

void build_quick_tests(const TestOptions& options) {
  set_up({"cuda", "zip", "sandbox"}, {"build.ninja"});  // Brings the list of tests up to date.
  const std::string outputs =
      output_of({cmake_setting("CMAKE_MAKE_PROGRAM"), "-C", build_folder(), "-t", "targets", "all"});
  // CTest shows a test's arguments only once its program exists.
  for (int pass = 0; pass < 2; ++pass) {
    Words targets = files_named_by_tests(output_of(ctest(options, {"--show-only", "--verbose"})), outputs);
    targets.emplace_back("tw_simulator");
    set_up({}, targets);
  }
}

int run_tests(const TestOptions& options) {
  if (options.full || options.slow) {
    set_up({"cuda", "zip", "sandbox", "cutlass", "docs", "torch"}, {"all"});
  } else {
    build_quick_tests(options);
  }
  const Words run = ctest(options, {"--parallel", std::to_string(usable_cores()), "--no-tests=error"});
  return run_attached(run, {.folder = checkout_root()}) == 0 ? kGood : kFailed;
}

}  // namespace

Command test_command() {
  const auto options = std::make_shared<TestOptions>();
  return {"test",
          "Run the project's tests",
          {{"--full", &options->full, "Add the slow tests, and those that need optional packages"},
           {"--slow", &options->slow, "Run only the tests that --full adds"},
           {"--only", &options->only, "Run only the tests whose names match", "REGEX"}},
          [options] { return run_tests(*options); }};
}

}  // namespace tw::cli
