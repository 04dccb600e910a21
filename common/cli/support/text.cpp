#include "cli/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace tw::cli {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older, previous(b.size() + 1), row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older = previous;
    previous = row;
  }
  return previous.back();
}

}  // namespace

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part) {
  for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos; at += new_part.size()) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

int leading_integer(std::string_view text) {
  text = trim(text);
  int value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

std::string first_lines(std::vector<std::string> lines, std::size_t count) {
  if (const std::size_t total = lines.size(); total > count) {
    lines.resize(count);
    lines.push_back(fmt::format("[and {}]", count_of(total - count, "more line")));
  }
  return join(lines, "\n");
}

std::string indent(std::string_view text, int spaces) {
  std::string indented;
  for (const std::string& line : split_lines(text)) {
    indented += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : spaces, line);
  }
  return indented;
}

std::string wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::string& line : split_lines(text)) {
    while (line.size() > width && !line.starts_with(' ')) {
      const std::size_t space = line.rfind(' ', width);
      if (space == std::string::npos) break;
      lines.push_back(line.substr(0, space));
      line.erase(0, line.find_first_not_of(' ', space));
    }
    lines.push_back(line);
  }
  return join(lines, "\n");
}

std::string normalise_newlines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return indent(text, 0);
}

std::string with_commas(double value) {
  std::string digits = fmt::format("{:.0f}", value);
  for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string count_of(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) return fmt::format("{} {}", count, plural);
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string closest_match(std::string_view word, const std::vector<std::string>& candidates) {
  std::string best;
  std::size_t best_distance = std::max<std::size_t>(2, word.size() / 3 + 1);
  for (const std::string& candidate : candidates) {
    if (word.size() > 2 * candidate.size()) continue;
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

}  // namespace tw::cli
