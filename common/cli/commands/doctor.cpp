#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/running/build.hpp"
#include "cli/running/gpu.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/process.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Row = std::vector<std::string>;

constexpr std::uintmax_t kNeededBytes = std::uintmax_t{2} << 30;  // nvcc, its download and a whole build.

Row good(const std::string& part, const std::string& detail) { return {part, styled(Style::kGreen, "ok"), detail}; }
Row absent(const std::string& part, const std::string& detail) { return {part, styled(Style::kDim, "-"), detail}; }
Row bad(const std::string& part, const std::string& detail) { return {part, styled(Style::kRed, "problem"), detail}; }

Row tool_row(const std::string& part, const std::string& setting, const std::string& version_line) {
  const std::string path = cmake_setting(setting);
  if (path.empty()) return absent(part, "not in use; set up when a command needs it");
  const ProcessResult result = run_process({"env", path, "--version"});
  for (const std::string& line : split_lines(result.output)) {
    if (result.status == 0 && contains(line, version_line)) return good(part, line + "  (" + display_path(path) + ")");
  }
  return bad(part, path + " does not run; delete build/ and try again");
}

Row packages_row() {
  std::vector<std::string> groups;
  for (const fs::path& file : fs::exists(checkout_root() / ".tw") ? fs::directory_iterator(checkout_root() / ".tw")
                                                                  : fs::directory_iterator()) {
    if (file.extension() == ".pins") groups.push_back(file.stem());
  }
  std::ranges::sort(groups);
  return groups.empty() ? absent("Packages", "none in .tw/") : good("Packages", join(groups, ", ") + "  (in .tw/)");
}

Row disk_row() {
  const std::uintmax_t free = fs::space(checkout_root()).available;
  const std::string detail =
      fmt::format("{:.1f} GiB free, {}", static_cast<double>(free) / (1 << 30), count_of(usable_cores(), "core"));
  return free >= kNeededBytes ? good("Machine", detail) : bad("Machine", detail + "; free 2 GiB for a whole build");
}

Row course_row() {
  try {
    const Course course;
    for (const Exercise* exercise : course.all()) {
      if (fs::exists(exercise->learner_file)) continue;
      return bad("Chapters",
                 fmt::format("{} is missing; run ./tw reset {}", display_path(exercise->learner_file), exercise->id));
    }
    return good("Chapters", count_of(course.all().size(), "exercise"));
  } catch (const Error& error) {
    return bad("Chapters", error.what());
  }
}

Row gpu_row() {
  const auto& [gpu, why_none] = find_gpu();
  if (!gpu) return absent("GPU", why_none + "; kernels run in the simulator");
  std::vector<std::string> targets;
  for (const std::string arch : {"80", "90", "90a", "100a"}) {
    if (gpu->can_run(arch)) targets.push_back("sm_" + arch);
  }
  if (targets.empty()) return absent("GPU", gpu->name + " is older than sm_80; kernels run in the simulator");
  return good("GPU", fmt::format("{} runs {}; other kernels run in the simulator", gpu->name, join(targets, ", ")));
}

int run_doctor() {
  const std::vector<Row> rows = {{"Part", "State", "Detail"},
                                 tool_row("C++", "CMAKE_CXX_COMPILER", ""),
                                 tool_row("CMake", "CMAKE_COMMAND", "version"),
                                 tool_row("Ninja", "CMAKE_MAKE_PROGRAM", ""),
                                 tool_row("nvcc", "CMAKE_CUDA_COMPILER", "release"),
                                 packages_row(),
                                 gpu_row(),
                                 disk_row(),
                                 course_row()};
  fmt::print("{}", format_table(rows, rows[0].size()));
  return std::ranges::any_of(rows, [](const Row& row) { return contains(row[1], "problem"); }) ? kFailed : kGood;
}

}  // namespace

Command doctor_command() {
  const auto card = std::make_shared<bool>();
  return {
      "doctor",
      "Show the tools and the GPU in use, and anything amiss",
      {{"--card", card.get(), "Print only the GPU's compute capability and name; 0 and the cause if there is none"}},
      [card]() -> int {
        if (!*card) return run_doctor();
        fmt::print("{}", card_line(find_gpu()));
        return kGood;
      }};
}

}  // namespace tw::cli
