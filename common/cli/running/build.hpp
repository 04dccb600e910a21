#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/course/course.hpp"

namespace tw::cli {

/// Which file a check is compiled with.
enum class Subject { kLearner, kSolution, kTrial };

fs::path subject_file(const Exercise& exercise, Subject subject);

/// A CMake target, with enough about it to tell without any build tool whether it is up to date.
struct Target {
  std::string name;
  fs::path binary;
  std::vector<fs::path> inputs;
  bool needs_cuda = true;
  bool distrust_dates = false;  ///< Its file may have been replaced by an older one, which Ninja would not notice.
  std::vector<std::string> groups = {};  ///< Of environment.yml, besides the build tools and cuda.
};

Target check_target(const Exercise& exercise, Subject subject);
Target simulator_target();
Target bench_target();
Target ladder_target();  ///< The part of the benchmark that the tour needs.
Target tune_target();

/// Builds the targets whose inputs differ from those of their last build. If none does, no tool is run, so a copied
/// build works on a machine without any. Returns the compiler's output for each target that failed, by name; throws
/// Error if set-up fails, or a library that the targets share does not compile.
std::map<std::string, std::string> build(const std::vector<Target>& targets);

/// As build(), but any failure throws.
void build_or_throw(const std::vector<Target>& targets);

/// Provides these groups of environment.yml and builds these CMake targets, showing progress. Throws Error on failure.
void set_up(const std::vector<std::string>& groups, const std::vector<std::string>& targets = {});

/// A variable of build/CMakeCache.txt; empty if there is none.
std::string cmake_setting(const std::string& name);

}  // namespace tw::cli
