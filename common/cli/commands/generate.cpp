#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/course/marked_source.hpp"
#include "cli/course/progress.hpp"
#include "cli/results/ladder.hpp"
#include "cli/results/speeds.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

std::string draw(const Figure& figure) {
  const TemporaryFolder scratch;
  const fs::path drawing = scratch.path() / "figure.svg";
  std::vector<std::string> command = {build_folder() / "bin/tw", "layout", "--svg", drawing};
  command.insert(command.end(), figure.layout_arguments.begin(), figure.layout_arguments.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(fmt::format("cannot draw {}:\n{}", display_path(figure.file), result.output));
  return read_file(drawing);
}

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages = {checkout_root() / "README.md"};
  std::error_code no_manual;
  for (const fs::directory_entry& entry : fs::directory_iterator(checkout_root() / "docs", no_manual)) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

int run_generate(const std::vector<std::string>& ids, bool only_check, bool ladder) {
  const Course course;
  const Selection selection = course.select(ids);
  bool drifted = false;
  const auto needs_writing = [&](const fs::path& file, const std::string& expected) {
    if (normalise_newlines(read_file_or_empty(file)) == normalise_newlines(expected)) return false;
    fmt::print("{} {}\n", only_check ? "out of date:" : "wrote", display_path(file));
    drifted = true;
    return !only_check;
  };
  const auto update = [&](const fs::path& file, const std::string& text) {
    if (needs_writing(file, text)) write_file(file, text);
  };
  const Speeds speeds(read_file_or_empty(checkout_root() / "docs/results/h100.json"));
  const auto update_page = [&](const fs::path& page) {
    std::string text = fill_blocks(page, read_file_or_empty(page), "speed",
                                   [&](const std::vector<std::string>& rows) { return speeds.table(rows); });
    text = fill_blocks(page, text, "errors", [&](const std::vector<std::string>& rows) {
      return speeds.error_table(rows.empty() ? "" : rows.front());
    });
    if (ladder) text = fill_blocks(page, text, "ladder", [&](const auto&) { return ladder_table(course, speeds); });
    update(page, text);
  };
  for (const Chapter& chapter : course.chapters()) {
    bool selected = false;
    for (const Exercise& exercise : chapter.exercises) {
      if (std::ranges::find(selection, &exercise) == selection.end()) continue;
      selected = true;
      if (!needs_writing(exercise.learner_file, MarkedSource(exercise).starter())) continue;
      if (const auto backup = restore_starter(exercise)) fmt::print("  the old one is in {}\n", display_path(*backup));
    }
    if (!selected) continue;
    for (const Figure& figure : chapter.figures) update(figure.file, draw(figure));
    update_page(chapter.exercises.front().lesson_file());
  }
  if (ids.empty()) {
    std::ranges::for_each(manual_pages(), update_page);
    if (!speeds.empty()) update(checkout_root() / "docs/results/ladder.svg", ladder_plot(course, speeds));
  }
  if (drifted && only_check) throw Error("run ./tw generate, and commit what it writes", kFailed);
  return kGood;
}

}  // namespace

Command generate_command() {
  struct Options {
    std::vector<std::string> ids;
    bool check = false;
    bool ladder = false;
  };
  const auto options = std::make_shared<Options>();
  return {"generate",
          "For authors: write the starters, the figures and the tables of speeds",
          {{"ID", &options->ids, "Only these exercises or chapters"},
           {"--check", &options->check, "Write nothing, and fail if any is out of date"},
           {"--ladder", &options->ladder, "Also the ladder's table, for which every capstone is built and simulated"}},
          [options] { return run_generate(options->ids, options->check, options->ladder); }};
}

}  // namespace tw::cli
