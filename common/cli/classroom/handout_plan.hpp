#pragma once

#include "cli/classroom/course_files.hpp"

namespace tw::cli {

/// What an instructor has asked of one hand-out so far. The sets hold ids of exercises.
struct HandoutChoices {
  std::set<std::string> wanted;
  std::set<std::string> handed_out;  ///< Students have these already, so they are never held back.
  std::set<std::string> released;    ///< Their answers are no secret any more.
  int hints = 2;
  bool whole = false;
};

struct HandoutPlan {
  Selection exercises;
  Files files;
  std::vector<std::string> notes;  ///< What the instructor should know: what is held back, and what shows an answer.
};

/// Decides what a hand-out holds. Writes nothing.
HandoutPlan plan_handout(CourseFiles& course, const HandoutChoices& choices);

}  // namespace tw::cli
