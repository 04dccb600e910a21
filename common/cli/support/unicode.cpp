#include "cli/support/unicode.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

namespace tw::cli {
namespace {

bool is_control(char32_t code) {
  const bool reorders = code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
                        (code >= 0x2066 && code <= 0x2069);
  return reorders || (code < U' ' && code != U'\t' && code != U'\n') || (code >= 0x7F && code < 0xA0);
}

}  // namespace

char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const int length = std::countl_one(lead);
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() + 1 < static_cast<std::size_t>(length)) return kNotUtf8;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(0, length - 1)) {
    if ((next & 0xC0) != 0x80) return kNotUtf8;
    code = (code << 6) | (next & 0x3F);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  if (code < kSmallest[length] || code > 0x10FFFF || surrogate || code == 0xFFFE || code == 0xFFFF) return kNotUtf8;
  text.remove_prefix(length - 1);
  return code;
}

std::string printable(std::string_view text, Controls controls) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    if (code != kNotUtf8 && !is_control(code)) {
      shown += before.substr(0, before.size() - text.size());
    } else if (code == kNotUtf8 || controls == Controls::kReplaced) {
      shown += "\uFFFD";
    } else {
      shown += fmt::format("<U+{:04X}>", std::uint32_t{code});
    }
  }
  return shown;
}

}  // namespace tw::cli
