#include "cli/classroom/course_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/classroom/source_scan.hpp"
#include "cli/command.hpp"
#include "cli/course/marked_source.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {

bool precedes(const Exercise& first, const Exercise& second) {
  const auto place = [](const Exercise& e) {
    return std::pair(leading_integer(e.id), leading_integer(e.id.substr(3)));
  };
  return place(first) < place(second);
}

Selection select_list(const Course& course, const std::string& list) {
  std::set<const Exercise*> named;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t dash = item.find('-');
    const std::string from(trim(item.substr(0, dash))), to(trim(item.substr(dash + 1)));  // The same without a dash.
    if (from.empty() || to.empty()) throw Error(fmt::format("'{}' is no list such as 01-06 or 04,09.1-09.3", list));
    const Exercise &first = *course.select({from}).front(), &last = *course.select({to}).back();
    if (precedes(last, first)) throw Error(fmt::format("the range '{}' runs backwards", item));
    for (const Exercise* exercise : course.all()) {
      if (!precedes(*exercise, first) && !precedes(last, *exercise)) named.insert(exercise);
    }
  }
  Selection selection = course.all();
  std::erase_if(selection, [&](const Exercise* exercise) { return !named.contains(exercise); });
  return selection;
}

std::string list_ids(const Selection& exercises) {
  std::vector<std::string> ids(exercises.size());
  std::ranges::transform(exercises, ids.begin(), &Exercise::id);
  return join(ids, ", ");
}

CourseFiles::CourseFiles(const fs::path& root) : root_(root), course_(root) {
  for (const Exercise* exercise : course_.all()) {
    learner_files_.emplace(path_of(exercise->learner_file), exercise);
    solution_files_.emplace(path_of(exercise->solution_file), exercise);
  }
}

Paths CourseFiles::below(const std::string& path) const {
  if (!fs::is_directory(root_ / path)) return fs::exists(root_ / path) ? Paths{path} : Paths{};
  Paths paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / path)) {
    const std::string name = entry.path().filename();
    const bool litter = name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
                        name.ends_with(".orig") || name == "__pycache__";
    if (!litter) paths.merge(below(path_of(entry.path())));
  }
  return paths;
}

const std::string& CourseFiles::text(const std::string& path) {
  if (const auto known = texts_.find(path); known != texts_.end()) return known->second;
  if (learner_files_.contains(path)) return texts_[path] = MarkedSource(*learner_files_.at(path)).starter();
  if (const Exercise* exercise = answered_by(path)) return texts_[path] = MarkedSource(*exercise).solution();
  return texts_[path] = read_file(root_ / path);
}

std::string CourseFiles::resolve(const std::string& name, const std::string& from) const {
  for (const fs::path& folder : {fs::path(from).parent_path(), {"common/include"}, {"common"}, {"solutions"}}) {
    const fs::path path = (folder / name).lexically_normal();
    std::error_code ignored;
    const bool inside = path.is_relative() && *path.begin() != "..";
    if (inside && (learner_files_.contains(path) || fs::is_regular_file(root_ / path, ignored))) return path;
  }
  return "";
}

const Paths& CourseFiles::includes(const std::string& path) {
  if (const auto known = includes_.find(path); known != includes_.end()) return known->second;
  Paths paths;
  for (const Include& include : scan_source(text(path)).includes) paths.insert(resolve(include.name, path));
  // A hand-out may have the starter in this header's place.
  if (const Exercise* exercise = answered_by(path)) paths.merge(Paths(includes(path_of(exercise->learner_file))));
  paths.erase("");
  return includes_[path] = paths;
}

Paths CourseFiles::closure(Paths paths) {
  for (std::vector<std::string> unvisited(paths.begin(), paths.end()); !unvisited.empty();) {
    const std::string path = unvisited.back();
    unvisited.pop_back();
    for (const std::string& next : includes(path)) {
      if (paths.insert(next).second) unvisited.push_back(next);
    }
  }
  return paths;
}

const Paths& CourseFiles::needs(const Exercise& exercise) {
  if (const auto known = needs_.find(exercise.id); known != needs_.end()) return known->second;
  Paths first = includes(path_of(exercise.solution_file));
  first.insert({path_of(exercise.check_file), path_of(exercise.learner_file)});
  return needs_[exercise.id] = closure(first);
}

const Exercise* CourseFiles::answered_by(const std::string& path) const {
  const auto found = solution_files_.find(path);
  return found == solution_files_.end() ? nullptr : found->second;
}

}  // namespace tw::cli
