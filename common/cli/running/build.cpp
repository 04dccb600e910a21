#include "cli/running/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/support/process.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr int kSetUpFailed = 2;  // build.sh has then said why.

std::vector<std::string> build_script(std::vector<std::string> groups, const std::vector<std::string>& targets) {
  groups.insert(groups.begin(), {"bash", checkout_root() / "common/cli/setup/build.sh"});
  groups.emplace_back("--");
  groups.insert(groups.end(), targets.begin(), targets.end());
  return groups;
}

std::vector<fs::path> in_checkout(std::initializer_list<const char*> folders) {
  std::vector<fs::path> paths;
  for (const char* folder : folders) paths.push_back(checkout_root() / folder);
  return paths;
}

/// Digests of contents, which unlike dates survive a copy to another machine. Shared folders are read once.
class InputDigests {
 public:
  std::string of(const Target& target) {
    std::string all;
    for (const fs::path& input : target.inputs) {
      const auto [entry, is_new] = known_.try_emplace(input);
      if (is_new) {
        for (const fs::path& file : source_files(input)) entry->second += digest(read_file_or_empty(file));
      }
      all += digest(entry->second);
    }
    return digest(all);
  }

 private:
  std::map<fs::path, std::string> known_;
};

fs::path fingerprint_path(const Target& target) { return build_folder() / "bin/fingerprints" / target.name; }

// The binary is part of it, since a build made without us may have replaced it.
std::string fingerprint(const Target& target, const std::string& inputs) {
  return inputs + digest(read_file_or_empty(target.binary));
}

std::string object_folder(const Target& target) { return "CMakeFiles/" + target.name + ".dir"; }

/// The count of a line such as "[3/17] Building ..."; empty for any other line.
std::string ninja_count(std::string_view line) {
  const std::size_t end = line.find_first_not_of("0123456789/", 1);
  const bool counts = line.starts_with('[') && end != std::string_view::npos && line[end] == ']';
  return counts ? std::string(line.substr(1, end - 1)) : "";
}

ProcessResult run_build(const std::vector<const Target*>& targets) {
  std::vector<std::string> names;
  std::set<std::string> groups;
  for (const Target* target : targets) {
    names.push_back(target->name);
    if (target->needs_cuda) groups.insert("cuda");
    groups.insert(target->groups.begin(), target->groups.end());
    if (!target->distrust_dates) continue;
    for (const fs::path& file : source_files(build_folder() / object_folder(*target))) {
      if (file.extension() == ".o") fs::remove(file);
    }
  }
  ProgressLine progress;
  const auto show_progress = [&](std::string_view text) {
    for (const std::string& line : split_lines(text)) {
      if (!ninja_count(line).empty() && contains(line, "] Building")) progress.show("building " + ninja_count(line));
    }
  };
  return run_process(build_script({groups.begin(), groups.end()}, names),
                     {.capture_stderr = false, .on_output = show_progress});
}

/// Ninja's "FAILED: file" lines, each with what the failing command printed.
std::map<std::string, std::string> failed_steps(const std::string& log) {
  std::map<std::string, std::string> steps;
  std::string* output = nullptr;
  const std::vector<std::string> lines = split_lines(log);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("FAILED: ")) {
      output = &steps[lines[i] + " "];
      ++i;  // The command line.
    } else if (!ninja_count(lines[i]).empty() || lines[i].starts_with("ninja: ")) {
      output = nullptr;
    } else if (output != nullptr) {
      *output += lines[i] + "\n";
    }
  }
  return steps;
}

}  // namespace

fs::path subject_file(const Exercise& exercise, Subject subject) {
  if (subject == Subject::kTrial) return build_folder() / "trials" / exercise.id / exercise.learner_file.filename();
  return subject == Subject::kLearner ? exercise.learner_file : exercise.solution_file;
}

Target check_target(const Exercise& exercise, Subject subject) {
  const char* prefixes[] = {"check_", "solution_", "trial_"};
  const std::string name = prefixes[static_cast<int>(subject)] + exercise.id;
  Target target{.name = name,
                .binary = build_folder() / (subject == Subject::kTrial ? "trials/bin" : "bin") / name,
                .inputs = in_checkout({"common/cmake", "common/include", "common/harness", "solutions"}),
                .needs_cuda = !exercise.on_host(),
                .distrust_dates = subject != Subject::kSolution};
  target.inputs.insert(target.inputs.end(), {exercise.check_file, subject_file(exercise, subject).parent_path(),
                                             exercise.lesson_file().replace_filename("chapter.toml")});
  if (!exercise.needs.empty()) target.groups.push_back(exercise.needs);
  for (const fs::path& file : exercise.builds_on) target.inputs.push_back(file.parent_path());
  return target;
}

Target simulator_target() {
  return {"tw_simulator", build_folder() / "sim/libcudart.so.13", in_checkout({"common/cmake", "common/sim"})};
}

Target bench_target() {
  return {"tw_bench", build_folder() / "bin/tw-bench",
          in_checkout({"common/cmake", "common/include", "common/harness", "common/bench", "solutions"})};
}

Target ladder_target() { return {"tw_ladder", build_folder() / "bin/tw-ladder", bench_target().inputs}; }

Target tune_target() { return {"tw_tune", build_folder() / "bin/tw-tune", bench_target().inputs}; }

std::map<std::string, std::string> build(const std::vector<Target>& targets) {
  InputDigests before;
  std::vector<const Target*> stale;
  for (const Target& target : targets) {
    if (read_file_or_empty(fingerprint_path(target)) != fingerprint(target, before.of(target)))
      stale.push_back(&target);
  }
  if (stale.empty()) return {};

  const ProcessResult result = run_build(stale);
  if (result.status == kSetUpFailed) throw Error("");
  const std::map<std::string, std::string> steps = failed_steps(result.output);
  if (result.status != 0 && steps.empty()) throw Error("the build failed:\n" + result.output);

  std::map<std::string, std::string> failures;
  for (const auto& step : steps) {
    const auto owner = std::ranges::find_if(stale, [&](const Target* target) {
      return contains(step.first, object_folder(*target)) || contains(step.first, "bin/" + target->name + " ");
    });
    if (owner == stale.end()) throw Error("a part of Tilewright itself does not build:\n" + step.second);
    failures[(*owner)->name] += step.second;
  }
  InputDigests after;
  for (const Target* target : stale) {
    const bool saved_meanwhile = after.of(*target) != before.of(*target);
    const bool sound = !saved_meanwhile && !failures.contains(target->name);
    write_file(fingerprint_path(*target), sound ? fingerprint(*target, before.of(*target)) : "");
  }
  return failures;
}

void build_or_throw(const std::vector<Target>& targets) {
  const std::map<std::string, std::string> failures = build(targets);
  if (failures.empty()) return;
  throw Error(fmt::format("{} does not build:\n{}", failures.begin()->first, failures.begin()->second), kFailed);
}

void set_up(const std::vector<std::string>& groups, const std::vector<std::string>& targets) {
  std::vector<std::string> options = groups;
  options.emplace_back("--progress");
  const ProcessResult result = run_process(build_script(options, targets), {.capture_stderr = false});
  if (result.status == kSetUpFailed) throw Error("");
  if (result.status != 0) throw Error("the build failed:\n" + result.output, kFailed);
}

std::string cmake_setting(const std::string& name) {
  for (const std::string& line : split_lines(read_file_or_empty(build_folder() / "CMakeCache.txt"))) {
    if (line.starts_with(name + ":")) return line.substr(line.find('=') + 1);
  }
  return "";
}

}  // namespace tw::cli
