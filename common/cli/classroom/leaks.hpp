#pragma once

#include <cstdint>
#include <unordered_map>

#include "cli/classroom/course_files.hpp"

namespace tw::cli {

/// Finds files that give an exercise away: those that repeat most of what its solution adds to its starter, whatever
/// their spacing and comments, and those that its `also_in` names.
class Leaks {
 public:
  explicit Leaks(CourseFiles& files);

  /// The exercises whose answers a file shows, in the course's order.
  Selection shown_by(const std::string& path, std::string_view text) const;

 private:
  Selection exercises_;
  std::unordered_multimap<std::uint64_t, const Exercise*> phrases_;
  std::map<const Exercise*, std::size_t> phrase_counts_;
};

}  // namespace tw::cli
