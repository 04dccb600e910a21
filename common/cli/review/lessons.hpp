#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/review/review.hpp"
#include "cli/support/files.hpp"

namespace tw::cli::review {

/// The section of a chapter that teaches a cure.
struct Lesson {
  std::string_view folder;
  std::string_view section;

  /// Such as `chapter 06, "Banks"`.
  std::string title() const;
  fs::path file(const fs::path& chapters) const { return chapters / folder / "README.md"; }
  /// Such as "#banks".
  std::string anchor() const;
};

std::optional<Lesson> lesson_for(const Finding& finding);
Lesson lesson_for(const Cost& cost);
/// One sentence, for a reader who does not follow the link.
std::string cure_for(const Cost& cost);

/// Every one that a report may link to.
std::vector<Lesson> all_lessons();

}  // namespace tw::cli::review
