#include <fmt/format.h>

#include <algorithm>

#include "cli/running/diagnosis.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr std::size_t kLongestMessage = 400;
constexpr std::size_t kNone = std::string::npos;

struct Place {
  fs::path file;
  int line = 0;
  int column = 0;
};

/// Reads g++'s "file:3:7" and "file:3", or nvcc's "file(3)".
Place parse_place(std::string text, const fs::path& folder) {
  std::vector<int> numbers;
  if (text.ends_with(')')) text.pop_back();
  while (true) {
    const std::size_t at = text.find_last_not_of("0123456789");
    if (at == kNone || at + 1 == text.size() || (text[at] != ':' && text[at] != '(')) break;
    numbers.insert(numbers.begin(), leading_integer(text.substr(at + 1)));
    text.erase(at);
  }
  if (numbers.empty()) return {};
  return {(folder / text).lexically_normal(), numbers[0], numbers.size() > 1 ? numbers[1] : 0};
}

/// Reads g++'s "file:3:7:   required from here". It indents the text of a backtrace, and no other.
Place gcc_backtrace_place(const std::string& line, const fs::path& folder) {
  const std::size_t end = line.find(":   ");
  return end == kNone ? Place{} : parse_place(line.substr(0, end), folder);
}

/// Reads nvcc's "instantiation of ... at line 3 of file", and its "file(3): note: called from".
Place nvcc_backtrace_place(const std::string& line, const fs::path& folder) {
  if (const std::size_t note = line.find("): note"); note != kNone) return parse_place(line.substr(0, note), folder);
  const std::size_t at = line.rfind(" at line ");
  const std::size_t of = line.find(" of ", at);
  if (of == kNone) return {};
  return {(folder / trim(line.substr(of + 4))).lexically_normal(), leading_integer(line.substr(at + 9)), 0};
}

/// Where ": error" begins in a line that reports one. Quoted source lines are indented, and never do.
std::size_t error_position(const std::string& line) {
  if (line.starts_with(' ')) return kNone;
  return std::min({line.find(": error"), line.find(": fatal error"), line.find(": catastrophic error")});
}

std::string shorten(std::string text) {
  if (text.size() > kLongestMessage) text.replace(kLongestMessage, kNone, " [...]");
  return text;
}

/// Looks at the code alone, up to any comment or string.
bool has_foreign_character(std::string_view line) {
  line = line.substr(0, std::min({line.find("//"), line.find("/*"), line.find('"')}));
  return std::ranges::any_of(line, [](unsigned char byte) { return byte >= 0x80; });
}

/// The algebra stops the compiler by calling refuse("why"), and the compiler speaks only of the call.
std::optional<std::string> refusal_at(const Place& place) {
  const std::string line = source_excerpt(place.file, place.line, 0), opening = "refuse(\"";
  const std::size_t start = line.find(opening), end = line.find("\")", start);
  if (end == kNone) return std::nullopt;
  return "refused: " + line.substr(start + opening.size(), end - start - opening.size());
}

Problem problem_without_place(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) {
    if (const std::size_t at = line.find("undefined reference to"); at != kNone) {
      return {"compile", shorten(line.substr(at)) + "\nIt is declared and used, but never defined."};
    }
    if (line.starts_with("ptxas") && contains(line, "error")) return {"compile", shorten(line)};
  }
  return {"compile", first_lines(lines, 20)};
}

/// Searches the backtrace of the error at `index`: g++ prints it before the error, nvcc after.
std::optional<Place> place_in_subject(const std::vector<std::string>& lines, std::size_t index, const fs::path& subject,
                                      const fs::path& folder) {
  for (std::size_t i = index; i-- > 0;) {
    if (Place place = gcc_backtrace_place(lines[i], folder); place.file == subject) return place;
  }
  for (std::size_t i = index + 1; i < lines.size() && error_position(lines[i]) == kNone; ++i) {
    if (Place place = nvcc_backtrace_place(lines[i], folder); place.file == subject) return place;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Problem> encoding_problem(std::string_view text, const fs::path& file) {
  const auto problem = [&](const char* message, std::size_t line) {
    return Problem{"file", message, file, static_cast<int>(line)};
  };
  // In UTF-16 every second byte of code is zero. A stray one does no harm.
  const bool many_zeros = std::cmp_greater(8 * std::ranges::count(text, '\0'), text.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || many_zeros) {
    return problem("This file is saved as UTF-16, which compilers cannot read. Save it as UTF-8.", 0);
  }
  const std::vector<std::string> lines = split_lines(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (!line.ends_with('\\') || !contains(line, "//")) continue;
    if (static_cast<unsigned char>(line[line.size() - 2]) >= 0x80) {
      return problem(
          "This comment ends in the byte 0x5C, as some Shift-JIS, GBK and Big5 characters do. The compiler takes it "
          "for a backslash, and drops the next line. Save the file as UTF-8.",
          i + 1);
    }
    const std::string_view next = i + 1 < lines.size() ? trim(lines[i + 1]) : "";
    const bool may_be_in_string = contains(line.substr(0, line.find("//")), "\"");
    if (!next.empty() && !next.starts_with("//") && !may_be_in_string) {
      return problem("This comment ends in a backslash, so the compiler drops the next line.", i + 1);
    }
  }
  return std::nullopt;
}

Problem compiler_problem(const std::string& output, const fs::path& subject, const fs::path& compiler_folder,
                         const fs::path& quotable) {
  const std::vector<std::string> lines = split_lines(output);
  std::vector<std::size_t> errors;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t at = error_position(lines[i]);
    const Place place = at == kNone ? Place{} : parse_place(lines[i].substr(0, at), compiler_folder);
    if (place.line > 0 && is_within(fs::absolute(place.file), quotable)) errors.push_back(i);
  }
  if (errors.empty()) return problem_without_place(lines);
  // g++ announces a failed constant expression first, and gives the cause as a second error.
  if (errors.size() > 1 && contains(lines[errors[0]], "non-constant condition")) errors.erase(errors.begin());

  const std::string& line = lines[errors[0]];
  const std::size_t at = error_position(line);
  Place place = parse_place(line.substr(0, at), compiler_folder);
  std::string message = shorten(line.substr(std::min(line.find(": ", at + 2), line.size() - 2) + 2));
  if (const auto reason = refusal_at(place); reason && contains(message, "constexpr")) message = *reason;
  if (place.file != subject) {
    if (const std::optional<Place> cause = place_in_subject(lines, errors[0], subject, compiler_folder)) {
      message += fmt::format("\nYour line leads to {}:{}\n{}", display_path(place.file), place.line,
                             source_excerpt(place.file, place.line, 0));
      place = *cause;
    }
  }
  if (message.ends_with('\n')) message.pop_back();
  if (has_foreign_character(source_excerpt(place.file, place.line, 0))) {
    message += "\nThis line has a character that is not ASCII, perhaps a full-width sign or a no-break space.";
  }
  if (errors.size() > 1) message += fmt::format("\n({} after this one)", count_of(errors.size() - 1, "error"));
  return {"compile", message, place.file, place.line, place.column};
}

std::string source_excerpt(const fs::path& file, int line, int column) {
  const std::vector<std::string> lines = split_lines(normalise_newlines(read_file_or_empty(file)));
  if (line < 1 || std::cmp_greater(line, lines.size())) return "";
  std::string text;
  for (const char c : lines[line - 1]) text += c == '\t' ? std::string(8 - text.size() % 8, ' ') : std::string(1, c);
  std::string excerpt = fmt::format("{:>5} | {}\n", line, shorten(text));
  if (column > 0 && std::cmp_less(column, kLongestMessage)) excerpt += fmt::format("      | {:>{}}\n", "^", column);
  return excerpt;
}

}  // namespace tw::cli
