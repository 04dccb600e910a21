#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/course/course.hpp"

namespace tw::cli {

/// A solution with its marked regions, as docs/writing-an-exercise.md describes them.
class MarkedSource {
 public:
  /// Throws Error for a malformed marker; `name` is the file's name in such messages.
  MarkedSource(std::string_view text, std::string name);
  explicit MarkedSource(const Exercise& exercise);

  /// What the learner begins with.
  std::string starter() const;
  /// The answer, with no markers.
  std::string solution() const;
  /// The answer's lines in one region, without their common indentation.
  std::string region(const std::string& region_name) const;
  /// The runs of lines that the starter lacks.
  std::vector<std::string> answers() const;

 private:
  struct Line {
    std::string text;
    std::string region;
    bool in_starter;
    bool in_solution;
  };

  std::string name_;
  std::vector<Line> lines_;
};

/// The source of a wrong method. Throws Error unless each text to replace occurs exactly once.
std::string wrong_method_source(const Course& course, const WrongMethod& method);

}  // namespace tw::cli
