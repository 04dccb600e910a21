#pragma once

#include "cli/classroom/course_files.hpp"

namespace tw::cli {

/// What a student sent for one exercise.
struct Work {
  Files files = {};          ///< The learner's file and the headers that it includes, by their paths in the course.
  std::string trouble = {};  ///< Why there are none, although something was sent.
};

/// By the exercise's id. An exercise for which nothing was sent has no entry.
using Submission = std::map<std::string, Work>;

/// Finds the work for `exercises` in a folder, a zip file or a single source file, however it is nested or named.
/// Follows no link, and never throws because of what was sent: each exercise then has the trouble.
Submission read_submission(const fs::path& path, CourseFiles& course, const Selection& exercises);

/// A name for each submission: that of its folder or file, made printable and distinct.
std::vector<std::string> student_names(const std::vector<fs::path>& paths);

}  // namespace tw::cli
