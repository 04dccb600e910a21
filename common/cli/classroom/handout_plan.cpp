#include "cli/classroom/handout_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/classroom/handout_registry.hpp"
#include "cli/classroom/leaks.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr const char* kReadme = R"(# Tilewright: your copy

```console
$ ./tw list      # the exercises, and how far you are
$ ./tw watch     # checks an exercise whenever you save it
```

Read a chapter's lesson, then edit the file that `./tw watch` names. You need Linux and no GPU; `./tw` installs the rest
into this folder. [Commands](docs/commands.md) has the details.

| Chapter | Exercises |
|---|---|
{}
## Handing in

Send the folder `chapters/`, or a zip file of it. Each exercise's `kernel.hpp` or `kernel.cuh` is marked, with any header
beside it that it includes, on other sizes and data than yours. An exercise earns nothing if its file:

- includes a check, the harness, a file outside its folder and the library, or a header that holds its answer;
- copies memory between host and device, or calls cuBLAS or cuDNN. Take out any `cudaMemcpy` that you debugged with.
)";

bool starts_with_any(const std::string& path, std::initializer_list<const char*> prefixes) {
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return path.starts_with(prefix); });
}

bool is_header(const std::string& path) { return path.ends_with(".hpp") || path.ends_with(".cuh"); }
bool is_code(const std::string& path) { return is_header(path) || path.ends_with(".cpp") || path.ends_with(".cu"); }

std::string some_ids(const Selection& exercises) {
  constexpr std::size_t kMostNamed = 4;
  if (exercises.size() <= kMostNamed) return list_ids(exercises);
  return fmt::format("{} exercises from {} to {}", exercises.size(), exercises.front()->id, exercises.back()->id);
}

/// Turns each link to a file that the hand-out lacks into its text.
std::string without_dead_links(std::string page, const std::string& path, const Files& files) {
  for (std::size_t middle = 0; (middle = page.find("](", middle + 1)) != std::string::npos;) {
    const std::size_t open = page.rfind('[', middle), close = page.find(')', middle);
    if (open == std::string::npos || close == std::string::npos) continue;
    std::string target = page.substr(middle + 2, close - middle - 2);
    target.erase(std::min(target.find('#'), target.size()));
    const bool local = fs::path(target).has_extension() && target.find_first_of(": \n") == std::string::npos;
    if (!local || files.contains((fs::path(path).parent_path() / target).lexically_normal())) continue;
    const std::size_t first = open > 0 && page[open - 1] == '!' ? open - 1 : open;
    page.replace(first, close + 1 - first, page.substr(open + 1, middle - open - 1));
    middle = first;
  }
  return page;
}

/// A header, to be saved as `path`, that only includes the learner's file.
std::string stand_in_header(const CourseFiles& course, const Exercise& exercise, const std::string& path) {
  const fs::path answer = course.path_of(exercise.learner_file);
  return fmt::format(
      "// This header is what exercise {} asks for, so your answer stands in for it.\n#pragma once\n\n#include "
      "\"{}\"\n",
      exercise.id, answer.lexically_relative(fs::path(path).parent_path()).string());
}

class Planner {
 public:
  Planner(CourseFiles& course, const HandoutChoices& choices) : course_(course), choices_(choices), leaks_(course) {}

  HandoutPlan plan() && {
    choose_exercises();
    add_programs();
    add_library();
    for (const Chapter& chapter : course_.course().chapters()) add_chapter(chapter);
    add_manual();
    for (auto& [path, text] : plan_.files) {
      if (path.ends_with(".md")) text = without_dead_links(text, path, plan_.files);
    }
    note_what_shows();
    return std::move(plan_);
  }

 private:
  bool handed_out(const Exercise* exercise) const { return std::ranges::count(plan_.exercises, exercise) > 0; }
  bool released(const Exercise* exercise) const { return choices_.released.contains(exercise->id); }
  bool is_open(const Exercise* exercise) const { return handed_out(exercise) && !released(exercise); }
  void add(const std::string& path) { plan_.files.emplace(path, course_.text(path)); }

  /// Adds a file that nothing needs, unless it gives away an exercise of this hand-out or of a later one.
  void offer(const std::string& path) {
    const Selection shown = leaks_.shown_by(path, course_.text(path));
    if (std::ranges::all_of(shown, [&](const Exercise* exercise) { return released(exercise); })) add(path);
  }

  void choose_exercises() {
    for (const Exercise* exercise : course_.course().all()) {
      if (!choices_.wanted.contains(exercise->id)) continue;
      Selection shown = leaks_.shown_by(course_.path_of(exercise->learner_file), course_.starter(*exercise));
      std::erase_if(shown, [&](const Exercise* other) {
        return released(other) || !choices_.wanted.contains(other->id) || !precedes(*other, *exercise);
      });
      if (shown.empty() || choices_.whole || choices_.handed_out.contains(exercise->id)) {
        plan_.exercises.push_back(exercise);
      } else {
        plan_.notes.push_back(
            fmt::format("{} is held back: its starter holds the answer to {}. --release {} or --whole adds it.",
                        exercise->id, list_ids(shown), shown.front()->id));
      }
    }
  }

  /// What builds `tw`, the simulator and the harness. Headers of the library and the harness come only when included.
  void add_programs() {
    for (const char* part : {"tw", "environment.yml", "CMakeLists.txt", "CMakePresets.json", ".gitignore",
                             ".gitattributes", ".clangd", ".clang-format", ".devcontainer", "LICENSE", "common"}) {
      for (const std::string& path : course_.below(part)) {
        const bool on_demand = is_header(path) && starts_with_any(path, {"common/include/", "common/harness/"});
        if (on_demand || starts_with_any(path, {"common/bench/", "common/cli/classroom/", "common/review/capstones/"}))
          continue;
        if (is_code(path) && !path.starts_with("common/sim/")) programs_.insert(path);
        add(path);
      }
    }
    programs_ = course_.closure(programs_);
  }

  Selection users_of(const std::string& path) {
    Selection users = plan_.exercises;
    std::erase_if(users, [&](const Exercise* exercise) { return !course_.needs(*exercise).contains(path); });
    return users;
  }

  /// A header that is an exercise's solution becomes the student's own answer, the starter or, failing both, ours.
  void add_answer(const std::string& path, const Exercise& exercise) {
    const Selection users = users_of(path);
    if (released(&exercise) || programs_.contains(path)) return add(path);
    if (handed_out(&exercise)) {
      plan_.files[path] = stand_in_header(course_, exercise, path);
      for (const Exercise* user : users) builds_on_[user->id].push_back(course_.path_of(exercise.learner_file));
      if (users.empty()) return;
      plan_.notes.push_back(
          fmt::format("The student's own answer to {0} stands in for {1}, in {2}. --release {0} gives them ours.",
                      exercise.id, fs::path(path).filename().string(), some_ids(users)));
    } else if (users.empty() || precedes(*users.back(), exercise)) {
      plan_.files[path] = course_.starter(exercise);
    } else {
      add(path);
      plan_.notes.push_back(fmt::format("{} is our answer to {}, which is not handed out. It is needed by {}.", path,
                                        exercise.id, some_ids(users)));
    }
  }

  void add_library() {
    Paths needed = programs_;
    std::string lessons;
    for (const Exercise* exercise : plan_.exercises) {
      needed.merge(Paths(course_.needs(*exercise)));
      lessons += read_file_or_empty(exercise->lesson_file());
    }
    // The algebra and tensors are for any use; so is a header that a lesson names, if it leads to no answer.
    for (const std::string& path : course_.below("common/include")) {
      const bool general = starts_with_any(path, {"common/include/tw/layout/", "common/include/tw/tensor/"});
      if (needed.contains(path) || !(general || contains(lessons, path.substr(path.rfind('/'))))) continue;
      Paths more = course_.closure({path});
      const auto tells = [&](const std::string& other) {
        return !needed.contains(other) && !std::ranges::all_of(leaks_.shown_by(other, course_.text(other)),
                                                               [&](const Exercise* e) { return released(e); });
      };
      if (std::ranges::none_of(more, tells)) needed.merge(more);
    }
    for (const std::string& path : needed) {
      const Exercise* exercise = course_.answered_by(path);
      if (exercise != nullptr) {
        add_answer(path, *exercise);
      } else {
        add(path);
      }
    }
  }

  void add_chapter(const Chapter& chapter) {
    const std::string folder = "chapters/" + chapter.name;
    std::vector<RegistryEntry> entries;
    Selection exercises;
    for (const Exercise& exercise : chapter.exercises) {
      if (!handed_out(&exercise)) continue;
      exercises.push_back(&exercise);
      const std::string file = exercise.learner_file.filename();
      const std::string starter = fmt::format(".handout/starters/{}/{}", exercise.name, file);
      plan_.files[starter] = course_.starter(exercise);
      entries.push_back({fs::path(exercise.name).filename(), starter, builds_on_[exercise.id]});
      for (const std::string& path : course_.below("chapters/" + exercise.name)) {
        // Anything else with such a name is an instructor's attempt.
        if (!fs::path(path).filename().string().starts_with("kernel")) offer(path);
      }
    }
    if (entries.empty()) return;
    plan_.files[folder + "/chapter.toml"] =
        handout_registry(course_.text(folder + "/chapter.toml"), entries, choices_.hints);
    for (const char* part : {"/README.md", "/figures"}) {
      for (const std::string& path : course_.below(folder + part)) add(path);
    }
    // A lesson's own program comes along if the exercises have brought its headers.
    const auto present = [&](const std::string& path) { return plan_.files.contains(path); };
    for (const std::string& path : course_.below(folder)) {
      const bool program = fs::path(path).parent_path() == folder && path.ends_with(".cu");
      if (program && std::ranges::all_of(course_.includes(path), present)) offer(path);
    }
    contents_ +=
        fmt::format("| [{} {}]({}/README.md) | {} |\n", chapter.number, chapter.title, folder, list_ids(exercises));
  }

  void add_manual() {
    const Paths for_others = {"docs/architecture.md", "docs/index.md", "docs/installing.md", "docs/teaching.md",
                              "docs/writing-an-exercise.md"};
    for (const std::string& path : course_.below("docs")) {
      if (fs::path(path).parent_path() == "docs" && !for_others.contains(path)) offer(path);
    }
    plan_.files["README.md"] = fmt::format(kReadme, contents_);
  }

  void note_what_shows() {
    for (const auto& [path, text] : plan_.files) {
      if (starts_with_any(path, {".handout/", "common/sim/"}) || path.ends_with(".svg")) continue;
      if (is_open(course_.answered_by(path)) && !programs_.contains(path)) continue;  // It is only an #include.
      Selection shown = leaks_.shown_by(path, text);
      std::erase_if(shown, [&](const Exercise* exercise) { return !is_open(exercise); });
      if (shown.empty()) continue;
      const Selection users = users_of(path);
      std::string cause = users.empty() ? "it belongs to its chapter" : "it is needed by " + some_ids(users);
      if (programs_.contains(path)) cause = "./tw is built from it";
      plan_.notes.push_back(fmt::format("{} shows how to do {}, but {}.", path, list_ids(shown), cause));
    }
  }

  CourseFiles& course_;
  const HandoutChoices& choices_;
  const Leaks leaks_;
  HandoutPlan plan_;
  Paths programs_;
  std::map<std::string, std::vector<std::string>> builds_on_;
  std::string contents_;
};

}  // namespace

HandoutPlan plan_handout(CourseFiles& course, const HandoutChoices& choices) { return Planner(course, choices).plan(); }

}  // namespace tw::cli
