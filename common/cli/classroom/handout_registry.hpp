#pragma once

#include <string>
#include <vector>

namespace tw::cli {

/// An exercise of a hand-out. The paths are relative to its root.
struct RegistryEntry {
  std::string folder;
  std::string starter;                 ///< Takes the solution's place, so that `./tw reset` and `list` work as ever.
  std::vector<std::string> builds_on;  ///< The student's other files that its check includes.
};

/// A chapter.toml cut down to these exercises and so many hints. Wrong methods go, since they quote the solutions.
std::string handout_registry(const std::string& registry, const std::vector<RegistryEntry>& entries, int hints);

}  // namespace tw::cli
