#include "cli/classroom/autograder.hpp"

#include <fmt/format.h>

#include "cli/classroom/archive.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {

void write_autograder(const fs::path& file, CourseFiles& course, const Selection& exercises,
                      const AutograderSettings& settings) {
  Files files;
  for (const char* part :
       {"tw", "environment.yml", "CMakeLists.txt", "CMakePresets.json", "common", "chapters", "solutions"}) {
    for (const std::string& path : course.below(part)) {
      const bool unused = path.starts_with("common/bench/") || path.starts_with("solutions/library/") ||
                          path.ends_with(".md") || path.ends_with(".svg");
      if (!unused) files["tilewright/" + path] = read_file(course.root() / path);
    }
  }
  files["setup.sh"] = course.text("common/cli/classroom/gradescope/setup.sh");
  files["run_autograder"] = course.text("common/cli/classroom/gradescope/run_autograder.sh");
  files["settings.sh"] = fmt::format(
      "options=(--chapters {} --seed {} --time-limit {} --memory-limit {})\n"
      "seconds=570  # Keep this below the assignment's time-out, after which Gradescope reads no results.\n",
      replace_all(list_ids(exercises), " ", ""), settings.seed, settings.cpu_seconds, settings.memory_mib);
  write_file(fs::absolute(file), zip_bytes(files));

  int points = 0;
  for (const Exercise* exercise : exercises) points += exercise->points;
  fmt::print("{} marks {}, for {} points, with the seed {}.\nIt holds the solutions, so keep it from students.\n",
             display_path(file), count_of(exercises.size(), "exercise"), points, settings.seed);
}

}  // namespace tw::cli
