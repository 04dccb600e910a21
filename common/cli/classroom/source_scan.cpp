#include "cli/classroom/source_scan.hpp"

#include <algorithm>
#include <cctype>

#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// Cuts source into words, literals and single signs, once lines that end in a backslash have been joined.
class Lexer {
 public:
  explicit Lexer(std::string_view source) {
    for (const std::string& line : split_lines(source)) {
      line_starts_.push_back(text_.size());
      const std::size_t last = line.find_last_not_of(" \t\f\v");
      text_ += last != std::string::npos && line[last] == '\\' ? line.substr(0, last) : line + "\n";
    }
    std::ranges::replace(text_, '\r', '\n');
    text_ += '\n';
  }

  int line() const { return static_cast<int>(std::ranges::upper_bound(line_starts_, start_) - line_starts_.begin()); }

  /// Empty at the end. The end of a line is a token.
  std::string next() {
    skip_blanks();
    start_ = at_;
    if (at_ == text_.size()) return "";
    const char first = text_[at_++];
    if (first == '%' && text_[at_] == ':') {
      ++at_;
      return "#";
    }
    if (first == '"' || first == '\'') skip_literal(first);
    if (in_word(first)) skip_word(std::isdigit(static_cast<unsigned char>(first)) != 0);
    return text_.substr(start_, at_ - start_);
  }

  /// Reads "name" or <name>; empty if neither follows.
  std::string header_name() {
    skip_blanks();
    if (text_[at_] != '"' && text_[at_] != '<') return "";
    const std::size_t first = at_ + 1;
    at_ = text_.find_first_of(text_[at_] == '<' ? ">\n" : "\"\n", first);
    return text_[at_] == '\n' ? "" : text_.substr(first, at_++ - first);
  }

 private:
  bool sees(std::string_view sign) const { return text_.compare(at_, sign.size(), sign) == 0; }
  void skip_past(const std::string& end) {
    at_ = std::min(text_.find(end, at_), text_.size() - end.size()) + end.size();
  }

  void skip_blanks() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0') {
        ++at_;
      } else if (c == '/' && sees("//")) {
        at_ = text_.find('\n', at_);
      } else if (c == '/' && sees("/*")) {
        at_ += 2;
        skip_past("*/");
      } else {
        return;
      }
    }
  }

  void skip_literal(char quote) {
    while (text_[at_] != '\n' && text_[at_] != quote) at_ += text_[at_] == '\\' && text_[at_ + 1] != '\n' ? 2 : 1;
    if (text_[at_] == quote) ++at_;
  }

  void skip_word(bool number) {
    while (in_word(text_[at_]) || (number && text_[at_] == '\'' && in_word(text_[at_ + 1]))) ++at_;
    if (text_[at_] != '"' ||
        !std::set<std::string>{"R", "LR", "uR", "UR", "u8R"}.contains(text_.substr(start_, at_ - start_)))
      return;
    constexpr std::size_t kLongestDelimiter = 16;
    const std::size_t open = text_.find('(', at_);
    if (open - at_ <= kLongestDelimiter + 1) skip_past(")" + text_.substr(at_ + 1, open - at_ - 1) + "\"");
  }

  std::string text_;
  std::vector<std::size_t> line_starts_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
};

}  // namespace

SourceScan scan_source(std::string_view source) {
  SourceScan scan;
  Lexer lexer(source);
  std::string before = "\n", directive;
  for (std::string token = lexer.next(); !token.empty(); before = token, token = lexer.next()) {
    if (directive == "define" || directive == "undef") scan.macros.insert(token);
    directive = before == "# at the start" ? token : "";
    if (token == "#" && before == "\n") token = "# at the start";
    if (directive == "include" || directive == "include_next" || directive == "import") {
      scan.includes.push_back({lexer.header_name(), lexer.line()});
    } else if (in_word(token.front()) && token.back() != '"') {
      scan.names.try_emplace(token, lexer.line());
    }
  }
  std::erase_if(scan.macros, [&](const std::string& name) { return !scan.names.contains(name); });
  return scan;
}

}  // namespace tw::cli
