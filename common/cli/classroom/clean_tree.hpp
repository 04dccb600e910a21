#pragma once

#include "cli/classroom/mark.hpp"
#include "cli/classroom/submission.hpp"

namespace tw::cli {

/// The folder of a CleanTree that takes the place of the exercise's own on the include path.
inline constexpr const char* kGuardFolder = "guard";

/// All the files of the course and of a student that one check is compiled from, and no others.
struct CleanTree {
  Files files = {};
  std::optional<Mark> verdict = {};  ///< Set if the mark is clear without compiling.
  bool holds_secret = false;         ///< It has an answer that students lack, so they must not see what it prints.
  Paths watched_names = {};          ///< Calls that the student's code names, and that ours does not.
};

/// Whose version an exercise is built on, where it needs a header that is another exercise's answer and is still
/// secret.
enum class Foundation { kOurs, kStudents };

/// `marked` are the exercises being marked, whose answers are secret. A header that answers a later exercise is that
/// one's starter, as it is in a hand-out.
CleanTree clean_tree(CourseFiles& course, const Selection& marked, const Exercise& exercise,
                     const Submission& submission, Foundation foundation);

/// Whether a function is a way to have the work done by something other than the student's kernel.
bool is_watched_call(const std::string& name);

/// Why such a call earns nothing.
std::string explain_watched_call(const std::string& name);

}  // namespace tw::cli
