#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/course/course.hpp"
#include "cli/support/installed.hpp"

namespace tw::cli {

/// Contents by path. The paths are relative, with forward slashes.
using Files = std::map<std::string, std::string>;
using Paths = std::set<std::string>;

/// The exercises that a list such as "01-06,09.1-09.3" names, in the course's order; none for an empty list.
Selection select_list(const Course& course, const std::string& list);

/// "04.2, 04.3"
std::string list_ids(const Selection& exercises);

/// The files of a whole course, and who includes whom. Paths are relative to its root. Not for several threads.
class CourseFiles {
 public:
  explicit CourseFiles(const fs::path& root = course_root());

  const Course& course() const { return course_; }
  const fs::path& root() const { return root_; }
  std::string path_of(const fs::path& file) const { return file.lexically_relative(root_); }

  /// The files at or below a path, but for hidden files and editors' backups.
  Paths below(const std::string& path) const;

  /// A file as the course means it: for a learner's file the starter, whatever is there now; for a solution, no
  /// markers.
  const std::string& text(const std::string& path);
  const std::string& starter(const Exercise& exercise) { return text(path_of(exercise.learner_file)); }
  const std::string& solution(const Exercise& exercise) { return text(path_of(exercise.solution_file)); }

  /// The file that `#include "name"` means in the file `from`; empty if it is none of the course's.
  std::string resolve(const std::string& name, const std::string& from) const;

  /// The course's files that this one includes.
  const Paths& includes(const std::string& path);

  /// These files, and all that they lead to.
  Paths closure(Paths paths);

  /// The files with which an exercise is checked, whether with its starter or with our solution.
  const Paths& needs(const Exercise& exercise);

  /// The exercise whose solution is this file, or null.
  const Exercise* answered_by(const std::string& path) const;

 private:
  fs::path root_;
  Course course_;
  std::map<std::string, const Exercise*> learner_files_, solution_files_;
  Files texts_;
  std::map<std::string, Paths> includes_, needs_;
};

/// Whether the course puts `first` before `second`.
bool precedes(const Exercise& first, const Exercise& second);

}  // namespace tw::cli
