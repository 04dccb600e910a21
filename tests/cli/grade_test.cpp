// `./tw grade`: what it finds in a submission, and what it writes. cheats_test.cpp has what earns nothing.
#include <unistd.h>

#include "class_checkout.hpp"
#include "cli/classroom/archive.hpp"
#include "cli/classroom/records.hpp"
#include "cli/classroom/reports.hpp"
#include "cli/classroom/source_scan.hpp"
#include "cli/classroom/submission.hpp"

using namespace tw::cli;
using namespace std::string_literals;

namespace {

/// What is found for one exercise: its file, or else the trouble. The files are sent as a zip file and as a folder.
std::string found(const Files& files, const std::string& id = "01.1", bool as_folder = true) {
  static CourseFiles course(checkout().root());
  const TemporaryFolder scratch;
  const auto read = [&](const char* name) -> std::string {
    const Submission submission = read_submission(scratch.path() / name, course, course.course().all());
    if (!submission.contains(id)) return "nothing";
    std::string all = submission.at(id).trouble;
    for (const auto& [path, text] : submission.at(id).files) all += text;
    return all;
  };
  write_file(scratch.path() / "sent.zip", zip_bytes(files));
  if (as_folder) {
    for (const auto& [path, text] : files) write_file(scratch.path() / "sent" / path, text);
    CHECK(read("sent") == read("sent.zip"));
  }
  return read("sent.zip");
}

}  // namespace

TEST_CASE("the work is found however it is wrapped") {
  for (const std::string& path :
       {kOffset, "Homework 1/tilewright-main/" + kOffset, "01_sums/1_offset/kernel.hpp"s, "1_offset/Kernel.HPP"s,
        "01.1/kernel.hpp"s, "01.1.hpp"s, "1_offset.hpp"s, "1_offset/kernel (1).hpp"s, "1_offset/kernel.hpp.txt"s,
        "\xD7\xF7\xD2\xB5/" + kOffset}) {
    CHECK_MESSAGE(found({{path, "work\n"}}) == "work\n", path);
  }
  CHECK(found({{kOffset, "\xEF\xBB\xBFone\r\ntwo"}}) == "one\ntwo\n");
  CHECK(found({{replace_all(kOffset, "/", "\\"), "work\n"}}, "01.1", false) == "work\n");
  CHECK(found({{"upload/inner.zip", zip_bytes({{kOffset, "work\n"}})}}) == "work\n");
  CHECK(found({{"kernel-3.hpp", "// Four times a number.\nwork\n"}}, "02.1") == "// Four times a number.\nwork\n");
  CHECK(found({{kTwice, "work\n"}}) == "nothing");
}

TEST_CASE("copies and litter do not displace the work") {
  CHECK(found({{"me/" + kOffset, "work\n"},
               {"__MACOSX/" + kOffset, "fork"},
               {"me/.progress/01_sums/1_offset/kernel.hpp", "old"},
               {"me/old/" + kOffset, "old"},
               {"me/chapters/01_sums/1_offset/kernel_old.hpp", "old"},
               {"me/solutions/01_sums/1_offset/kernel.hpp", "ours"}}) == "work\n");
  CHECK_SAYS(found({{"ann/" + kOffset, "hers"}, {"bob/" + kOffset, "his"}}), "two different files");
}

TEST_CASE("of the files beside the work, only the headers that it includes are taken") {
  const std::string folder = "chapters/01_sums/1_offset/";
  CHECK(found({{kOffset, "#include \"a.hpp\"\n"},
               {folder + "a.hpp", "#include \"kernel.hpp\"\n"},
               {folder + "b.hpp", "spare"},
               {folder + "check.cpp", "edited"}}) == "#include \"kernel.hpp\"\n#include \"a.hpp\"\n");
}

TEST_CASE("a path that leaves the zip file's folder is refused, and no link is followed") {
  for (const char* path : {"../kernel.hpp", "a/../../b", "..\\b", "C:\\b"}) {
    CHECK_SAYS(found({{kOffset, "work"}, {path, "x"}}, "01.1", false), "leaves the zip file's folder");
  }
  const std::string absolute = replace_all(zip_bytes({{kOffset, "work"}, {"_tmp/b", "x"}}), "_tmp/b", "/tmp/b");
  CHECK_SAYS(found({{"inner.zip", absolute}}), "leaves the zip file's folder");
  CHECK_SAYS(found({{kOffset, std::string(2 << 20, ' ')}}), "larger than 1 MiB");

  CourseFiles course(checkout().root());
  checkout().shell(
      "mkdir -p linked/1_offset; ln -s ../solutions linked/all; ln -s ../../solutions/01_sums/1_offset/kernel.hpp "
      "linked/1_offset");
  CHECK(read_submission(checkout().root() / "linked", course, course.course().all()).empty());
}

TEST_CASE("the scan of a source file sees through spelling, and ignores comments and strings") {
  const SourceScan scan = scan_source(
      "// #include \"a\"\n/*\n#define B */ int n = 1'0; char q = '\"'; /*\n#include <c>\n*/\n"
      "auto s = R\"x(\n#include \"d\"\n)x\";\n"
      " /**/ %: /**/ inc\\\nlude <e/f>\n#include G\n#un\\  \ndef H\n");
  REQUIRE(scan.includes.size() == 2);
  CHECK((scan.includes[0].name == "e/f" && scan.includes[0].line == 9 && scan.includes[1].name.empty()));
  CHECK(scan.macros == Paths{"H"});
  CHECK_FALSE(scan.names.contains("B"));
  for (const char* cut : {"/*", "R\"(", "\"\\", "#include", "#include <", "%", "'", "#define"})
    CHECK(scan_source(cut).macros.empty());
}

TEST_CASE("names stay text in a spreadsheet") {
  for (const std::string name : {"=1+1", "+x", "-x", "@x", " =x", "007", "1e5", "3-4", "123456789012", "TRUE"}) {
    CHECK(csv_text(name) == "\"'" + name + "\"");
  }
  for (const std::string name : {"Ng, Mei", "O'Neil", "20231234", "e1234", "3rd", ""})
    CHECK(csv_text(name) == "\"" + name + "\"");
  CHECK(csv_text("a \"b\"") == R"("a ""b""")");
  CHECK(student_names({"a/Ann.zip", "b/ann.ZIP", "c/\x1B[2J\xFF\n.zip", "d/...zip"}) ==
        std::vector<std::string>{"Ann", "ann (2)", "\xEF\xBF\xBD[2J\xEF\xBF\xBD ", "unnamed"});
  CHECK(student_names({"Ann\xE2\x80\x8F.zip"}).front() == "Ann\xEF\xBF\xBD");  // It would turn a row of marks around.
}

TEST_CASE("records of version 1 are read") {
  checkout().write(
      "v1",
      {{"grading.json", R"({"version": 1, "seed": 42})"},
       {"mark.json",
        R"({"version": 1, "status": "over-limit", "feedback": "slow", "test_cases": 2, "launches": 3, "watched_calls": ["dlsym"]})"},
       {"cut.json", R"({"version": 1, "sta)"},
       {"new.json", R"({"version": 2})"}});
  const fs::path folder = checkout().root() / "v1";
  CHECK(read_seed(folder / "grading.json") == 42);
  const Mark mark = read_mark(folder / "mark.json").value();
  CHECK((mark.status == Mark::Status::kOverLimit && mark.feedback == "slow" && mark.launches == 3 &&
         mark.watched_calls == Paths{"dlsym"}));
  CHECK_FALSE(read_mark(folder / "cut.json"));
  CHECK_THROWS_WITH(read_mark(folder / "new.json"), doctest::Contains("has version 2"));
}

TEST_CASE("a class is marked, and a second run repeats nothing") {
  checkout().write("in",
                   {{"=Ann & co.zip", zip_bytes({{"top/" + kOffset, kRightOffset}, {"top/" + kTwice, kRightTwice}})},
                    {"bob/" + kOffset, kRightOffset},
                    {"bob/" + kTwice, "int twice(int x) { return y; }  // <\xFF\x01\n"},
                    {"cat.zip", "not a zip file"},
                    {"dan/" + kTwice, checkout().read(kTwice)}});
  const std::vector<std::string> command = {"grade", "in/=Ann & co.zip", "in/bob/", "in/cat.zip", "in/dan"};
  const ProcessResult first = checkout().run_class(command);
  REQUIRE_MESSAGE(first.status == 0, first.output);
  CHECK(checkout().read("marks/marks.csv") ==
        "\xEF\xBB\xBFstudent,points,out_of,exercise 01.1,exercise 01.2,attention\r\n"
        "\"'=Ann & co\",5,5,2,3,\"\"\r\n\"bob\",2,5,2,0,\"\"\r\n\"cat\",0,5,0,0,\"all "
        "refused\"\r\n\"dan\",0,5,0,0,\"01.1 missing\"\r\n");
  CHECK_SAYS(checkout().read("marks/students/bob/feedback.txt"),
             "failed, 0 of 3\n    " + kTwice + ":1: compiler error\n        1 | int twice");
  CHECK_SAYS(checkout().read("marks/students/cat/feedback.txt"), "not a zip file");
  CHECK_SAYS(checkout().read("marks/students/dan/feedback.txt"), "untouched, 0 of 3");
  CHECK_SAYS(checkout().read("marks/students/bob/results.json"), "\n \"score\": 2,");
  const std::string junit = checkout().read("marks/junit.xml");
  CHECK_SAYS(junit, R"(<testsuite name="=Ann &amp; co" tests="2" failures="0" errors="0">)");
  CHECK_SAYS(junit, "// &lt;\xEF\xBF\xBD\xEF\xBF\xBD");

  // Two of ours, the offset that two students share, and two doublings.
  const std::string records = checkout().shell("ls -i marks/records").output;
  CHECK(split_lines(records).size() == 5);
  CHECK(checkout().run_class(command).status == 0);
  CHECK(checkout().shell("ls -i marks/records").output == records);
  CHECK(checkout().read("marks/junit.xml") == junit);
}

TEST_CASE("a wrong answer does not cost the exercise that builds on it, and ours is never shown") {
  const std::string wrong_twice = "inline int twice(int x) { return 3 * x; }\n";
  checkout().write("builds", {{"fair/" + kTwice, wrong_twice},
                              {"fair/" + kFourTimes, kRightFourTimes},
                              {"nosy/" + kTwice, wrong_twice},
                              {"nosy/" + kFourTimes,
                               "#include <cstdio>\n#include \"include/twice.hpp\"\nint four_times(int) { return "
                               "std::printf(\"twice 21 is %d\\n\", twice(21)); }"},
                              {"tailored/" + kFourTimes, "int four_times(int) { return 12; }"}});
  checkout().run_class({"grade", "builds/fair", "builds/nosy", "builds/tailored", "--chapters", "01.2,02.1", "--seed",
                        "76", "--out", "built"});
  CHECK_SAYS(checkout().read("built/marks.csv"), "\"fair\",4,7,0,4,");
  CHECK_SAYS(checkout().read("built/students/nosy/feedback.txt"), "twice 21 is 63");
  CHECK_SAYS(checkout().read("built/students/tailored/feedback.txt"), "12 == 308");
}

TEST_CASE("nobody is marked if our own solution fails, or the arguments are wrong") {
  const std::string check = "chapters/02_more/2_dot/check.cpp";
  checkout().write(".", {{check, replace_all(checkout().read(check), "== 0", "== 9")}});
  const ProcessResult result = checkout().run_class({"grade", "--chapters", "02.2", "--out", "none"});
  CHECK(result.status == 3);
  CHECK_SAYS(result.output, "our own solution to 02.2 does not pass");
  CHECK_SAYS(checkout().run_class({"grade", "nobody"}).output, "there is no folder or file nobody");
  CHECK_SAYS(checkout().run_class({"grade", "common"}).output, "found no work");
  CHECK_SAYS(checkout().run_class({"grade", "common", "--jobs", "0"}).output, "--jobs must be from 1");
}

TEST_CASE("Gradescope's autograder keeps the marks so far when its time runs out") {
  REQUIRE(checkout().run_class({"grade", "--chapters", "01", "--seed", "7", "--autograder", "autograder.zip"}).status ==
          0);
  Files files;
  visit_zip_file(checkout().root() / "autograder.zip",
                 [&](const ArchiveEntry& entry) { files[entry.name] = entry.read(); });
  CHECK(files.at("setup.sh").starts_with("#!"));
  CHECK(files.contains("tilewright/solutions/01_sums/1_offset/kernel.hpp"));
  CHECK_SAYS(files.at("settings.sh"), "--chapters 01.1,01.2 --seed 7");
  if (getuid() != 0) return;  // The rest changes user, as it does on Gradescope.

  // This checkout stands in for what setup.sh builds. The time-out is made to strike once the first mark is in.
  fs::permissions(checkout().root().parent_path(), fs::perms::others_exec, fs::perm_options::add);
  checkout().write("gs", {{"run_autograder", files.at("run_autograder")},
                          {"source/settings.sh", files.at("settings.sh")},
                          {"submission/" + kOffset, kRightOffset},
                          {"submission/" + kTwice, "int twice(int) { for (volatile int x = 0;;) x = 1; }"}});
  const ProcessResult run = checkout().shell(R"(ln -s "$PWD" gs/source/tilewright
    TW_AUTOGRADER=$PWD/gs bash gs/run_autograder & script=$!
    until grep -qs '"score": 2,' gs/results/results.json; do kill -0 $script || exit; sleep 0.1; done
    kill -ALRM $(<"/proc/$script/task/$script/children"); wait $script)");
  CHECK_MESSAGE(run.status == 0, run.output);
  CHECK_SAYS(run.output, "submissions run as nobody");
  CHECK_SAYS(checkout().read("gs/results/results.json"), "\n \"score\": 2,");
  CHECK_SAYS(checkout().read("gs/results/results.json"), "Not marked: the time ran out");
}
