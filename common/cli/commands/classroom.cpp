#include "cli/commands/classroom.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <set>

#include "cli/course/course.hpp"
#include "cli/running/build.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/installed.hpp"

namespace tw::cli {

Command handout_command(const std::function<int(const HandoutOptions&)>& run) {
  const auto options = std::make_shared<HandoutOptions>();
  return {
      "handout",
      "For instructors: make a student's copy with no answers, or add chapters to one",
      {{.name = "DIR", .value = &options->folder, .help = "A new folder, or an earlier hand-out", .required = true},
       {"--chapters", &options->chapters, "Such as 01-06 or 04,09.1-09.3; for a new folder, by default all", "LIST"},
       {"--release", &options->release, "Those whose marking is over: later ones may hold their answers", "LIST"},
       {"--whole", &options->whole, "Hold back no starter, even if it shows an earlier exercise's answer"},
       {"--hints", &options->hints, "Hints for each exercise, 0 to 3; by default 2", "N"}},
      [=] { return run(*options); }};
}

Command grade_command(const std::function<int(const GradeOptions&)>& run) {
  const auto options = std::make_shared<GradeOptions>();
  return {
      "grade",
      "For instructors: mark submissions, and write feedback, CSV, JUnit and Gradescope's results",
      {{"DIR", &options->submissions, "A folder or zip file for each student; with none, only our solutions are tried"},
       {"--chapters", &options->chapters, "Such as 09 or 04-06; by default those that anyone worked on", "LIST"},
       {"--out", &options->out, "Where the marks go, and are resumed from; by default marks", "DIR"},
       {"--seed", &options->seed, "Chooses sizes, data and schedules; by default drawn once and kept", "N"},
       {"--jobs", &options->jobs, "Exercises marked at once; by default one for each core", "N"},
       {"--time-limit", &options->time_limit, "CPU seconds for a check to run; by default 60", "S"},
       {"--memory-limit", &options->memory_limit, "For each process; by default 2048", "MIB"},
       {"--sandbox", &options->sandbox, "By default bubblewrap is used where it works", "", {"auto", "require", "off"}},
       {"--user", &options->user, "Run submissions as this user, in place of bubblewrap; needs root", "NAME"},
       launcher_option(),
       {"--results", &options->results, "Keep one student's results.json here, after each exercise", "FILE"},
       {"--autograder", &options->autograder, "Mark nothing, and write an autograder for Gradescope", "ZIP"}},
      [=] { return run(*options); }};
}

int run_class_program(char** argv) {
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("tw-class");
  if (!is_installed()) {
    build_or_throw({{.name = "tw_class",
                     .binary = program,
                     .inputs = {checkout_root() / "common/cli", checkout_root() / "common/cmake"},
                     .needs_cuda = false,
                     .groups = {"zip"}}});
  } else if (!fs::exists(program)) {
    throw Error(
        "this copy was installed without handout, for lack of miniz. `./tw install` in a checkout includes it.");
  }
  execv(program.c_str(), argv);
  throw Error(fmt::format("cannot run {}: {}", program.string(), std::strerror(errno)));
}

void adapt_to_handout(std::vector<Command>& commands) {
  const std::set<std::string> absent = {"tour",     "solution", "bench",   "tune",  "book",   "test",
                                        "generate", "verify",   "handout", "grade", "install"};
  for (Command& command : commands) {
    if (!absent.contains(command.name)) continue;
    command.run = [name = command.name, run = command.run] {
      if (!is_handout(course_root())) return run();
      throw Error(
          fmt::format("a hand-out has no solutions, so it has no './tw {}'. Try ./tw list or ./tw watch.", name));
    };
  }
}

}  // namespace tw::cli
