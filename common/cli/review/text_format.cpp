#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/review/document.hpp"
#include "cli/review/formats.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"
#include "cli/support/unicode.hpp"

namespace tw::cli::review {
namespace {

using Kind = Block::Kind;

constexpr std::size_t kWidth = 116;

/// A table has no room for the lessons' paths, and gives no `chapters`.
std::string text_of(const Line& line, const fs::path& chapters) {
  std::string text;
  for (const Span& span : line) {
    text += span.text;
    if (span.lesson && !chapters.empty()) text += ": " + display_path(span.lesson->file(chapters));
  }
  return printable(text);
}

/// For a table with several lines to a cell: each row as a list of its cells.
std::string as_records(const Block& table) {
  std::size_t width = 0;
  for (const Cell& heading : table.rows[0]) width = std::max(width, heading[0][0].text.size() + 2);
  std::string text;
  for (std::size_t row = 1; row < table.rows.size(); ++row) {
    if (row > 1) text += "\n";
    for (std::size_t column = 0; column < table.rows[row].size(); ++column) {
      std::string label = table.rows[0][column][0][0].text;
      for (const Line& line : table.rows[row][column]) {
        for (const std::string& part : split_lines(wrap(text_of(line, {}), kWidth - width)))
          text += fmt::format("{:{}}{}\n", std::exchange(label, ""), width, part);
      }
    }
  }
  return text;
}

std::string table_text(const Block& table) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::size_t> widths(table.rows[0].size());
  for (const std::vector<Cell>& cells : table.rows) {
    rows.emplace_back();
    for (const Cell& cell : cells) {
      if (cell.size() > 1) return as_records(table);
      std::size_t& width = widths[rows.back().size()];
      width = std::max(width, rows.back().emplace_back(cell.empty() ? "" : text_of(cell[0], {})).size());
    }
  }
  std::size_t total = 0;
  for (const std::size_t width : widths) total += width + 2;
  if (total > kWidth * 5 / 4) return as_records(table);
  for (std::vector<std::string>& cells : rows) {
    for (std::size_t i = table.first_number; i < std::min(table.end_of_numbers, cells.size()); ++i)
      cells[i].insert(0, widths[i] - cells[i].size(), ' ');
  }
  return format_table(rows, SIZE_MAX);
}

Style style_of(Severity severity) {
  return severity == Severity::kError ? Style::kRed : severity == Severity::kWarning ? Style::kYellow : Style::kBold;
}

}  // namespace

std::string as_text(const Review& review, const fs::path& chapters) {
  std::string text;
  Kind previous = Kind::kTitle;
  for (const Block& block : document_of(review)) {
    const std::string line = text_of(block.line, chapters);
    const char* gap = previous == Kind::kHeading || previous == Kind::kSubheading ? "" : "\n";
    switch (block.kind) {
      case Kind::kTitle: text += styled(Style::kBold, line) + "\n"; break;
      case Kind::kHeading: text += "\n" + styled(Style::kBold, "== " + line) + "\n"; break;
      case Kind::kSubheading: text += "\n" + styled(Style::kBold, "-- " + line) + "\n"; break;
      case Kind::kParagraph: text += (previous == Kind::kTable ? "\n" : "") + wrap(line, kWidth) + "\n"; break;
      case Kind::kFinding:
        text += gap + styled(style_of(block.severity), line) + "\n";
        break;  // One line, for editors.
      case Kind::kDetail: text += indent(wrap(line, kWidth - 2), 2); break;
      case Kind::kCode: text += indent(line, 2); break;
      case Kind::kTable: text += gap + table_text(block); break;
    }
    previous = block.kind;
  }
  return text + "\n" + styled(review.exit_code() == kGood ? Style::kGreen : Style::kRed, summary_of(review)) + "\n";
}

}  // namespace tw::cli::review
