#pragma once

#include <cstdint>

#include "cli/classroom/course_files.hpp"

namespace tw::cli {

struct AutograderSettings {
  std::uint64_t seed = 0;
  std::uint64_t cpu_seconds = 0;
  std::uint64_t memory_mib = 0;
};

/// Writes the zip file that Gradescope builds an autograder from. It holds the course, and so its solutions.
void write_autograder(const fs::path& file, CourseFiles& course, const Selection& exercises,
                      const AutograderSettings& settings);

}  // namespace tw::cli
