#pragma once

#include <string>
#include <string_view>

namespace tw::cli {

/// Text as it must be written in an element, or a double-quoted attribute, of HTML, SVG or other XML.
std::string escape_markup(std::string_view text);

}  // namespace tw::cli
