#include "cli/running/test_needs.hpp"

#include <set>
#include <string_view>

#include "cli/support/text.hpp"

namespace tw::cli {

std::vector<std::string> files_named_by_tests(const std::string& tests, const std::string& outputs) {
  // CTest quotes the checkout's own path in several ways, so only what follows it is read. Our names need no quoting.
  constexpr std::string_view kFolder = "/build/";
  std::set<std::string> named;
  for (std::size_t at = tests.find(kFolder); at != std::string::npos; at = tests.find(kFolder, at + 1)) {
    const std::size_t start = at + kFolder.size();
    named.insert(tests.substr(start, tests.find_first_of(" \"':;\n", start) - start));
  }
  std::vector<std::string> files;
  for (const std::string& line : split_lines(outputs)) {
    const std::string output = line.substr(0, line.rfind(": "));
    if (named.contains(output)) files.push_back(output);
  }
  return files;
}

}  // namespace tw::cli
