#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/course/course.hpp"

namespace tw::cli {

/// What became of one exercise of one student. Only a pass earns points.
struct Mark {
  enum class Status {
    kUnmarked,  ///< Not yet, or the grader itself failed. Never recorded, so the next run tries again.
    kPassed,
    kFailed,
    kMissing,
    kUntouched,  ///< The file is the starter.
    kRefused,    ///< It breaks a rule, or the submission cannot be read.
    kOverLimit,
    kCannotTell,
  };

  Status status = Status::kUnmarked;
  std::string feedback = {};
  // What the run did, so that a submission can be held to what our solution's did.
  int test_cases = 0;
  int launches = 0;
  std::set<std::string> watched_calls = {};

  bool passed() const { return status == Status::kPassed; }
};

/// By Mark::Status. Records and reports hold these words, so they can be added to but never changed.
inline const std::vector<std::string> kStatusNames = {"unmarked",  "passed",  "failed",     "missing",
                                                      "untouched", "refused", "over-limit", "cannot-tell"};

/// One student's marks, in the order of the exercises.
struct Sheet {
  struct Row {
    const Exercise* exercise;
    Mark mark;

    int points() const { return mark.passed() ? exercise->points : 0; }
    const std::string& status() const { return kStatusNames[static_cast<int>(mark.status)]; }
  };

  std::string student;
  std::vector<Row> rows;

  int points() const {
    int sum = 0;
    for (const Row& row : rows) sum += row.points();
    return sum;
  }
  int most_points() const {
    int sum = 0;
    for (const Row& row : rows) sum += row.exercise->points;
    return sum;
  }
};

}  // namespace tw::cli
