#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/running/outcome.hpp"

/// Reduces what compilers and checks print to the first thing to fix.
namespace tw::cli {

/// Finds a way of saving a source file that would make the compiler misread it.
std::optional<Problem> encoding_problem(std::string_view text, const fs::path& file);

/// The first error of g++, nvcc or the linker, placed on the line of `subject` that led to it wherever the compiler
/// names one. Relative paths in the output start from `compiler_folder`. Only files below `quotable` are read.
Problem compiler_problem(const std::string& output, const fs::path& subject, const fs::path& compiler_folder,
                         const fs::path& quotable = "/");

/// A numbered source line, with a caret under the column if that is not 0. Empty if there is no such line.
std::string source_excerpt(const fs::path& file, int line, int column);

/// The first failure in doctest's output, after anything that the learner's code printed.
Problem check_problem(const std::string& output);

/// Whether doctest reached its end, with at least one assertion and none failed. An exit code of 0 does not show this.
bool check_succeeded(const std::string& output);

}  // namespace tw::cli
