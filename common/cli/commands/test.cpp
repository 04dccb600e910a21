#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/running/build.hpp"
#include "cli/support/process.hpp"

namespace tw::cli {
namespace {

struct TestOptions {
  bool full = false;
  std::string only;
};

int run_tests(const TestOptions& options) {
  std::vector<std::string> groups = {"cuda", "zip", "sandbox"};
  if (options.full) groups.insert(groups.end(), {"cutlass", "docs"});
  set_up(groups, {"all"});

  std::vector<std::string> ctest = {cmake_setting("CMAKE_CTEST_COMMAND"), "--preset",
                                    options.full ? "full" : "default",    "--parallel",
                                    std::to_string(usable_cores()),       "--no-tests=error"};
  if (!options.only.empty()) ctest.insert(ctest.end(), {"--tests-regex", options.only});
  return run_attached(ctest, {.folder = checkout_root()}) == 0 ? kGood : kFailed;
}

}  // namespace

Command test_command() {
  const auto options = std::make_shared<TestOptions>();
  return {"test",
          "Run the project's tests",
          {{"--full", &options->full, "Add the slow tests, and those that need optional packages"},
           {"--only", &options->only, "Run only the tests whose names match", "REGEX"}},
          [options] { return run_tests(*options); }};
}

}  // namespace tw::cli
