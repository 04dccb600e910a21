// Chapter 21 quotes `./tw review` and NVIDIA's tools on its starters. These tests hold it to them.
#include <doctest/doctest.h>

#include "cli/course/course.hpp"
#include "cli/course/marked_source.hpp"
#include "cli/course/page.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr const char* kFolder = "chapters/21_reviewing";

fs::path chapter() { return checkout_root() / kFolder; }

/// The chapter with fresh starters, or with our solutions, whatever a learner has done to the checkout's.
class ChapterCopy {
 public:
  explicit ChapterCopy(bool solved) {
    fs::create_directories(scratch_.path() / kFolder);
    fs::copy(chapter(), scratch_.path() / kFolder, fs::copy_options::recursive);
    const Course course;
    for (const Exercise* exercise : course.select({"21"})) {
      const MarkedSource source(*exercise);
      write_file(scratch_.path() / exercise->learner_file.lexically_relative(checkout_root()),
                 solved ? source.solution() : source.starter());
    }
  }

  /// Runs `./tw review ARGUMENTS` at the copy's root.
  ProcessResult review(const std::string& arguments) const {
    return run_process({"sh", "-c", "\"$0\" review " + arguments, build_folder() / "bin/tw"},
                       {.folder = scratch_.path(), .capture_stderr = false});
  }

 private:
  TemporaryFolder scratch_;
};

}  // namespace

TEST_CASE("each quoted review is what the command prints for the starter") {
  const ChapterCopy starters(false);
  const std::string prompt = "$ ./tw review ";
  int compared = 0;
  for (const Quote& quote : read_quotes(chapter() / "README.md")) {
    if (quote.lines.size() < 2 || !quote.lines[0].starts_with(prompt) || quote.lines[1].starts_with("$ ")) continue;
    ++compared;
    const std::string transcript = quote.lines[0] + "\n" + starters.review(quote.lines[0].substr(prompt.size())).output;
    CHECK_MESSAGE(quote.shows(transcript), "line ", quote.line, " of the lesson should be part of\n", transcript);
  }
  CHECK(compared > 0);
}

TEST_CASE("a review and a sweep show the capstone's five faults") {
  const ChapterCopy starters(false);
  const std::string own_test = starters.review(std::string(kFolder) + "/6_capstone/main.cu").output;
  for (const char* kind : {"unfinished-mma", "unfinished-copy", "missing-proxy-fence"}) CHECK(contains(own_test, kind));
  CHECK_FALSE(contains(own_test, "stale-phase"));
  const std::string sweep = starters.review(std::string(kFolder) + "/6_capstone/sweep.cu --as gemm").output;
  for (const char* kind : {"stale-phase", "wrong-result"}) CHECK(contains(sweep, kind));
}

TEST_CASE("the repaired kernels pass their reviews") {
  const ChapterCopy solutions(true);
  for (const char* arguments : {"3_shapes/sweep.cu --as gemm", "5_tools/main.cu", "6_capstone/sweep.cu --as gemm"}) {
    const ProcessResult result = solutions.review(std::string(kFolder) + "/" + arguments);
    CHECK_MESSAGE(result.status == 0, result.output);
  }
}

TEST_CASE("the recorded log is quoted truly, and still names the right lines of the starter") {
  const std::string log = read_file(chapter() / "5_tools/h100.txt");
  int compared = 0;
  for (const Quote& quote : read_quotes(chapter() / "README.md")) {
    if (quote.line_before != "<!-- from h100.txt -->") continue;
    ++compared;
    CHECK_MESSAGE(contains(log, join(quote.lines, "\n")), "line ", quote.line, " of the lesson");
  }
  CHECK(compared > 0);

  const std::vector<std::string> starter = split_lines(MarkedSource(Course().find("21.5")).starter());
  const std::pair<int, const char*> named[] = {
      {21, "] = v;"}, {25, "? warp_sums["}, {26, "__syncwarp"}, {39, "const float4 v"}, {51, "shares[threadIdx.x]"}};
  for (const auto& [line, code] : named) {
    CHECK(contains(log, "kernel.cuh:" + std::to_string(line)));
    const std::string advice = "line " + std::to_string(line) + " has moved: run record.sh again on a GPU";
    CHECK_MESSAGE(contains(starter.at(line - 1), code), advice);
  }
}

}  // namespace tw::cli
