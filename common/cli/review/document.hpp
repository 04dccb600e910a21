#pragma once

#include <string>
#include <vector>

#include "cli/review/lessons.hpp"
#include "cli/review/review.hpp"

/// A review as a reader sees it. The terminal and the HTML page show the same blocks.
namespace tw::cli::review {

/// Some text, which may stand for a line of source or for a lesson.
struct Span {
  std::string text;
  SourceLine source = {};
  std::optional<Lesson> lesson = {};
};
using Line = std::vector<Span>;
using Cell = std::vector<Line>;

struct Block {
  enum class Kind : std::uint8_t { kTitle, kHeading, kSubheading, kParagraph, kFinding, kDetail, kCode, kTable };

  Kind kind;
  Line line = {};                            ///< All but a table's contents.
  Severity severity = Severity::kNote;       ///< Of a finding. The details and code after it are its own.
  std::vector<std::vector<Cell>> rows = {};  ///< Of a table; the first is the heading.
  std::size_t first_number = SIZE_MAX;       ///< A table's columns of numbers.
  std::size_t end_of_numbers = SIZE_MAX;
};

std::vector<Block> document_of(const Review& review);

/// Such as "faulty: 2 errors, 1 warning".
std::string summary_of(const Review& review);

/// Such as "3,968 of 4,096 wavefronts are bank conflicts".
std::string waste_of(const Cost& cost);

/// The costliest of a launch's.
std::vector<Cost> shown_costs(const Launch& launch);

}  // namespace tw::cli::review
