#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/support/files.hpp"

namespace tw::cli {

/// A plausible answer that an exercise's check must reject.
struct WrongMethod {
  std::string name;
  std::string solution;  ///< The id of the solution that it starts from.
  std::vector<std::pair<std::string, std::string>> replacements;
  std::string fails_with;
};

/// A finished kernel's place in the tour.
struct Rung {
  std::string name;
  std::string bench;
  bool by_default = false;
  std::string counter;  ///< The one that shows what it gains over the rung before; may be empty.
};

struct Exercise {
  std::string id;    ///< "09.2"
  std::string name;  ///< "09_pipelining/2_double_buffer"
  std::string title;
  std::string task;
  std::string arch;   ///< "host", "80", "90", "90a" or "100a".
  std::string needs;  ///< The group of optional packages that it is built on: "cutlass", or empty.
  int points = 0;
  std::vector<std::string> hints;
  std::string starter_fails_with;
  std::vector<WrongMethod> wrong_methods;
  std::optional<Rung> rung;
  fs::path learner_file;
  fs::path check_file;
  fs::path solution_file;            ///< In a hand-out, a copy of the starter.
  std::vector<std::string> also_in;  ///< Files that hold the answer in other words, relative to the root.
  std::vector<fs::path> builds_on;   ///< In a hand-out, the learner's other files that the check includes.

  bool on_host() const { return arch == "host"; }
  /// "80", "90" or "100"; only for an exercise that is not on the host.
  std::string generation() const { return arch.substr(0, arch.find('a')); }
  fs::path lesson_file() const { return learner_file.parent_path().parent_path() / "README.md"; }
};

struct Figure {
  fs::path file;
  std::vector<std::string> layout_arguments;
};

struct Chapter {
  std::string number;  ///< "09"
  std::string name;    ///< "09_pipelining"
  std::string title;
  std::vector<Figure> figures;
  std::vector<Exercise> exercises;
};

using Selection = std::vector<const Exercise*>;

/// What makes a folder a student's copy, relative to its root.
inline constexpr const char* kHandoutRecord = ".handout/record.json";
inline bool is_handout(const fs::path& root) { return fs::exists(root / kHandoutRecord); }

/// Reads and validates root/chapters/NAME/chapter.toml. Throws Error, with the file and line.
Chapter read_chapter(const fs::path& root, const std::string& name);

/// Every chapter of a checkout, in order.
class Course {
 public:
  explicit Course(const fs::path& root = checkout_root());

  const std::vector<Chapter>& chapters() const { return chapters_; }
  Selection all() const;

  /// The exercises that the words name, in the course's order; all of them for no words. A word is an id, a chapter's
  /// number, or the name or path of a folder. Throws Error with a suggestion if it is none of these.
  Selection select(const std::vector<std::string>& words) const;

  /// As select(), but the word must name exactly one exercise.
  const Exercise& find(const std::string& word) const;

 private:
  Selection matching(const std::string& word) const;
  std::string suggestion(const std::string& word) const;

  std::vector<Chapter> chapters_;
};

}  // namespace tw::cli
