#pragma once

#include <string>
#include <string_view>

namespace tw::cli {

/// U+FFFD, the replacement character.
inline constexpr char32_t kNotUtf8 = 0xFFFD;

/// Takes one code point off the front of `text`, which must not be empty. A byte that begins none is taken alone, and
/// gives kNotUtf8. So do U+FFFE and U+FFFF, which XML forbids.
char32_t take_code_point(std::string_view& text);

/// What printable() makes of a control character.
enum class Controls {
  kSpelledOut,  ///< As in "<U+001B>".
  kReplaced,    ///< By U+FFFD, which any file's name may hold.
};

/// Valid UTF-8 that does nothing but show, in a terminal or in XML. Bytes of other encodings become U+FFFD. Characters
/// that reorder text count as controls; tabs and newlines do not.
std::string printable(std::string_view text, Controls controls = Controls::kSpelledOut);

}  // namespace tw::cli
