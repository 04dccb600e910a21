#pragma once

#include "cli/classroom/course_files.hpp"

namespace tw::cli {

/// The files of one attempt at an exercise.
struct Workshop {
  fs::path folder;

  fs::path tree() const { return folder / "tree"; }
  fs::path built() const { return folder / "built"; }  ///< The only folder that the compiler may write.
  fs::path object() const { return built() / "check.o"; }
  fs::path program() const { return built() / "check"; }
  fs::path ptxas_notes() const { return folder / "ptxas_notes.txt"; }
};

/// How a check is compiled and linked outside the build, from a clean tree. It is taken from the build's own commands,
/// so that an exercise is marked with the flags and libraries that it is checked with.
class Recipe {
 public:
  /// The build must be configured. Machine code is made only `for_gpu`, or if the check reads what ptxas says.
  Recipe(const Exercise& exercise, bool for_gpu);

  std::vector<std::string> compile(const Workshop& workshop) const;
  /// `receipt` is the object file of receipt.cpp.
  std::vector<std::string> link(const Workshop& workshop, const fs::path& receipt) const;

  /// The libraries that the build must have made, relative to it.
  const Paths& libraries() const { return libraries_; }
  /// The compilers, headers and libraries that these commands and the program read. None is a source of the course.
  const std::vector<fs::path>& tools() const { return tools_; }

 private:
  void adopt_compile(const std::vector<std::string>& words, const Exercise& exercise, bool for_gpu);
  void adopt_link(const std::vector<std::string>& words);

  std::vector<std::string> compile_, link_;
  Paths libraries_;
  std::vector<fs::path> tools_;
};

}  // namespace tw::cli
