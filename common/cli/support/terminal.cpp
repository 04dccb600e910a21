#include "cli/support/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/support/environment.hpp"

namespace tw::cli {
namespace {

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && environment_variable("TERM") != "dumb"; }

/// Counts UTF-8 characters, and skips the escape sequences of styled().
std::size_t visible_width(std::string_view text) {
  std::size_t width = 0;
  bool in_escape = false;
  for (const char c : text) {
    in_escape = in_escape || c == '\033';
    if (!in_escape && (c & 0xC0) != 0x80) ++width;
    in_escape = in_escape && c != 'm';
  }
  return width;
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool enabled = is_terminal(STDOUT_FILENO) && environment_variable("NO_COLOR").empty();
  return enabled ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text) : std::string(text);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::size_t first_number) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], visible_width(row[i]));
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - visible_width(row[i]), ' ');
      line += (i < first_number ? row[i] + padding : padding + row[i]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    table += (table.empty() ? styled(Style::kBold, line) : line) + "\n";
  }
  return table;
}

ProgressLine::~ProgressLine() {
  if (is_terminal(STDERR_FILENO)) std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (is_terminal(STDERR_FILENO)) {
    fmt::print(stderr, "\rtw: {}\033[K", text);
  } else if (now - last_shown_ >= std::chrono::seconds(10)) {
    fmt::print(stderr, "tw: {}\n", text);
    last_shown_ = now;
  }
}

}  // namespace tw::cli
