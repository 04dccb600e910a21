// `./tw handout`: from end to end on a small course, and for leaks on the real one.
#include <algorithm>

#include "class_checkout.hpp"
#include "cli/classroom/handout_plan.hpp"
#include "cli/classroom/leaks.hpp"
#include "cli/classroom/source_scan.hpp"
#include "cli/course/marked_source.hpp"

using namespace tw::cli;

namespace {

ProcessResult handout(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "handout");
  return checkout().run_class(arguments);
}

/// Runs `./tw` in a hand-out, which is spared building the program and installing its libraries.
ProcessResult student_runs(const std::string& folder, const std::string& arguments) {
  return checkout().shell("cd " + folder +
                          " && mkdir -p build && cp -an ../build/bin build && cp -an ../.tw . && build/bin/tw " +
                          arguments);
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

HandoutChoices everything_before(const Course& course, const std::string& chapter) {
  HandoutChoices choices;
  for (const Exercise* exercise : course.all()) {
    if (exercise->id < chapter) choices.wanted.insert(exercise->id);
  }
  return choices;
}

// Code may stay only where an earlier starter or a needed header has it, and then the instructor is told.
void check_what_shows(const Leaks& leaks, const HandoutPlan& plan, const std::string& path, const std::string& text) {
  for (const Exercise* shown : leaks.shown_by("", text)) {
    if (std::ranges::count(plan.exercises, shown) == 0) continue;
    INFO("It shows ", shown->id);
    CHECK_SAYS(join(plan.notes, "\n"), path + " shows");
    if (path.starts_with("chapters/"))
      CHECK((path < "chapters/" + shown->name && path.ends_with(shown->learner_file.filename().string())));
  }
}

}  // namespace

TEST_CASE("a hand-out checks by itself, on the student's own answer where a later exercise needs a header") {
  checkout().write(
      ".",
      {{kOffset, kRightOffset}, {"chapters/01_sums/1_offset/kernel_solved.hpp", kRightOffset}, {".git/HEAD", "main"}});
  const ProcessResult made = handout({"copy"});
  CHECK_SAYS(made.output, "own answer to 01.2 stands in for twice.hpp, in 02.1");
  CHECK(checkout()
            .shell("grep -rlE 'col \\* ld|c \\* ld|2 \\* x;|twice\\(twice|Nearly the|walk-through\\.$' copy")
            .output == "");
  for (const char* absent : {"solutions", ".git", "common/cli/classroom"})
    CHECK_FALSE(fs::exists(checkout().root() / "copy" / absent));
  CHECK(checkout().read("copy/chapters/02_more/README.md") == "See [sums](../01_sums/chapter.toml) and our way.\n");
  CHECK(checkout().shell("test -x copy/tw").status == 0);

  CHECK_SAYS(student_runs("copy", "list").output, "0 of 4 done");
  CHECK_SAYS(student_runs("copy", "solution").output, "a hand-out has no solutions");
  checkout().write("copy", {{kFourTimes, kRightFourTimes}});
  CHECK_SAYS(student_runs("copy", "check 02.1").output, "Uses    " + kTwice);
  checkout().write("copy", {{kTwice, kRightTwice}});
  CHECK_SAYS(student_runs("copy", "check 02.1").output, "PASS");
  student_runs("copy", "reset 01.2");
  CHECK_SAYS(checkout().read("copy/" + kTwice), "return x;");
  student_runs("copy", "hint 01.1");
  CHECK_SAYS(student_runs("copy", "hint 01.1").output, "Rows are adjacent.\n\nThat was the last hint.\n");
}

TEST_CASE("run again, it adds chapters, updates what is untouched and keeps what was edited") {
  REQUIRE(handout({"growing", "--chapters", "01"}).status == 0);
  CHECK_FALSE(fs::exists(checkout().root() / "growing/chapters/02_more"));
  checkout().write(
      "growing",
      {{kOffset, "mine"}, {kFourTimes, "begun early"}, {"notes.txt", "mine too"}, {"environment.yml", "edited"}});
  const ProcessResult again = handout({"growing", "--chapters", "2", "--hints", "0"});
  CHECK_SAYS(again.output, "4 exercises, 2 of them new");
  CHECK_SAYS(again.output, kFourTimes + " has been edited");
  CHECK_FALSE(contains(again.output, kOffset));
  CHECK(checkout().shell("cd growing; cat notes.txt environment.yml " + kOffset + " " + kFourTimes).output ==
        "mine tooeditedminebegun early");
  CHECK_SAYS(checkout().read("growing/chapters/01_sums/chapter.toml"), "gives no hints");
  CHECK_SAYS(handout({"growing"}).output, "0 of them new; 0 files written");
}

TEST_CASE("a starter that holds an earlier answer waits until that is released") {
  CHECK_SAYS(handout({"held"}).output, "02.3 is held back: its starter holds the answer to 02.2");
  CHECK(checkout().shell("grep -rl 'weights.i.' held").output == "");
  CHECK_SAYS(handout({"held", "--release", "01-02.2"}).output, "5 exercises, 1 of them new");
  CHECK_SAYS(checkout().read("held/common/include/twice.hpp"), "{\n  return 2 * x;\n}");
  CHECK_SAYS(handout({"whole", "--whole"}).output, "3_faster_dot/kernel.hpp shows how to do 02.2");
}

TEST_CASE("a chapter handed out alone gets our version of an earlier header, and the instructor is told") {
  CHECK_SAYS(handout({"alone", "--chapters", "02"}).output, "twice.hpp is our answer to 01.2, which is not handed out");
  CHECK_SAYS(checkout().read("alone/common/include/twice.hpp"), "2 * x");
}

TEST_CASE("a record of version 1 is read, and a later or damaged one is refused") {
  const std::string record = R"({"version": 1, "wanted": ["01.1"], "handed_out": ["01.1"], "released": [], "hints": 3,
      "whole": false, "files": {"old.txt": "089bdc07b544e7b2", "../outside.txt": "089bdc07b544e7b2"}})";
  checkout().write("old", {{kHandoutRecord, record}, {"old.txt", "a\r\n"}, {"../outside.txt", "a\n"}});
  CHECK_SAYS(handout({"old"}).output, "1 exercise, 0 of them new");
  CHECK_SAYS(checkout().read("old/chapters/01_sums/chapter.toml"), "Add the row");
  CHECK_FALSE(fs::exists(checkout().root() / "old/old.txt"));
  CHECK(checkout().read("outside.txt") == "a\n");
  checkout().write("old", {{kHandoutRecord, R"({"version": 2})"}});
  CHECK_SAYS(handout({"old"}).output, "has version 2 of its format");
  checkout().write("old", {{kHandoutRecord, "<<<<<<< HEAD"}});
  CHECK_SAYS(handout({"old"}).output, "is damaged");
}

TEST_CASE("bad arguments are refused, and nothing is written") {
  CHECK_SAYS(handout({"."}).output, "is neither empty nor a hand-out");
  CHECK_SAYS(handout({"chapters/new"}).output, "inside the course's own chapters/");
  CHECK_SAYS(handout({"new", "--chapters", "02-01"}).output, "runs backwards");
  CHECK_SAYS(handout({"new", "--chapters", "01-"}).output, "is no list");
  CHECK_SAYS(handout({"new", "--chapters", "01-77"}).output, "there is no exercise '77'");
  CHECK_SAYS(handout({"new", "--hints", "4"}).output, "from 0 to 3");
  CHECK_FALSE(fs::exists(checkout().root() / "new"));
}

TEST_CASE("no hand-out of the real course leaks an answer, or lacks a header") {
  CourseFiles course;
  const Leaks leaks(course);
  for (const Exercise* exercise : course.course().all()) {
    for (const std::string& path : exercise->also_in) CHECK_MESSAGE(fs::exists(course.root() / path), path);
  }
  for (const std::string end : {"04", "07", "10", "99"}) {
    const HandoutPlan plan = plan_handout(course, everything_before(course.course(), end));
    CHECK(plan.files.contains("chapters/17_narrow_operands/drift.cu") == (end > "17"));
    std::string all;
    for (const auto& [path, text] : plan.files) {
      const std::string file = path;  // doctest captures it, which clang-tidy misreads for a structured binding.
      INFO(file, " before chapter ", end);
      CHECK_FALSE(path.starts_with("solutions/"));
      if (path.starts_with("common/sim/") || path.starts_with(".handout/") || path.ends_with(".svg")) continue;
      if (!path.starts_with("common/cli/")) CHECK_FALSE(contains(text, "// @solution"));
      if (path.ends_with(".toml")) CHECK_FALSE(contains(text, "replace ="));
      for (const Include& include : scan_source(path.ends_with(".md") ? "" : text).includes) {
        const std::string needed = course.resolve(include.name, path);
        if (!needed.empty()) CHECK_MESSAGE(plan.files.contains(needed), needed);
      }
      check_what_shows(leaks, plan, path, text);
      if (!path.starts_with("common/cli/")) all += without_spaces(text);
    }
    // By other means than Leaks: no exercise has the whole of its answer in the hand-out, word for word.
    for (const Exercise* exercise : plan.exercises) {
      const std::vector<std::string> answers = MarkedSource(*exercise).answers();
      const auto present = [&](const std::string& answer) { return contains(all, without_spaces(answer)); };
      CHECK_MESSAGE((answers.empty() || !std::ranges::all_of(answers, present)), exercise->id);
    }
  }
}
