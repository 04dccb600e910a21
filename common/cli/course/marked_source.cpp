#include "cli/course/marked_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/command.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

struct Marker {
  std::string kind;  ///< Empty for an ordinary line.
  std::string name;
};

Marker parse_marker(std::string_view line) {
  line = trim(line);
  if (!line.starts_with("// @")) return {};
  line.remove_prefix(4);
  const std::string_view kind = line.substr(0, line.find(' '));
  return {std::string(kind), std::string(trim(line.substr(kind.size())))};
}

/// Uncomments a `//| ` line, keeping its indentation. A formatter may have put a space before the bar.
std::optional<std::string> starter_only_text(const std::string& line) {
  for (const std::string_view prefix : {"//|", "// |"}) {
    std::string_view text = trim(line);
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    if (text.starts_with(' ')) text.remove_prefix(1);
    return text.empty() ? "" : line.substr(0, line.find('/')) + std::string(text);
  }
  return std::nullopt;
}

bool may_be_in_signature(std::string_view line) {
  line = trim(line.substr(0, line.find("//")));
  return !line.empty() && !line.starts_with('#') && !line.ends_with(';') && !line.ends_with('}');
}

}  // namespace

MarkedSource::MarkedSource(std::string_view text, std::string name) : name_(std::move(name)) {
  Marker open;
  std::set<std::string> seen;
  int number = 0;
  const auto require = [&](bool condition, std::string_view message) {
    if (!condition) throw Error(fmt::format("{}:{}: {}", name_, number, message));
  };
  for (const std::string& line : split_lines(normalise_newlines(text))) {
    ++number;
    const Marker marker = parse_marker(line);
    const bool hidden = open.kind == "solution";
    if (marker.kind == "end") {
      require(!open.kind.empty(), "@end has no region to end");
      open = {};
    } else if (!marker.kind.empty()) {
      require(marker.kind == "solution" || marker.kind == "region", "the markers are @solution, @region and @end");
      require(open.kind.empty(), fmt::format("regions do not nest, and '{}' is still open", open.name));
      require(!marker.name.empty() &&
                  marker.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos,
              "a region needs a name of small letters, digits and underscores");
      require(seen.insert(marker.name).second, fmt::format("there are two regions called '{}'", marker.name));
      open = marker;
    } else if (const auto starter_text = starter_only_text(line); starter_text && hidden) {
      lines_.push_back({*starter_text, open.name, true, false});
    } else {
      require(!trim(line).starts_with("//|"), "a //| line belongs inside a @solution region");
      lines_.push_back({line, open.name, !hidden, true});
    }
  }
  require(open.kind.empty(), fmt::format("region '{}' has no @end", open.name));
}

MarkedSource::MarkedSource(const Exercise& exercise)
    : MarkedSource(read_file(exercise.solution_file), display_path(exercise.solution_file)) {}

std::string MarkedSource::starter() const {
  std::string text;
  for (const Line& line : lines_) {
    if (line.in_starter) text += line.text + "\n";
  }
  return text;
}

std::string MarkedSource::solution() const {
  std::string text;
  for (const Line& line : lines_) {
    if (line.in_solution) text += line.text + "\n";
  }
  return text;
}

std::vector<std::string> MarkedSource::answers() const {
  std::map<std::string, std::string> by_region;
  for (const Line& line : lines_) {
    if (!line.in_starter) by_region[line.region] += line.text + "\n";
  }
  std::vector<std::string> texts(by_region.size());
  std::ranges::transform(by_region, texts.begin(), [](const auto& entry) { return entry.second; });
  return texts;
}

std::string MarkedSource::region(const std::string& region_name) const {
  std::vector<Line> shown = lines_;
  std::erase_if(shown, [](const Line& line) { return !line.in_solution; });
  const auto inside = [&](const Line& line) { return line.region == region_name; };
  auto first = std::ranges::find_if(shown, inside);
  if (first == shown.end()) throw Error(fmt::format("{} has no region called '{}'", name_, region_name));
  auto last = std::find_if_not(first, shown.end(), inside);

  // A whole body is easier to read under its signature, which names the parameters.
  if (first != shown.begin() && first[-1].text.ends_with('{') && last != shown.end() && last->text == "}") {
    while (first != shown.begin() && may_be_in_signature(first[-1].text)) --first;
    ++last;
  }
  std::size_t margin = std::string::npos;
  for (auto line = first; line != last; ++line) margin = std::min(margin, line->text.find_first_not_of(' '));
  std::string text;
  for (auto line = first; line != last; ++line) text += line->text.erase(0, margin) + "\n";
  return text;
}

std::string wrong_method_source(const Course& course, const WrongMethod& method) {
  const Exercise& base = course.find(method.solution);
  std::string source = MarkedSource(base).solution();
  for (const auto& [old_text, new_text] : method.replacements) {
    const std::size_t at = source.find(old_text);
    if (at == std::string::npos || source.find(old_text, at + 1) != std::string::npos) {
      throw Error(fmt::format("wrong method '{}': '{}' must occur exactly once in {}, but occurs {}", method.name,
                              old_text, display_path(base.solution_file),
                              at == std::string::npos ? "nowhere" : "more often"));
    }
    source.replace(at, old_text.size(), new_text);
  }
  return source;
}

}  // namespace tw::cli
