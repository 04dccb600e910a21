// deleted_waits [ID...]
// Deletes each barrier, wait and fence of the finished kernels in turn, and fails unless the simulator reports it or
// kept_waits.txt says why it stays. A library's line may be needed by any one of the kernels that use it, so it is
// judged only when all are tried. The solutions must have been built.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "cli/course/course.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/text.hpp"
#include "simulated_run.hpp"

namespace tw::cli {
namespace {

constexpr std::uint64_t kSeeds = 3;

/// One test case of one check, and how it runs with nothing deleted.
struct Trial {
  const Exercise* exercise;
  int number;
  std::uint64_t instructions = 0;
  std::set<std::string> warnings = {};
};

struct Deletion {
  Place place;
  std::vector<const Trial*> trials;  // Those that execute it, cheapest first.
  std::string key = {};              // As kept_waits.txt names it.
  std::string finding = {};
};

std::string program_of(const Exercise& exercise) { return build_folder() / "bin" / ("solution_" + exercise.id); }

SimulatedRun run(const Trial& trial, SimulationOptions options) {
  options.arch = trial.exercise->generation();
  return {{program_of(*trial.exercise), "--abort-after=1", fmt::format("--first={}", trial.number),
           fmt::format("--last={}", trial.number)},
          options};
}

std::vector<Trial> trials_of(const Selection& exercises) {
  std::vector<Trial> trials;
  for (const Exercise* exercise : exercises) {
    if (!fs::exists(program_of(*exercise)))
      throw Error(fmt::format("first run ./tw check {} --solutions", exercise->id));
    const std::string listing = SimulatedRun({program_of(*exercise), "--count"}, {}).output;
    const int cases = leading_integer(listing.substr(listing.rfind(':') + 1));
    if (cases == 0) throw Error(fmt::format("the check of {} lists no test case:\n{}", exercise->id, listing));
    for (int number = 1; number <= cases; ++number) trials.push_back({exercise, number});
  }
  return trials;
}

std::vector<Deletion> find_waits(std::vector<Trial>& trials) {
  std::map<fs::path, std::map<int, Deletion>> by_file;
  std::mutex mutex;
  parallel_for(trials.size(), [&](std::size_t i) {
    Trial& trial = trials[i];
    SimulatedRun whole = run(trial, {});
    if (whole.exit_code != kGood) throw Error(fmt::format("{} fails with nothing deleted", trial.exercise->id));
    trial.instructions = whole.counters["warp_instructions"];
    for (const SimulatedRun::Finding& warning : whole.findings) trial.warnings.insert(warning.kind);
    const std::scoped_lock lock(mutex);
    for (const Place& place : whole.waits) by_file[place.path()][place.line].trials.push_back(&trial);
  });

  std::vector<Deletion> deletions;
  for (auto& [path, by_line] : by_file) {
    const std::string file = path.lexically_relative(checkout_root());
    const std::vector<std::string> source = split_lines(read_file(path));
    for (auto& [line, deletion] : by_line) {
      const std::string& text = source.at(line - 1);
      deletion.place = {file, line};
      deletion.key = fmt::format("{}: {}", file, trim(text.substr(0, text.find("//"))));
      std::ranges::sort(deletion.trials, {}, [](const Trial* trial) { return std::pair(trial->instructions, trial); });
      deletions.push_back(std::move(deletion));
    }
  }
  return deletions;
}

/// The first finding that the deletion brings about; empty if there is none.
std::string try_deletion(const Deletion& deletion, std::uint64_t seeds) {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    for (const Trial* trial : deletion.trials) {
      const SimulatedRun result = run(*trial, {.seed = seed,
                                               .step_limit = 10 * trial->instructions,
                                               .skipped_wait = deletion.place.name(),
                                               .stops_at_first_error = true});
      if (result.exit_code == kBadUsage) throw Error(result.findings.back().text);
      if (result.exit_code == kCannotTell) continue;
      for (const SimulatedRun::Finding& finding : result.findings) {
        if (trial->warnings.contains(finding.kind)) continue;
        return fmt::format("{} in {}{}", finding.kind, trial->exercise->id,
                           seed != 0 ? fmt::format(", with seed {}", seed) : "");
      }
    }
  }
  return {};
}

std::multiset<std::string> read_kept_waits() {
  const std::vector<std::string> lines = split_lines(read_file(checkout_root() / "tests/sim_hazards/kept_waits.txt"));
  std::multiset<std::string> keys;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty() || lines[i].starts_with('#') || lines[i].starts_with(' ')) continue;
    if (i + 1 == lines.size() || !lines[i + 1].starts_with("  ")) throw Error("no argument follows " + lines[i]);
    keys.insert(lines[i]);
  }
  return keys;
}

int delete_each_wait(const std::vector<std::string>& words) {
  const Course course;
  Selection capstones = course.select(words);
  std::erase_if(capstones, [](const Exercise* exercise) {
    const bool waits_are_ours = !exercise->on_host() && exercise->needs.empty();
    return !waits_are_ours || (!exercise->rung && !exercise->name.ends_with("capstone"));
  });
  if (capstones.empty()) throw Error("that names no finished kernel");
  std::multiset<std::string> kept = read_kept_waits();
  std::vector<Trial> trials = trials_of(capstones);
  std::vector<Deletion> deletions = find_waits(trials);
  parallel_for(deletions.size(), [&](std::size_t i) {
    Deletion& deletion = deletions[i];
    deletion.finding = try_deletion(deletion, kept.contains(deletion.key) ? 1 : kSeeds);
  });

  int failures = 0;
  for (const Deletion& deletion : deletions) {
    std::string verdict = deletion.finding;
    if (const auto entry = kept.find(deletion.key); verdict.empty() && entry != kept.end()) {
      kept.erase(entry);
      verdict = "kept";
    } else if (verdict.empty() && !words.empty() && !deletion.place.file.starts_with("solutions/")) {
      verdict = "no finding here; another kernel may need it";
    } else if (verdict.empty()) {
      verdict = "NO FINDING: " + deletion.key;
      ++failures;
    }
    fmt::print("{}: {}\n", deletion.place.name(), verdict);
  }
  if (!words.empty()) kept.clear();
  for (const std::string& key : kept) fmt::print("kept_waits.txt: this entry excuses nothing any more: {}\n", key);
  fmt::print("{} in {}, {} with no finding and no argument\n", count_of(deletions.size(), "line"),
             count_of(capstones.size(), "kernel"), failures);
  if (failures != 0) {
    fmt::print("Remove a needless wait, give the check a problem that needs it, or argue for it in kept_waits.txt.\n");
  }
  return failures == 0 && kept.empty() && (!deletions.empty() || !words.empty()) ? kGood : kFailed;
}

}  // namespace
}  // namespace tw::cli

int main(int argc, char** argv) try {
  return tw::cli::delete_each_wait({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return tw::cli::kBadUsage;
}
