// Every faulty kernel of this folder gets the report that stands above it, and its sound twin gets none.
#include <doctest/doctest.h>

#include <algorithm>

#include "cli/support/text.hpp"
#include "simulated_run.hpp"

namespace tw::cli {
namespace {

constexpr std::uint64_t kSeeds = 6;

/// See hazard.cuh for the notation.
struct Expectation {
  std::string kernel, severity, kind;
  std::vector<std::string> phrases;
  std::set<std::string> consequences;
  std::set<std::string> lines;
  std::string program;
};

std::string short_name(const fs::path& file, int line) { return file.filename().string() + ":" + std::to_string(line); }

std::string kernel_name(const std::string& line) {
  const std::size_t first = line.starts_with("BOUNDED") ? line.find("), ") + 3 : line.find('(') + 1;
  return line.substr(first, line.find_first_of(",)", first) - first);
}

void read_expectations(const fs::path& file, std::vector<Expectation>& all) {
  const char* program = file.filename().string().starts_with("sm100") ? TW_HAZARDS_SM100 : TW_HAZARDS;
  int number = 0;
  for (const std::string& line : split_lines(read_file(file))) {
    ++number;
    const bool is_open = !all.empty() && all.back().kernel.empty();
    if (line.starts_with("//> ") && !is_open) {
      const std::size_t space = line.rfind(' ');
      all.push_back({{}, line.substr(4, space - 4), line.substr(space + 1), {}, {}, {}, program});
    } else if (line.starts_with("//> ")) {
      all.back().phrases.push_back(line.substr(4));
    } else if (line.starts_with("//+ ")) {
      all.back().consequences.insert(line.substr(4));
    } else if (is_open && contains(line, "HAZARD(")) {
      all.back().kernel = kernel_name(line);
    }
    if (line.ends_with("// <")) all.back().lines.insert(short_name(file, number));
  }
}

std::vector<Expectation> expectations() {
  std::vector<Expectation> all;
  for (const fs::path& file : source_files(checkout_root() / "tests/sim_hazards")) {
    if (file.extension() == ".cuh") read_expectations(file, all);
  }
  return all;
}

std::string report_of(const SimulatedRun& run) {
  std::string text = run.output;
  for (const SimulatedRun::Finding& finding : run.findings) text += finding.text;
  return text;
}

void check_faulty(const Expectation& expected, SimulatedRun run) {
  INFO(report_of(run));
  CHECK(run.exit_code == (expected.severity == "error" ? kFailed : kGood));
  std::erase_if(run.findings, [&](const auto& finding) { return expected.consequences.contains(finding.kind); });
  CHECK(run.findings.size() == 1);
  if (run.findings.empty()) return;

  const SimulatedRun::Finding& finding = run.findings.front();
  CHECK(finding.kind == expected.kind);
  CHECK(finding.severity == expected.severity);
  CHECK_FALSE(finding.cure.empty());
  for (const std::string& phrase : expected.phrases) CHECK_MESSAGE(contains(finding.text, phrase), phrase);
  std::set<std::string> lines;
  for (const Place& place : finding.places) lines.insert(short_name(place.file, place.line));
  CHECK(join({lines.begin(), lines.end()}, " ") == join({expected.lines.begin(), expected.lines.end()}, " "));
}

TEST_CASE("each fault is reported once, at its lines, on every schedule") {
  for (const Expectation& expected : expectations()) {
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      INFO(expected.kernel, " with seed ", seed);
      check_faulty(expected, SimulatedRun({expected.program, expected.kernel, "faulty"}, {.seed = seed}));
    }
  }
}

TEST_CASE("each sound twin has no finding, on any schedule") {
  for (const Expectation& expected : expectations()) {
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const SimulatedRun run({expected.program, expected.kernel, "sound"}, {.seed = seed});
      INFO(expected.kernel, " with seed ", seed, "\n", report_of(run));
      CHECK(run.findings.empty());
      CHECK(run.exit_code == kGood);
    }
  }
}

TEST_CASE("the manual lists exactly the kinds and severities that these kernels show") {
  const std::string manual = read_file(checkout_root() / "docs/simulator.md");
  const std::size_t first = manual.find("## Findings");
  std::set<std::string> listed, shown;
  for (const std::string& row : split_lines(manual.substr(first, manual.find("### When it cannot tell") - first))) {
    if (!row.starts_with("| `")) continue;
    const std::string severity = contains(row, "(warning) |") ? "warning " : "error ";
    listed.insert(severity + row.substr(3, row.find('`', 3) - 3));
  }
  for (const Expectation& expected : expectations()) shown.insert(expected.severity + " " + expected.kind);
  CHECK(join({listed.begin(), listed.end()}, ", ") == join({shown.begin(), shown.end()}, ", "));
}

TEST_CASE("a report lists the library frames behind the user's line") {
  const std::string report = report_of(SimulatedRun({TW_HAZARDS, "barrier_but_no_wait", "faulty"}, {}));
  CHECK_MESSAGE(contains(report.substr(report.find("      through ")), "tw/arch/cp_async.cuh:"), report);
}

TEST_CASE("skipping a wait of a sound kernel gives the finding of its faulty twin") {
  const std::vector<Expectation> all = expectations();
  const std::pair<std::string, std::string> kernels_and_waits[] = {
      {"write_after_read", "if (!faulty) __syncthreads();"},
      {"barrier_but_no_wait", "cp_async_wait"},
      {"read_under_a_bulk_load", "full.wait(0)"},
      {"tma_store_without_fence", "tma_store_fence"},
      {"flag_without_release", "st.release"},
      {"ahead_of_the_previous_kernel", "wait_for_previous_grid"},
      {"store_handed_on_early", "if (!faulty) WAIT_ST();"},
      {"accumulator_released_early", "if (!faulty) WAIT_LD();"},
      {"no_fence_after_the_commit", "FENCE_AFTER"},
      {"no_fence_before_the_barrier", "FENCE_BEFORE"}};
  for (const auto& entry : kernels_and_waits) {
    const std::string& kernel = entry.first;
    const std::string& program = std::ranges::find(all, kernel, &Expectation::kernel)->program;
    const std::vector<std::string> command = {program, kernel, "sound"};
    const std::set<Place> waits = SimulatedRun(command, {}).waits;
    const auto place = std::ranges::find_if(waits, [&entry](const Place& candidate) {
      return contains(split_lines(read_file(candidate.path())).at(candidate.line - 1), entry.second);
    });
    REQUIRE_MESSAGE(place != waits.end(), kernel);
    const SimulatedRun skipped(command, {.skipped_wait = short_name(place->file, place->line)});
    REQUIRE_MESSAGE(!skipped.findings.empty(), kernel);
    CHECK(skipped.findings[0].kind == SimulatedRun({program, kernel, "faulty"}, {}).findings.at(0).kind);
  }
}

TEST_CASE("a line with no wait to skip is refused") {
  for (const char* line : {"races.cuh:1", "races.cuh", "races.cuh:x"}) {
    const SimulatedRun run({TW_HAZARDS, "write_after_read", "sound"}, {.skipped_wait = line});
    CHECK(run.exit_code == kBadUsage);
    CHECK(contains(report_of(run), line));
  }
}

TEST_CASE("a launch whose records outgrow the memory limit is refused") {
  const SimulatedRun run({TW_HAZARDS, "many_rounds", "sound"}, {.memory_limit_mib = 1});
  CHECK(run.exit_code == kCannotTell);
  CHECK(contains(report_of(run), "outgrew the memory limit of 1 MiB"));
}

TEST_CASE("the first error can end the program") {
  const SimulatedRun run({TW_HAZARDS, "one_past_the_end", "faulty"}, {.stops_at_first_error = true});
  CHECK(run.exit_code == kFailed);
  CHECK(run.findings.size() == 1);
  CHECK(run.output.empty());
}

}  // namespace
}  // namespace tw::cli
