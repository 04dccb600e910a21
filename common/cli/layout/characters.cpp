#include "cli/layout/characters.hpp"

#include "cli/support/unicode.hpp"

namespace tw::cli::calculator {
namespace {

char plain_twin(char32_t code) {
  if (code > U' ' && code < 0x7F) return static_cast<char>(code);
  if (code >= U'！' && code <= U'～') return static_cast<char>(code - U'！' + U'!');
  const auto among = [code](std::u32string_view set) { return set.find(code) != std::u32string_view::npos; };
  if (among(U" \t\r\n\u00A0\u2002\u2003\u2009\u200B\u202F\u3000\uFEFF")) return ' ';
  if (among(U"−–‑")) return '-';
  if (among(U"、､")) return ',';
  if (among(U"〈《⟨")) return '<';
  if (among(U"〉》⟩")) return '>';
  return among(U"∘◦") ? 'o' : '\0';
}

}  // namespace

std::vector<Character> read_characters(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    characters.push_back({before.substr(0, before.size() - text.size()), plain_twin(code)});
  }
  return characters;
}

std::string on_one_line(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    if (code == kNotUtf8) {
      result += "\uFFFD";
    } else if (code < U' ' || (code >= 0x7F && code < 0xA0) || code == 0xFEFF) {
      result += ' ';
    } else {
      result += before.substr(0, before.size() - text.size());
    }
  }
  return result;
}

}  // namespace tw::cli::calculator
