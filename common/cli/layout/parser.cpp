// expression = layout {"o" layout}
// layout     = term [":" term]
// term       = number | "_" | "(" list ")" | "<" list ">" | pointer | name ["<" list ">"] ["{}"] ["(" list ")"]

#include <fmt/format.h>

#include <algorithm>

#include "cli/layout/characters.hpp"
#include "cli/layout/syntax.hpp"

namespace tw::cli::calculator {
namespace {

using Kind = Expression::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Parser {
 public:
  explicit Parser(std::string_view text) : characters_(read_characters(text)) {}

  Expression whole() {
    Expression result = expression();
    accept(';');
    if (peek() != kEnd) unexpected("the end of the expression");
    return result;
  }

 private:
  static constexpr char kEnd = '\n';  // No character reads as this.

  char at(std::size_t ahead = 0) const {
    return position_ + ahead < characters_.size() ? characters_[position_ + ahead].plain : kEnd;
  }
  int column() const { return static_cast<int>(position_) + 1; }

  char peek() {
    while (at() == ' ') ++position_;
    return at();
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++position_;
    return true;
  }

  void expect(char wanted) {
    if (!accept(wanted)) unexpected(fmt::format("'{}'", wanted));
  }

  [[noreturn]] void unexpected(const std::string& wanted) {
    if (peek() == kEnd) throw Refusal(fmt::format("expected {}, but the text ends", wanted), column());
    const std::string_view found = characters_[position_].bytes;
    if (on_one_line(found) != found) {
      throw Refusal(fmt::format("byte 0x{:02X} is not UTF-8 text", static_cast<unsigned char>(found[0])), column());
    }
    if (at() == '?') throw Refusal("'?' stands for a run-time value: write a number in its place", column());
    if (at() == '@') throw Refusal("strides such as 1@0 give coordinates; only offsets are calculated", column());
    throw Refusal(fmt::format("expected {}, but found '{}'", wanted, found), column());
  }

  void descend() {
    if (++depth_ > kMaxNesting) throw Refusal(fmt::format("nested more than {} deep", kMaxNesting), column());
  }

  bool at_compose() { return peek() == 'o' && !is_letter(at(1)); }

  Expression expression() {
    Expression left = layout();
    if (!at_compose()) return left;
    Expression call{Kind::kCall, column(), 0, " o "};
    descend();
    ++position_;
    call.arguments.push_back(std::move(left));
    call.arguments.push_back(expression());
    --depth_;
    return call;
  }

  Expression layout() {
    Expression shape = term();
    if (peek() != ':') return shape;
    Expression call{Kind::kCall, column(), 0, ":"};
    ++position_;
    call.arguments.push_back(std::move(shape));
    call.arguments.push_back(term());
    accept_final_colon();
    return call;
  }

  // print_tensor ends its first line with one.
  void accept_final_colon() {
    const std::size_t before = position_;
    if (!accept(':') || peek() != kEnd) position_ = before;
  }

  Expression term() {
    const char first = peek();
    if (first == '(' || first == '<') {
      Expression call{Kind::kCall, column(), 0, first == '(' ? "()" : "<>"};
      call.arguments = list();
      return call;
    }
    if (is_letter(first) && !at_compose()) return named();
    const int start = column();
    if (first == '_') {
      ++position_;
      if (!is_digit(at()) && at() != '-') return {Kind::kUnderscore, start};
    }
    Expression result{Kind::kNumber, start, number()};
    accept_braces();
    return result;
  }

  std::int64_t number() {
    const bool negative = accept('-');
    if (!is_digit(peek())) unexpected(negative ? "a number" : "a number, a bracket or a name");
    const int start = column();
    std::int64_t result = 0;
    for (; is_digit(at()); ++position_) {
      const int digit = at() - '0';
      if (result > (INT64_MAX - digit) / 10) throw Refusal("the number does not fit in 64 bits", start);
      result = (result * 10) + digit;
    }
    return negative ? -result : result;
  }

  std::vector<Expression> list() {
    const char closer = peek() == '(' ? ')' : '>';
    descend();
    ++position_;
    std::vector<Expression> items;
    do {
      items.push_back(expression());
    } while (accept(',') && (items.size() > 1 || peek() != closer));  // Python writes a tuple of one as `(8,)`.
    if (!accept(closer)) unexpected(fmt::format("',' or '{}'", closer));
    --depth_;
    return items;
  }

  void accept_braces() {
    if (accept('{')) expect('}');
  }

  // Words may be joined by dots, `::`, hyphens or blanks: `ldmatrix.x4 dst-bits`.
  std::string name() {
    std::string text;
    while (true) {
      while (is_letter(at()) || is_digit(at()) || at() == '_' || at() == '.' || at() == '-') {
        text += at();
        ++position_;
      }
      if (at() == ':' && at(1) == ':') {
        position_ += 2;
      } else if (!is_letter(peek()) || at_compose()) {
        return text;
      }
      const bool is_namespace = text == "cute" || text == "tw" || text == "value" || text == "cutlass";
      text += '.';
      if (is_namespace) text.clear();
    }
  }

  // The rest of `smem_ptr[16b](0x7f00)`.
  Expression pointer(int start) {
    expect('[');
    const std::int64_t bits = number();
    for (const char wanted : {'b', ']', '('}) expect(wanted);
    while (is_letter(peek()) || is_digit(at()) || at() == '.') ++position_;
    expect(')');
    return {Kind::kPointer, start, bits};
  }

  Expression named() {
    Expression result{Kind::kName, column()};
    result.name = name();
    if (result.name.ends_with("ptr")) return pointer(result.column);
    if (peek() == '<') result.arguments = list();
    if (at() == '_' && is_letter(at(1))) {  // `Sw<3,4,3>_smem_ptr[16b](0x7f00)` is a swizzle of that pointer.
      ++position_;
      return swizzled_pointer(std::move(result));
    }
    if (at() == '.' || (at() == ':' && at(1) == ':')) result.name += name();
    accept_braces();
    if (peek() == '(') {  // `upcast<2>(L)` is `upcast(L,2)`.
      std::vector<Expression> arguments = list();
      result.arguments.insert(result.arguments.begin(), arguments.begin(), arguments.end());
    }
    if (!result.arguments.empty()) result.kind = Kind::kCall;
    return result;
  }

  Expression swizzled_pointer(Expression swizzle) {
    const int start = column();
    if (!name().ends_with("ptr")) throw Refusal("expected a pointer such as smem_ptr[16b](0x400)", start);
    swizzle.kind = Kind::kCall;
    return {Kind::kCall, start, 0, " o ", {std::move(swizzle), pointer(start)}};
  }

  std::vector<Character> characters_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

/// East Asian characters, whose UTF-8 starts with one of these bytes, take two cells of a terminal.
std::size_t cells_of(const std::string& shown) {
  const auto lead = static_cast<unsigned char>(shown.front());
  return lead >= 0xE3 && shown != "\uFFFD" ? 2 : 1;
}

}  // namespace

Expression parse(std::string_view text) {
  if (text.size() > kMaxInputBytes) throw Refusal(fmt::format("an expression can be {} bytes at most", kMaxInputBytes));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') != std::string_view::npos) {
    throw Refusal("the text seems to be UTF-16: save it as UTF-8");
  }
  return Parser(text).whole();
}

std::string point_at(std::string_view text, int column) {
  constexpr int kContext = 70;
  const std::vector<Character> characters = read_characters(text);
  const int count = static_cast<int>(characters.size());
  const int first = std::max(0, column - 1 - kContext);
  const int end = std::min(count, first + kContext + 30);
  std::string line = first > 0 ? "..." : "";
  std::size_t indent = line.size();
  for (int i = first; i < end; ++i) {
    const std::string shown = on_one_line(characters[i].bytes);
    line += shown;
    if (i < column - 1) indent += cells_of(shown);
  }
  return fmt::format("  {}{}\n  {}^", line, end < count ? "..." : "", std::string(indent, ' '));
}

}  // namespace tw::cli::calculator
