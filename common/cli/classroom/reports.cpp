#include "cli/classroom/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/support/markup.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Status = Mark::Status;

/// JUnit's element for a mark: an error is ours or the simulator's, and a failure the student's.
std::string junit_element(Status status) {
  if (status == Status::kPassed) return "";
  return status == Status::kUnmarked || status == Status::kCannotTell ? "error" : "failure";
}

bool spreadsheet_would_change(std::string_view text) {
  text = trim(text);
  if (text.empty()) return false;
  if (contains("=+-@", text.substr(0, 1))) return true;
  constexpr std::size_t kMostPlainDigits = 11;  // Excel shows and saves a longer number with an exponent.
  const bool digits = text.find_first_not_of("0123456789") == std::string_view::npos;
  if (digits) return text.front() == '0' || text.size() > kMostPlainDigits;
  const bool number_or_date = text.find_first_not_of("0123456789eE+-.,:/%() ") == std::string_view::npos &&
                              text.find_first_of("0123456789") < text.find_first_of("eE");
  return number_or_date || lower_case(text) == "true" || lower_case(text) == "false";
}

}  // namespace

std::string feedback_text(const Sheet& sheet) {
  std::string text = fmt::format("{}: {} of {} points\n", sheet.student, sheet.points(), sheet.most_points());
  for (const Sheet::Row& row : sheet.rows) {
    text += fmt::format("\n{}  {}: {}, {} of {}\n{}", row.exercise->id, row.exercise->title, row.status(), row.points(),
                        row.exercise->points, indent(row.mark.feedback, 4));
  }
  return text;
}

std::string needs_attention(const Sheet& sheet) {
  std::vector<std::string> notes;
  for (const Sheet::Row& row : sheet.rows) {
    const Status status = row.mark.status;
    if (status == Status::kPassed || status == Status::kFailed || status == Status::kUntouched) continue;
    notes.push_back(row.exercise->id + " " + row.status());
  }
  const auto like_first = [&](const Sheet::Row& row) { return row.mark.status == sheet.rows.front().mark.status; };
  return notes.size() > 1 && std::ranges::all_of(sheet.rows, like_first) ? "all " + sheet.rows.front().status()
                                                                         : join(notes, "; ");
}

std::string csv_text(const std::string& text) {
  std::string field = spreadsheet_would_change(text) ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string class_csv(const Selection& exercises, const std::vector<Sheet>& sheets) {
  std::string csv = "\xEF\xBB\xBFstudent,points,out_of";
  for (const Exercise* exercise : exercises) csv += ",exercise " + exercise->id;
  csv += ",attention\r\n";
  for (const Sheet& sheet : sheets) {
    csv += fmt::format("{},{},{}", csv_text(sheet.student), sheet.points(), sheet.most_points());
    for (const Sheet::Row& row : sheet.rows) {
      csv += row.mark.status == Status::kUnmarked ? "," : fmt::format(",{}", row.points());
    }
    csv += fmt::format(",{}\r\n", csv_text(needs_attention(sheet)));
  }
  return csv;
}

std::string junit_xml(const std::vector<Sheet>& sheets) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"Tilewright\">\n";
  for (const Sheet& sheet : sheets) {
    std::string cases;
    std::map<std::string, int> counts;
    for (const Sheet::Row& row : sheet.rows) {
      const std::string element = junit_element(row.mark.status);
      ++counts[element];
      cases += fmt::format(R"(    <testcase classname="{}" name="{} {}">)", escape_markup(sheet.student),
                           row.exercise->id, escape_markup(row.exercise->title));
      if (!element.empty())
        cases +=
            fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, row.status(), escape_markup(row.mark.feedback));
      cases += "</testcase>\n";
    }
    text += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n",
                        escape_markup(sheet.student), sheet.rows.size(), counts["failure"], counts["error"], cases);
  }
  return text + "</testsuites>\n";
}

}  // namespace tw::cli
