#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tw::cli {

struct Include {
  std::string name;  ///< Empty if a macro supplies it.
  int line = 0;
};

/// What a C++ file says outside its comments and strings. Conditions are not evaluated, so both branches count.
struct SourceScan {
  std::vector<Include> includes;
  std::set<std::string> macros;      ///< Those that it defines or undefines.
  std::map<std::string, int> names;  ///< Each identifier, with the line of its first use.
};

SourceScan scan_source(std::string_view source);

}  // namespace tw::cli
