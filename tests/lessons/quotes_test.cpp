#include <doctest/doctest.h>

#include <algorithm>

#include "cli/course/course.hpp"
#include "cli/course/page.hpp"

namespace tw::cli {
namespace {

std::vector<fs::path> pages() {
  std::vector<fs::path> found = {checkout_root() / "README.md"};
  for (const char* folder : {"chapters", "solutions", "docs"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(checkout_root() / folder)) {
      if (file.extension() == ".md") found.push_back(file);
    }
  }
  return found;
}

}  // namespace

TEST_CASE("each console block of ./tw layout commands shows what they print") {
  int compared = 0;
  for (const fs::path& page : pages()) {
    for (const Quote& quote : read_quotes(page)) {
      const std::optional<std::string> transcript = quote.replay();
      if (!transcript) continue;
      ++compared;
      CHECK_MESSAGE(quote.shows(*transcript), display_path(page), ":", quote.line, " should read\n", *transcript);
    }
  }
  CHECK(compared > 0);
}

TEST_CASE("each quoted report is in its own exercise's lesson, where ./tw verify compares it") {
  const Course course;
  int reports = 0;
  for (const fs::path& page : pages()) {
    for (const Quote& quote : read_quotes(page)) {
      const std::optional<std::string> trial = quote.report();
      if (!trial) continue;
      ++reports;
      CHECK(course.find(trial->substr(0, trial->find(' '))).lesson_file() == page);
    }
  }
  CHECK(reports > 0);
}

TEST_CASE("the README links every lesson, and takes its reports from them") {
  const fs::path readme = checkout_root() / "README.md";
  const Course course;
  std::vector<std::vector<std::string>> verified;
  for (const Chapter& chapter : course.chapters()) {
    const std::string lesson = "chapters/" + chapter.name + "/README.md";
    CHECK_MESSAGE(read_file(readme).find("(" + lesson + ")") != std::string::npos, lesson);
    for (const Quote& quote : read_quotes(checkout_root() / lesson)) {
      if (quote.report()) verified.push_back(quote.lines);
    }
  }
  int reports = 0;
  for (const Quote& quote : read_quotes(readme)) {
    if (quote.lines.empty() || !quote.lines[0].starts_with("FAIL")) continue;
    ++reports;
    CHECK_MESSAGE(std::ranges::count(verified, quote.lines) > 0, "README.md:", quote.line, " is in no lesson");
  }
  CHECK(reports > 0);
}

TEST_CASE("three dots stand for any lines, and nothing else is forgiven") {
  const Quote quote{.line = 1, .line_before = "", .language = "text", .lines = {"first", "  ...", "last"}};
  CHECK(quote.shows("first\nlast\n"));
  CHECK(quote.shows("first\nlast\nmore\nlast\n"));
  CHECK_FALSE(quote.shows("first\nlast\nmore\n"));
  CHECK_FALSE(quote.shows("First\nlast\n"));
}

TEST_CASE("rewriting a quote changes nothing else") {
  const TemporaryFolder scratch;
  const fs::path page = scratch.path() / "page.md";
  write_file(page, "Before\n<!-- report 01.1 a slip -->\n```text\n```\n\nAfter\n");
  const Quote quote = read_quotes(page).at(0);
  CHECK(*quote.report() == "01.1 a slip");
  rewrite_quote(page, quote, "one\n\ntwo\n");
  CHECK(read_file(page) == "Before\n<!-- report 01.1 a slip -->\n```text\none\n\ntwo\n```\n\nAfter\n");
}

}  // namespace tw::cli
