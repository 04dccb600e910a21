#include "cli/classroom/leaks.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "cli/course/marked_source.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr std::size_t kPhraseTokens = 10;
constexpr std::size_t kFewestPhrases = 12;  // A shorter answer is repeated by chance.
// Neighbouring kernels of the course share up to half of an answer's phrases without giving it away.
constexpr double kTellingShare = 0.6;

/// A digest of each run of kPhraseTokens words and signs.
std::unordered_set<std::uint64_t> phrases_of(std::string_view text) {
  std::vector<std::uint64_t> tokens;
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (const std::string& line : split_lines(text)) {
    const char* end = line.data() + std::min(line.find("//"), line.size());
    for (const char* at = line.data(); at < end;) {
      const char* start = at++;
      if (*start == ' ' || *start == '\t') continue;
      while (in_word(*start) && at < end && in_word(*at)) ++at;
      tokens.push_back(std::hash<std::string_view>{}({start, at}));
    }
  }
  std::unordered_set<std::uint64_t> phrases;
  for (std::size_t i = 0; i + kPhraseTokens <= tokens.size(); ++i) {
    phrases.insert(
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(&tokens[i]), kPhraseTokens * sizeof tokens[i]}));
  }
  return phrases;
}

}  // namespace

Leaks::Leaks(CourseFiles& files) : exercises_(files.course().all()) {
  for (const Exercise* exercise : exercises_) {
    const std::unordered_set<std::uint64_t> given = phrases_of(files.starter(*exercise));
    std::size_t& count = phrase_counts_[exercise];
    for (const std::string& answer : MarkedSource(*exercise).answers()) {
      for (const std::uint64_t phrase : phrases_of(answer)) {
        const auto [first, last] = phrases_.equal_range(phrase);
        const bool known = std::any_of(first, last, [&](const auto& entry) { return entry.second == exercise; });
        if (known || given.contains(phrase)) continue;
        phrases_.emplace(phrase, exercise);
        ++count;
      }
    }
  }
}

Selection Leaks::shown_by(const std::string& path, std::string_view text) const {
  std::map<const Exercise*, std::size_t> found;
  for (const std::uint64_t phrase : phrases_of(text)) {
    for (auto [entry, end] = phrases_.equal_range(phrase); entry != end; ++entry) ++found[entry->second];
  }
  Selection shown = exercises_;
  std::erase_if(shown, [&](const Exercise* exercise) {
    const std::size_t count = phrase_counts_.at(exercise);
    const bool repeated = count >= kFewestPhrases && found[exercise] >= kTellingShare * count;
    return !repeated && std::ranges::find(exercise->also_in, path) == exercise->also_in.end();
  });
  return shown;
}

}  // namespace tw::cli
