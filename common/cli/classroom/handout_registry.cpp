#include "cli/classroom/handout_registry.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace tw::cli {

std::string handout_registry(const std::string& registry, const std::vector<RegistryEntry>& entries, int hints) {
  toml::table chapter = toml::parse(registry);
  toml::array kept;
  for (toml::node& node : *chapter["exercise"].as_array()) {
    toml::table& exercise = *node.as_table();
    const auto entry = std::ranges::find(entries, exercise["folder"].value_or(std::string()), &RegistryEntry::folder);
    if (entry == entries.end()) continue;
    for (const char* key : {"wrong", "tour", "also_in"}) exercise.erase(key);
    exercise.insert_or_assign("source", entry->starter);

    toml::array& given = *exercise["hints"].as_array();
    given.truncate(hints);
    if (given.empty()) given.push_back("This course gives no hints. Read the lesson again, or ask your instructor.");

    toml::array builds_on;
    for (const std::string& path : entry->builds_on) builds_on.push_back(path);
    if (!builds_on.empty()) exercise.insert("builds_on", builds_on);
    kept.push_back(exercise);
  }
  chapter.erase("figure");
  chapter.insert_or_assign("exercise", kept);
  std::ostringstream text;
  text << toml::toml_formatter(chapter, toml::format_flags::none) << '\n';  // CMake wants no indentation.
  return text.str();
}

}  // namespace tw::cli
