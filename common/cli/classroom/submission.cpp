#include "cli/classroom/submission.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/classroom/archive.hpp"
#include "cli/classroom/source_scan.hpp"
#include "cli/command.hpp"
#include "cli/support/text.hpp"
#include "cli/support/unicode.hpp"

namespace tw::cli {
namespace {

constexpr std::uint64_t kLargestSource = 1 << 20;
constexpr std::uint64_t kMostBytes = 256 << 20;  // Of sources and inner zip files together.
constexpr std::size_t kMostEntries = 200'000;
constexpr std::size_t kMostHelpers = 32;
constexpr int kDeepestZip = 3;
constexpr std::size_t kLongestName = 160;

bool is_zip(const fs::path& path) { return lower_case(path.extension().string()) == ".zip"; }

bool is_source(fs::path path) {
  if (lower_case(path.extension().string()) == ".txt") path = path.stem();  // Notepad and mail programs add it.
  return Paths{".cuh", ".hpp", ".h", ".cu", ".inl"}.contains(lower_case(path.extension().string()));
}

/// What archivers, git, editors and ./tw leave behind.
bool is_litter(const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; }

/// The source files of a submission, by their paths inside it.
class Sources {
 public:
  explicit Sources(const fs::path& path) {
    if (fs::is_directory(path)) {
      add_folder(path, "");
    } else if (!fs::is_regular_file(path)) {
      throw Error("it is neither a folder nor a file");
    } else if (is_source(path)) {
      add_file(path, path.filename());
    } else {
      visit_zip_file(path, zip_visitor("", 1));
    }
  }

  Files files;
  Paths too_large;

 private:
  void spend(std::uint64_t bytes) {
    if (bytes > kMostBytes - bytes_)
      throw Error(fmt::format("it unpacks to more than {} MiB of sources", kMostBytes >> 20));
    bytes_ += bytes;
  }

  void count_entry() {
    if (++entries_ > kMostEntries) throw Error(fmt::format("it has more than {} files", with_commas(kMostEntries)));
  }

  void add_source(const ArchiveEntry& entry, const std::string& path) {
    if (entry.bytes > kLargestSource) {
      too_large.insert(path);
      files[path] = "";
      return;
    }
    spend(entry.bytes);
    const std::string text = entry.read();
    files[path] = contains(text, {"\0", 1}) ? text : normalise_newlines(text);  // UTF-16 must stay recognisable.
  }

  void add_file(const fs::path& file, const fs::path& path) {
    if (is_zip(path)) visit_zip_file(file, zip_visitor(path, 1));
    if (is_source(path)) add_source({path, fs::file_size(file), true, [&] { return read_file(file); }}, path);
  }

  void add_folder(const fs::path& folder, const fs::path& prefix) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      count_entry();
      const std::string name = entry.path().filename();
      if (entry.is_symlink() || is_litter(name)) continue;
      if (entry.is_directory()) add_folder(entry.path(), prefix / name);
      if (entry.is_regular_file()) add_file(entry.path(), prefix / name);
    }
  }

  EntryVisitor zip_visitor(const fs::path& prefix, int depth) {
    return [this, prefix, depth](const ArchiveEntry& entry) {
      count_entry();
      const fs::path path = fs::path(replace_all(entry.name, "\\", "/")).lexically_normal();  // Windows writes those.
      if (path.empty() || path == "/") return;
      if (path.is_absolute() || *path.begin() == ".." || path.string().substr(1, 2) == ":/") {
        throw Error(fmt::format("the path {} leaves the zip file's folder", entry.name));
      }
      if (!entry.is_file || std::ranges::any_of(path, is_litter)) return;
      if (is_source(path)) add_source(entry, prefix / path);
      if (!is_zip(path) || depth == kDeepestZip) return;
      spend(entry.bytes);
      visit_zip_bytes(entry.read(), zip_visitor(prefix / path, depth + 1));
    };
  }

  std::uint64_t bytes_ = 0;
  std::size_t entries_ = 0;
};

/// The first comment that says something, by which a file is known when its name and folder say nothing.
std::string opening_comment(const std::string& text) {
  const std::vector<std::string> lines = split_lines(std::string_view(text).substr(0, 1000));
  for (const std::string& line : lines) {
    if (!trim(line).empty() && !contains(line, "@file")) return line.starts_with("//") ? std::string(trim(line)) : "";
  }
  return "";
}

/// How sure it is that a file is the work for an exercise.
enum class Clue { kNone, kOnlyExercise, kOpeningComment, kStep, kChapterAndStep, kWholePath };

Clue clue_from_path(const fs::path& path, const Exercise& exercise) {
  const std::string step = lower_case(fs::path(exercise.name).filename().string());
  const std::string folder = "/" + lower_case(path.parent_path().string()), name = lower_case(path.filename().string());
  if (name.starts_with(exercise.id + ".") || name.starts_with(step + ".")) return Clue::kStep;
  if (!name.starts_with("kernel")) return Clue::kNone;
  if (folder.ends_with("/chapters/" + lower_case(exercise.name))) return Clue::kWholePath;
  if (folder.ends_with("/" + lower_case(exercise.name))) return Clue::kChapterAndStep;
  return folder.ends_with("/" + step) || folder.ends_with("/" + exercise.id) ? Clue::kStep : Clue::kNone;
}

class Finder {
 public:
  Finder(const Sources& sources, CourseFiles& course, const Selection& exercises) : sources_(sources), course_(course) {
    for (const Exercise* exercise : course.course().all())
      comments_[exercise] = opening_comment(course.starter(*exercise));
    for (const auto& [path, text] : sources.files) {
      auto [clue, owners] = owners_of(path, opening_comment(text));
      if (clue == Clue::kNone && exercises.size() == 1 && fs::path(path).filename().string().starts_with("kernel")) {
        std::tie(clue, owners) = std::pair(Clue::kOnlyExercise, exercises);
      }
      std::erase_if(owners, [&](const Exercise* owner) { return std::ranges::count(exercises, owner) == 0; });
      if (owners.size() == 1) candidates_[owners.front()].emplace(rank(clue, path, *owners.front()), path);
    }
  }

  Submission submission() const {
    Submission found;
    for (const auto& [exercise, candidates] : candidates_) found[exercise->id] = choose(*exercise, candidates);
    return found;
  }

 private:
  using Rank = std::tuple<Clue, bool, bool, int>;
  using Candidates = std::multimap<Rank, std::string, std::greater<>>;

  /// Among equal clues: the right name, then an edited file, then the one nearest the top, since copies get tucked
  /// away.
  Rank rank(Clue clue, const fs::path& path, const Exercise& exercise) const {
    return {clue, path.filename() == exercise.learner_file.filename(),
            sources_.files.at(path) != course_.starter(exercise),
            -static_cast<int>(std::distance(path.begin(), path.end()))};
  }

  /// The exercises of the whole course that have the best claim on a file.
  std::pair<Clue, Selection> owners_of(const std::string& path, const std::string& comment) const {
    std::pair<Clue, bool> best{Clue::kNone, false};
    Selection owners;
    if (contains("/" + path, "/common/")) return {Clue::kWholePath, {}};  // The library of a whole copy.
    for (const auto& [exercise, opening] : comments_) {
      const bool same_comment = !comment.empty() && comment == opening;
      const std::pair claim(
          std::max(clue_from_path(path, *exercise), same_comment ? Clue::kOpeningComment : Clue::kNone), same_comment);
      if (claim.first == Clue::kNone || claim < best) continue;
      if (claim > best) owners.clear();
      best = claim;
      owners.push_back(exercise);
    }
    return {best.first, owners};
  }

  Work choose(const Exercise& exercise, const Candidates& candidates) const {
    const auto& [best, path] = *candidates.begin();
    for (const auto& [other_rank, other] : candidates) {
      if (other_rank != best || sources_.files.at(other) == sources_.files.at(path)) continue;
      return {.trouble = fmt::format("There are two different files for this exercise, {} and {}. Send one. If these "
                                     "are two students, name each one's folder to ./tw grade.",
                                     path, other)};
    }
    const fs::path from = fs::path(path).parent_path(), to = course_.path_of(exercise.learner_file.parent_path());
    Work work;
    for (Files unvisited = {{exercise.learner_file.filename(), path}}; !unvisited.empty();) {
      const auto next = unvisited.extract(unvisited.begin());
      if (sources_.too_large.contains(next.mapped())) return {.trouble = next.mapped() + " is larger than 1 MiB."};
      if (work.files.size() > kMostHelpers)
        return {.trouble = fmt::format("It includes more than {} headers of its own.", kMostHelpers)};
      const std::string& text = work.files[to / next.key()] = sources_.files.at(next.mapped());
      for (const Include& include : scan_source(text).includes) {
        const bool sent = !contains(include.name, "/") && sources_.files.contains(from / include.name);
        const bool ours = course_.needs(exercise).contains(to / include.name);
        if (sent && !ours && !work.files.contains(to / include.name)) unvisited[include.name] = from / include.name;
      }
    }
    return work;
  }

  const Sources& sources_;
  CourseFiles& course_;
  std::map<const Exercise*, std::string> comments_;
  std::map<const Exercise*, Candidates> candidates_;
};

}  // namespace

Submission read_submission(const fs::path& path, CourseFiles& course, const Selection& exercises) {
  std::optional<Sources> sources;
  try {
    sources.emplace(path);
  } catch (const std::exception& error) {
    Submission refused;
    for (const Exercise* exercise : exercises) {
      refused[exercise->id].trouble = fmt::format("The submission was not read: {}.", error.what());
    }
    return refused;
  }
  return Finder(*sources, course, exercises).submission();
}

std::vector<std::string> student_names(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  std::set<std::string> taken;  // In small letters, since the marks may be copied to a disk that ignores case.
  for (const fs::path& given : paths) {
    const fs::path path = (fs::absolute(given) / "").lexically_normal().parent_path();
    std::string stem = (fs::is_directory(path) ? path.filename() : path.stem()).string();
    stem = printable(replace_all(replace_all(stem, "\n", " "), "\t", " "), Controls::kReplaced);
    stem = printable(stem.substr(0, kLongestName));  // The cut may split a character.
    if (stem.find_first_not_of('.') == std::string::npos) stem = "unnamed";
    std::string name = stem;
    for (int copy = 2; !taken.insert(lower_case(name)).second; ++copy) name = fmt::format("{} ({})", stem, copy);
    names.push_back(name);
  }
  return names;
}

}  // namespace tw::cli
