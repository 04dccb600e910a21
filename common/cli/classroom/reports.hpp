#pragma once

#include "cli/classroom/mark.hpp"

namespace tw::cli {

/// What a student is told.
std::string feedback_text(const Sheet& sheet);

/// A row for each student, and a column for each of `exercises`. It has a byte order mark, which Excel needs for UTF-8.
std::string class_csv(const Selection& exercises, const std::vector<Sheet>& sheets);

/// A test suite for each student, and a test case for each exercise.
std::string junit_xml(const std::vector<Sheet>& sheets);

/// The exercises that a person should look at, such as "09.2 cannot-tell"; empty if there are none.
std::string needs_attention(const Sheet& sheet);

/// A quoted CSV field. An apostrophe goes before what a spreadsheet would take for a formula, or would rewrite as a
/// number or a date.
std::string csv_text(const std::string& text);

}  // namespace tw::cli
