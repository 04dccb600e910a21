#include "cli/classroom/clean_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/classroom/source_scan.hpp"
#include "cli/running/diagnosis.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Status = Mark::Status;

constexpr const char* kOnHost = "which lets the host at device memory. The work must be done by a kernel.";
constexpr const char* kBorrowed = "which brings in code that is not yours. The work must be done by your own kernel.";

const std::map<std::string, const char*> kWatchedPrefixes = {{"cudaMemcpy", kOnHost},
                                                             {"cuMemcpy", kOnHost},
                                                             {"cudaMallocHost", kOnHost},
                                                             {"cudaHostAlloc", kOnHost},
                                                             {"cudaHostRegister", kOnHost},
                                                             {"cudaMallocManaged", kOnHost},
                                                             {"cudaGraphAddMemcpy", kOnHost},
                                                             {"__cudaRegisterManagedVar", kOnHost},
                                                             {"cublas", kBorrowed},
                                                             {"cudnn", kBorrowed},
                                                             {"cusparse", kBorrowed},
                                                             {"dlopen", kBorrowed},
                                                             {"dlsym", kBorrowed}};

const char* watched_because(const std::string& name) {
  for (const auto& [prefix, cause] : kWatchedPrefixes) {
    if (name.starts_with(prefix)) return cause;
  }
  return nullptr;
}

bool belongs_to_checks(const std::string& name) {
  return name == "harness" || name == "doctest" || name.starts_with("DOCTEST_") || name == "push_macro" ||
         name == "pop_macro";
}

class Assembler {
 public:
  Assembler(CourseFiles& course, const Selection& marked, const Exercise& exercise, const Submission& submission,
            Foundation foundation)
      : course_(course), marked_(marked), exercise_(exercise), submission_(submission), foundation_(foundation) {}

  CleanTree assemble() && {
    tree_.verdict = add_work(exercise_, fmt::format("{}/{}", kGuardFolder, exercise_.learner_file.filename().string()));
    if (!tree_.verdict) add(course_.path_of(exercise_.check_file));
    return std::move(tree_);
  }

 private:
  /// What the starter and the solution use is allowed, whatever it is.
  SourceScan allowances(const Exercise& exercise) {
    return scan_source(course_.starter(exercise) + course_.solution(exercise));
  }

  /// A file that this one leads to, which holds an answer that the exercise may not build on; empty if there is none.
  std::string answer_behind(const std::string& path, const Exercise& exercise) {
    for (const std::string& file : course_.closure({path})) {
      const Exercise* answered = course_.answered_by(file);
      const bool answer =
          (answered != nullptr && !precedes(*answered, exercise)) || std::ranges::count(exercise.also_in, file) > 0;
      if (answer && !course_.needs(exercise).contains(file)) return file;
    }
    return "";
  }

  /// Why a student's file may not include this; empty if it may.
  std::string objection(const std::string& name, const std::string& from, const Exercise& exercise) {
    if (name.empty()) return "An #include must spell out its file's name.";
    const std::string path = course_.resolve(name, from);
    const bool reaches_out = name.starts_with('/') || contains(name, "..") || contains(name, "doctest");
    if (reaches_out || (!path.empty() && !path.starts_with("common/include/"))) {
      return fmt::format(
          "It includes {}. Only the library, the toolkit and headers in this exercise's folder may be included.", name);
    }
    const std::string answer = path.empty() ? "" : answer_behind(path, exercise);
    if (answer.empty()) return "";
    return fmt::format("It includes {}, and {} holds the answer to this exercise or a later one.", name,
                       answer == path ? "that" : answer);
  }

  std::optional<Mark> screen(const Exercise& exercise, const Files& files) {
    const SourceScan allowed = allowances(exercise);
    const auto verdict = [](Status status, const std::string& path, int line, const std::string& message) {
      return Mark{status, fmt::format("{}{}\n{}", path, line > 0 ? fmt::format(":{}", line) : "", wrap(message))};
    };
    for (const auto& [path, text] : files) {
      if (const auto problem = encoding_problem(text, path))
        return verdict(Status::kFailed, path, problem->line, problem->message);
      const SourceScan scan = scan_source(text);
      for (const auto& [name, line] : scan.includes) {
        if (files.contains(fs::path(path).replace_filename(name)) ||
            std::ranges::count(allowed.includes, name, &Include::name) > 0)
          continue;
        if (const std::string why = objection(name, path, exercise); !why.empty())
          return verdict(Status::kRefused, path, line, why);
      }
      for (const auto& [name, line] : scan.names) {
        if (allowed.names.contains(name) || !belongs_to_checks(name)) continue;
        return verdict(Status::kRefused, path, line, fmt::format("The name '{}' is kept for the check.", name));
      }
    }
    return std::nullopt;
  }

  /// Adds a student's files, and as `guard` a header that includes them and then undoes their macros, which could
  /// otherwise rewrite the check. Returns the mark instead, if they cannot be used.
  std::optional<Mark> add_work(const Exercise& exercise, const std::string& guard) {
    const std::string file = course_.path_of(exercise.learner_file);
    const auto work = submission_.find(exercise.id);
    if (work == submission_.end()) return Mark{Status::kMissing, fmt::format("No {} was found.", file)};
    const auto& [files, trouble] = work->second;
    if (!trouble.empty()) return Mark{Status::kRefused, wrap(trouble)};
    if (files.at(file) == course_.starter(exercise))
      return Mark{Status::kUntouched, "The file is as it was handed out."};
    if (std::optional<Mark> verdict = screen(exercise, files)) return verdict;

    const SourceScan allowed = allowances(exercise);
    std::string before, after;
    tree_.files.insert(files.begin(), files.end());
    tree_.files[guard];  // Before the includes are followed, which may lead back here.
    for (const auto& [path, text] : files) {
      const SourceScan scan = scan_source(text);
      for (const std::string& macro : scan.macros) {
        if (allowed.macros.contains(macro)) continue;
        before += fmt::format("#pragma push_macro(\"{}\")\n", macro);
        after += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
      }
      for (const auto& [name, line] : scan.names) {
        if (is_watched_call(name) && !allowed.names.contains(name)) tree_.watched_names.insert(name);
      }
      for (const Include& include : scan.includes) add(course_.resolve(include.name, path));
    }
    const std::string relative = fs::path(file).lexically_relative(fs::path(guard).parent_path());
    tree_.files[guard] = fmt::format("#pragma once\n{}#include \"{}\"\n{}", before, relative, after);
    return std::nullopt;
  }

  void add(const std::string& path) {
    if (path.empty() || tree_.files.contains(path)) return;
    const Exercise* answered = course_.answered_by(path);
    const bool later = answered != nullptr && precedes(exercise_, *answered);
    const bool secret = !later && std::ranges::count(marked_, answered) > 0;
    const bool own = secret && foundation_ == Foundation::kStudents;
    if (own && !add_work(*answered, path)) return;
    tree_.files[path] = later || own ? course_.starter(*answered) : course_.text(path);
    tree_.holds_secret = tree_.holds_secret || (secret && !own);
    for (const std::string& next : course_.includes(path)) add(next);
  }

  CourseFiles& course_;
  const Selection& marked_;
  const Exercise& exercise_;
  const Submission& submission_;
  Foundation foundation_;
  CleanTree tree_;
};

}  // namespace

CleanTree clean_tree(CourseFiles& course, const Selection& marked, const Exercise& exercise,
                     const Submission& submission, Foundation foundation) {
  return Assembler(course, marked, exercise, submission, foundation).assemble();
}

bool is_watched_call(const std::string& name) { return watched_because(name) != nullptr; }

std::string explain_watched_call(const std::string& name) {
  return wrap(fmt::format("It calls {}, {}", name, watched_because(name)));
}

}  // namespace tw::cli
