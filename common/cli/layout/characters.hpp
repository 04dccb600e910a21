#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tw::cli::calculator {

/// One character of the input.
struct Character {
  std::string_view bytes;
  char plain;  ///< The ASCII character that it stands for; a space for any kind of blank, and 0 if there is none.
};

/// Splits UTF-8 text, and reads full-width forms, typographic minus signs and the like as their ASCII twins.
/// A byte that is not UTF-8 becomes a character of its own.
std::vector<Character> read_characters(std::string_view text);

/// `text` with control characters turned to spaces and broken UTF-8 to U+FFFD: fit for a terminal or for XML.
std::string on_one_line(std::string_view text);

}  // namespace tw::cli::calculator
