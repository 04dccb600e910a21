#include "cli/review/formats.hpp"

#include <nlohmann/json.hpp>

#include "../cli/scratch_checkout.hpp"
#include "cli/support/unicode.hpp"

using namespace tw::cli;
using namespace tw::cli::review;
using Json = nlohmann::json;

namespace {

constexpr const char* kRightToLeft = "\xE2\x80\xAE";  // NOLINT(misc-misleading-bidirectional): that is the test.

/// A review in which every text that came from its author is hostile.
struct HostileReview {
  HostileReview() {
    write_file(file, "int a;\r\n" + words + "\r\n");
    review.add({"race", Severity::kError, words, "", {file, 2}, words, {{{file, 1}, {file, 2}, words, words}}});
    review.output = words;
  }

  TemporaryFolder folder;
  std::string file = folder.path() / "<i> #1.cu";
  std::string words = std::string("</pre><img src=x> \033]0;t\a ") + kRightToLeft + " \xFF [a](b) {0} caf\xC3\xA9";
  Review review{.files = {file}, .target = "sm_90a", .card = "90", .is_built = true};
};

}  // namespace

TEST_CASE_FIXTURE(HostileReview, "text cannot act on a terminal") {
  const std::string text = as_text(review, "/book");
  CHECK_SAYS(text, "    2 | </pre><img src=x> <U+001B>]0;t<U+0007> <U+202E> \xEF\xBF\xBD [a](b) {0} caf\xC3\xA9\n");
  for (const char* raw : {"\033]", "\a", kRightToLeft, "\xFF"}) CHECK_FALSE(contains(text, raw));
}

TEST_CASE_FIXTURE(HostileReview, "the page has no markup but its own, and its links have targets") {
  const std::string page = as_html(review, "/book");
  for (const char* raw : {"<img", "<i>", "\033", kRightToLeft, "\xFF", "\r"}) CHECK_FALSE(contains(page, raw));
  CHECK_SAYS(page, "<a href=\"#f0-2\">");
  CHECK_SAYS(page, "<tr id=\"f0-2\" class=\"error\"><td>2</td><td>&lt;/pre&gt;&lt;img src=x&gt;");
}

TEST_CASE_FIXTURE(HostileReview, "JSON is ASCII, and SARIF has no link or placeholder") {
  const std::string json = as_json(review, "/book");
  CHECK(std::ranges::all_of(json, [](unsigned char c) { return c == '\n' || (c >= ' ' && c < 0x7f); }));
  CHECK(Json::parse(json)["findings"][0]["file"] == file);

  const Json log = Json::parse(as_sarif(review, "/book"));
  CHECK(log["version"] == "2.1.0");
  const Json& result = log["runs"][0]["results"][0];
  CHECK_SAYS(result["message"]["text"].get<std::string>(), "\\[a\\](b) {{0}}");
  CHECK_SAYS(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].get<std::string>(),
             "/%3Ci%3E%20%231.cu");
  CHECK(result["relatedLocations"][1]["id"] == 1);
}

TEST_CASE("marks of direction and Unicode's line breaks are spelled out") {
  CHECK(printable("a\xE2\x80\x8F \xE2\x80\xA8 \xD8\x9C") == "a<U+200F> <U+2028> <U+061C>");
}

TEST_CASE("findings are in order of severity, and an error outranks not being able to tell") {
  Review review{.files = {}, .target = "", .is_built = true};
  review.add({"flags", Severity::kNote, ""});
  review.add({"spill", Severity::kWarning, ""});
  CHECK(review.exit_code() == kGood);
  review.add(obstacle("time-limit", "", ""));
  CHECK(review.exit_code() == kCannotTell);
  review.add({"race", Severity::kError, ""});
  CHECK(review.exit_code() == kFailed);
  CHECK(review.findings[2].kind == "spill");
  CHECK(review.findings[3].kind == "flags");
}
