// The tables of speeds that `tw generate` puts into pages.
#include "cli/results/speeds.hpp"

#include <doctest/doctest.h>

#include "cli/command.hpp"

using namespace tw::cli;
using doctest::Contains;

namespace {

// Made-up times that give round figures.
const Speeds& speeds() {
  static const Speeds kSpeeds(R"({"gpu": "X1", "cuda": "13.0", "date": "2000-01-01", "commit": "abc", "rows": [
    {"id": "fast", "work": "w", "flops": 4e8, "ours_us": 1, "peer": "P", "peer_us": 4},
    {"id": "copy", "work": "c", "bytes": 2e6, "ours_us": 1, "peer": "Q", "peer_us": 1},
    {"id": "rough", "work": "r", "ours_us": 1, "peer_us": 1, "ours_error": 0.002, "cublaslt_error": 0.004},
    {"id": "sweep_01", "work": "s1", "ours_us": 2, "peer_us": 1},
    {"id": "sweep_02", "work": "s2", "ours_us": 1, "peer_us": 1}]})");
  return kSpeeds;
}

std::string filled(const std::string& page) {
  return fill_blocks("page.md", page, "speed", [](const auto& words) { return words.back() + "\n"; });
}

}  // namespace

TEST_CASE("a table gives each row in its own unit, and says what was not measured") {
  const std::string table = speeds().table({"fast", "copy", "absent", "geomean", "sweep"});
  CHECK(table.c_str() == Contains("| `fast` | w | 400 TFLOP/s | P | 100 TFLOP/s | 4.00 |"));
  CHECK(table.c_str() == Contains("| `copy` | c | 2,000 GB/s | Q | 2,000 GB/s | 1.00 |"));
  CHECK(table.c_str() == Contains("| `absent` | not measured |"));
  CHECK(table.c_str() == Contains("mean of these 2 ratios is 2.000"));
  CHECK(table.c_str() == Contains("median ratio is 0.75. The worst is 0.50 (s1)"));
}

TEST_CASE("a table has columns for errors only if one of its rows measures them") {
  CHECK(speeds().table({"fast"}).c_str() == Contains("| Ratio |\n"));
  const std::string table = speeds().table({"fast", "rough", "absent"});
  CHECK(table.c_str() == Contains("| Ratio | Our error | cuBLASLt's |\n|---|---|--:|---|--:|--:|--:|--:|\n"));
  CHECK(table.c_str() == Contains("| 4.00 | | |\n"));
  CHECK(table.c_str() == Contains("| 1.00 | 0.200 % | 0.400 % |\n"));
  CHECK(table.ends_with("| not measured | | | | | | |\n"));
}

TEST_CASE("a table of errors gives the worst case of each kind") {
  const Speeds recorded(R"({"errors": [
    {"id": "e", "kernel": "k", "work": "w", "deviation": 1, "ours_rms": 3, "peer_rms": 2, "ours_max": 1, "peer_max": 1},
    {"id": "e", "kernel": "k", "work": "w", "deviation": 1, "ours_rms": 1, "peer_rms": 1, "ours_max": 5, "peer_max": 4},
    {"id": "e", "kernel": "k", "work": "w", "deviation": 9, "ours_rms": 1, "peer_rms": 2, "ours_max": 1, "peer_max": 4}]})");
  CHECK(recorded.error_table("e").ends_with("| k | w | 1 | 1.50 | 1.25 |\n| k | w | 9 | 0.50 | 0.25 |\n"));
  CHECK(recorded.error_table("absent") == "`absent` has not been measured.\n");
}

TEST_CASE("a block is replaced, and nothing else is") {
  const std::string page = "a\n<!-- speed x y -->\n\ny\n\n<!-- /speed -->\nb\n";
  CHECK(filled("a\n<!-- speed x y -->\nstale\n<!-- /speed -->\nb\n") == page);
  CHECK(filled(page) == page);
  CHECK(filled("```\n<!-- speed x -->\n```\n") == "```\n<!-- speed x -->\n```\n");
}

TEST_CASE("a block left open is refused, since it would swallow the text after it") {
  CHECK_THROWS_WITH_AS(filled("a\n<!-- speed x -->\ntext\n<!-- speed y -->\n<!-- /speed -->\n"), Contains("page.md:2"),
                       Error);
}
