#include "cli/command.hpp"
#include "cli/support/environment.hpp"
#include "cli/support/markup.hpp"
#include "cli/support/report_file.hpp"
#include "scratch_checkout.hpp"

using namespace tw::cli;

TEST_CASE("escaped text can end neither an element nor an attribute") {
  CHECK(escape_markup(R"(<a b="&amp;">é)") == "&lt;a b=&quot;&amp;amp;&quot;&gt;é");
}

TEST_CASE("a search path gains no empty entry") {
  CHECK(join_search_paths("/a", "/b:/c") == "/a:/b:/c");
  CHECK(join_search_paths("/a", "") == "/a");
  CHECK(join_search_paths("", "/b") == "/b");
}

TEST_CASE("an earlier report stays until the new one is written") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "report.json";
  write_report(file, "the earlier one");
  require_writable(file);
  CHECK(read_file(file) == "the earlier one");
  write_report(file, "new");
  CHECK(read_file(file) == "new");
}

TEST_CASE("a report that cannot be written is an error that names the cause") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH_AS(require_writable(folder.path() / "absent/report.json"), doctest::Contains("No such file"),
                       Error);
  CHECK_THROWS_WITH_AS(require_writable(folder.path()), doctest::Contains("Is a directory"), Error);
  CHECK_THROWS_WITH_AS(write_report("/dev/full", "text"), doctest::Contains("No space left"), Error);
}
