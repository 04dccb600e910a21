#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

/// Checks that `text` contains `part`, and shows the text if it does not. `text` is evaluated once, so it may run a
/// command.
#define CHECK_SAYS(text, part) CHECK(tw::test::Search(text, part))

namespace tw::test {

/// True if the part was found. doctest prints it as the whole text.
class Search {
 public:
  Search(std::string_view text, std::string_view part) : text_(text), found_(text_.find(part) != std::string::npos) {}

  explicit operator bool() const { return found_; }
  friend doctest::String toString(const Search& search) { return search.text_.c_str(); }

 private:
  std::string text_;
  bool found_;
};

}  // namespace tw::test
