#include <fmt/format.h>

#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/course/course.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

[[noreturn]] void refuse(const toml::source_region& where, std::string_view message) {
  throw Error(fmt::format("{}:{}: {}", *where.path, where.begin.line, message));
}

/// A TOML table that refuses unknown keys, missing keys and values of the wrong type.
class Table {
 public:
  Table(const toml::node& node, const std::vector<std::string>& keys) : table_(node.as_table()) {
    if (table_ == nullptr) refuse(node.source(), "expected a table");
    for (const auto& [key, value] : *table_) {
      if (std::ranges::find(keys, key.str()) != keys.end()) continue;
      refuse(value.source(), fmt::format("unknown key '{}'; the keys here are {}", key.str(), join(keys, ", ")));
    }
  }

  bool has(std::string_view key) const { return table_->contains(key); }

  const toml::node& at(std::string_view key) const {
    if (!has(key)) refuse(table_->source(), fmt::format("'{}' is missing", key));
    return *table_->get(key);
  }

  template <class Value>
  Value get(std::string_view key, std::string_view expected) const {
    const std::optional<Value> value = at(key).value_exact<Value>();
    if (!value) refuse(at(key).source(), fmt::format("'{}' must be {}", key, expected));
    return *value;
  }

  std::string text(std::string_view key) const {
    std::string value(trim(get<std::string>(key, "a string")));
    if (value.empty()) refuse(at(key).source(), fmt::format("'{}' is empty", key));
    return value;
  }

  /// The elements of an optional array.
  std::vector<const toml::node*> list(std::string_view key) const {
    std::vector<const toml::node*> elements;
    if (!has(key)) return elements;
    if (!at(key).is_array()) refuse(at(key).source(), fmt::format("'{}' must be an array", key));
    for (const toml::node& element : *at(key).as_array()) elements.push_back(&element);
    return elements;
  }

 private:
  const toml::table* table_;
};

std::vector<std::string> read_strings(const toml::node& node) {
  if (!node.is_array() || !node.is_homogeneous(toml::node_type::string)) {
    refuse(node.source(), "expected an array of strings");
  }
  std::vector<std::string> strings;
  for (const toml::node& element : *node.as_array()) strings.push_back(element.as_string()->get());
  return strings;
}

std::string read_arch(const Table& table) {
  std::string arch = table.text("arch");
  if (!std::set<std::string>{"host", "80", "90", "90a", "100a"}.contains(arch)) {
    refuse(table.at("arch").source(), "'arch' must be host, 80, 90, 90a or 100a");
  }
  return arch;
}

/// The digits before the underscore of "09_pipelining"; empty if the name has another form.
std::string leading_number(const std::string& name) {
  const std::size_t end = name.find_first_not_of("0123456789");
  return end != std::string::npos && name[end] == '_' ? name.substr(0, end) : "";
}

WrongMethod read_wrong_method(const toml::node& node, const std::string& id) {
  const Table table(node, {"name", "solution", "replace", "fails_with"});
  if (!table.has("solution") && !table.has("replace")) refuse(node.source(), "needs 'solution' or 'replace'");
  WrongMethod method{
      table.text("name"), table.has("solution") ? table.text("solution") : id, {}, table.text("fails_with")};
  for (const toml::node* element : table.list("replace")) {
    const std::vector<std::string> pair = read_strings(*element);
    if (pair.size() != 2) refuse(element->source(), R"(each element of 'replace' is ["old text", "new text"])");
    method.replacements.emplace_back(pair[0], pair[1]);
  }
  return method;
}

Exercise read_exercise(const toml::node& node, const fs::path& root, const Chapter& chapter, const std::string& arch) {
  const Table table(node, {"folder", "title", "task", "arch", "points", "hints", "starter_fails_with", "source", "tour",
                           "wrong", "also_in", "builds_on", "needs"});
  const std::string folder = table.text("folder");
  if (leading_number(folder).empty()) refuse(table.at("folder").source(), "'folder' must look like 2_double_buffer");

  Exercise exercise;
  exercise.id = chapter.number + "." + leading_number(folder);
  exercise.name = chapter.name + "/" + folder;
  exercise.title = table.text("title");
  exercise.task = table.text("task");
  exercise.arch = table.has("arch") ? read_arch(table) : arch;
  if (table.has("needs")) {
    exercise.needs = table.text("needs");
    if (exercise.needs != "cutlass") refuse(table.at("needs").source(), "'needs' can only be cutlass");
  }
  exercise.points = static_cast<int>(table.get<std::int64_t>("points", "a whole number"));
  exercise.hints = read_strings(table.at("hints"));
  if (exercise.hints.size() != 3 && !is_handout(root)) {
    refuse(table.at("hints").source(), "an exercise has exactly three hints");
  }
  if (table.has("also_in")) exercise.also_in = read_strings(table.at("also_in"));
  if (table.has("builds_on")) {
    for (const std::string& path : read_strings(table.at("builds_on"))) exercise.builds_on.push_back(root / path);
  }
  exercise.starter_fails_with = table.text("starter_fails_with");
  for (const toml::node* wrong : table.list("wrong")) {
    exercise.wrong_methods.push_back(read_wrong_method(*wrong, exercise.id));
  }
  if (table.has("tour")) {
    const Table tour(table.at("tour"), {"name", "bench", "default", "counter"});
    exercise.rung = {tour.text("name"), tour.text("bench"), tour.get<bool>("default", "true or false"),
                     tour.has("counter") ? tour.text("counter") : ""};
  }

  const char* file = exercise.on_host() ? "kernel.hpp" : "kernel.cuh";
  exercise.learner_file = root / "chapters" / exercise.name / file;
  exercise.check_file = root / "chapters" / exercise.name / (exercise.on_host() ? "check.cpp" : "check.cu");
  exercise.solution_file =
      table.has("source") ? root / table.text("source") : root / "solutions" / exercise.name / file;
  return exercise;
}

}  // namespace

Chapter read_chapter(const fs::path& root, const std::string& name) {
  const fs::path folder = root / "chapters" / name;
  toml::table document;
  try {
    document = toml::parse(read_file(folder / "chapter.toml"), display_path(folder / "chapter.toml"));
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
  const Table table(document, {"title", "arch", "figure", "exercise"});
  Chapter chapter{leading_number(name), name, table.text("title"), {}, {}};
  if (chapter.number.size() != 2) refuse(document.source(), "a chapter's folder must look like 09_pipelining");

  for (const toml::node* node : table.list("figure")) {
    const Table figure(*node, {"file", "layout"});
    chapter.figures.push_back({folder / "figures" / figure.text("file"), read_strings(figure.at("layout"))});
  }
  std::set<std::string> ids;
  for (const toml::node* node : table.list("exercise")) {
    chapter.exercises.push_back(read_exercise(*node, root, chapter, read_arch(table)));
    const std::string& id = chapter.exercises.back().id;
    if (!ids.insert(id).second) refuse(node->source(), fmt::format("there are two exercises numbered {}", id));
  }
  return chapter;
}

}  // namespace tw::cli
