#include "cli/classroom/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cli/classroom/autograder.hpp"
#include "cli/classroom/marker.hpp"
#include "cli/classroom/records.hpp"
#include "cli/classroom/reports.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"
#include "cli/support/unicode.hpp"

namespace tw::cli {
namespace {

constexpr const char* kNotReached = "Not marked: the time ran out, or marking was stopped, before this exercise.";

std::uint64_t bounded(const char* option, std::optional<std::uint64_t> value, std::uint64_t fallback,
                      std::uint64_t least, std::uint64_t most) {
  if (value && (*value < least || *value > most))
    throw Error(fmt::format("{} must be from {} to {}", option, least, most));
  return value.value_or(fallback);
}

std::uint64_t random_seed() { return std::random_device()() % 999'999'999 + 1; }

std::vector<fs::path> submission_paths(const GradeOptions& options, const fs::path& out) {
  std::vector<fs::path> paths;
  for (const std::string& path : options.submissions) {
    if (!fs::exists(fs::symlink_status(path))) throw Error("there is no folder or file " + path);
    if (fs::weakly_canonical(fs::absolute(path)) != out)
      paths.emplace_back(path);  // `./tw grade *` names it the second time.
  }
  if (!options.results.empty() && paths.size() != 1) throw Error("--results is for one submission");
  return paths;
}

/// Every exercise of the chapters in which somebody has changed a file.
Selection worked_on(const std::vector<fs::path>& paths, CourseFiles& course) {
  std::set<std::string> chapters;
  for (const fs::path& path : paths) {
    for (const auto& [id, work] : read_submission(path, course, course.course().all())) {
      const Exercise& exercise = course.course().find(id);
      const auto file = work.files.find(course.path_of(exercise.learner_file));
      if (file != work.files.end() && file->second != course.starter(exercise))
        chapters.insert(id.substr(0, id.find('.')));
    }
  }
  if (chapters.empty())
    throw Error("found no work on any exercise. Name a folder or zip file for each student, or give --chapters.");
  fmt::print(stderr, "tw: marking the chapters that have been worked on: {}\n",
             join({chapters.begin(), chapters.end()}, ", "));
  return course.course().select({chapters.begin(), chapters.end()});
}

/// The class's marks, and the files that show them. A student's are rewritten after each exercise.
class MarkBook {
 public:
  MarkBook(fs::path out, std::string results, Selection exercises, const std::vector<std::string>& students)
      : out_(std::move(out)), results_(std::move(results)), exercises_(std::move(exercises)) {
    for (const std::string& student : students) {
      Sheet& sheet = sheets_.emplace_back(Sheet{student, {}});
      for (const Exercise* exercise : exercises_) sheet.rows.push_back({exercise, {.feedback = kNotReached}});
    }
    if (!results_.empty()) write_sheet(sheets_.front());
  }

  const std::string& name(std::size_t student) const { return sheets_[student].student; }

  /// Safe to call from several threads. Returns how many marks are in.
  std::size_t enter(std::size_t student, std::size_t exercise, Mark mark) {
    mark.feedback = printable(mark.feedback, Controls::kReplaced);
    const std::scoped_lock lock(mutex_);
    sheets_[student].rows[exercise].mark = std::move(mark);
    write_sheet(sheets_[student]);
    return ++entered_;
  }

  ExitCode close() const {
    write_file(out_ / "marks.csv", class_csv(exercises_, sheets_));
    write_file(out_ / "junit.xml", junit_xml(sheets_));
    std::vector<std::vector<std::string>> rows = {{"Student", "Points", "Look at"}};
    std::size_t unmarked = 0;
    for (const Sheet& sheet : sheets_) {
      rows.push_back(
          {sheet.student, fmt::format("{:>3} of {}", sheet.points(), sheet.most_points()), needs_attention(sheet)});
      for (const Sheet::Row& row : sheet.rows) unmarked += row.mark.status == Mark::Status::kUnmarked ? 1 : 0;
    }
    fmt::print("{}\nmarks.csv, junit.xml and each student's feedback are in {}\n", format_table(rows, rows[0].size()),
               display_path(out_));
    if (unmarked == 0) return kGood;
    fmt::print("{} could not be marked, for the reasons above. Run the command again.\n",
               count_of(unmarked, "exercise"));
    return kCannotTell;
  }

 private:
  void write_sheet(const Sheet& sheet) const {
    const fs::path folder = out_ / "students" / sheet.student;
    write_file(folder / "feedback.txt", feedback_text(sheet));
    write_file(folder / "results.json", gradescope_results(sheet));
    if (!results_.empty()) write_file(fs::absolute(results_), gradescope_results(sheet));
  }

  fs::path out_;
  std::string results_;
  Selection exercises_;
  std::vector<Sheet> sheets_;
  std::size_t entered_ = 0;
  std::mutex mutex_;
};

/// Throws Error unless our solutions pass, since submissions would then fail through no fault of theirs.
void rehearse(Marker& marker, const Selection& exercises, int jobs) {
  ProgressLine progress;
  std::vector<std::string> failures(exercises.size());
  const auto try_one = [&](std::size_t index) {
    const Exercise& exercise = *exercises[index];
    progress.show("trying our solution to " + exercise.id);
    const Mark mark = marker.rehearse(exercise);
    if (mark.passed()) return;
    failures[index] = fmt::format("our own solution to {} does not pass:\n{}", exercise.id, indent(mark.feedback, 4));
  };
  parallel_for(exercises.size(), try_one, jobs);
  if (const std::string all = join(failures, ""); !all.empty()) {
    throw Error(all + "Nobody was marked. Try higher limits, another --seed, or --sandbox off if a tool was not found.",
                kCannotTell);
  }
}

void mark_class(Marker& marker, const Selection& exercises, const std::vector<Submission>& submissions, MarkBook& book,
                int jobs) {
  ProgressLine progress;
  const std::size_t total = submissions.size() * exercises.size();
  const auto mark_one = [&](std::size_t index) {
    const std::size_t student = index / exercises.size(), exercise = index % exercises.size();
    Mark mark{.feedback = "Not marked: the grader failed. Tell your instructor."};
    try {
      mark = marker.mark(*exercises[exercise], submissions[student]);
    } catch (const std::exception& error) {
      fmt::print(stderr, "tw: {} of {} was not marked: {}\n", exercises[exercise]->id, book.name(student),
                 error.what());
    }
    progress.show(fmt::format("marked {} of {}", book.enter(student, exercise, mark), total));
  };
  parallel_for(total, mark_one, jobs);
}

}  // namespace

int grade(const GradeOptions& options) {
  const auto jobs = static_cast<int>(bounded("--jobs", options.jobs, usable_cores(), 1, 1024));
  const std::uint64_t cpu_seconds = bounded("--time-limit", options.time_limit, 60, 1, 86400);
  const std::uint64_t memory_mib = bounded("--memory-limit", options.memory_limit, 2048, 256, 1 << 20);
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out));
  CourseFiles course;
  const std::vector<fs::path> paths = submission_paths(options, out);
  if (paths.empty() && options.chapters.empty())
    throw Error("name a folder or zip file for each student, or give --chapters");
  const Selection exercises =
      options.chapters.empty() ? worked_on(paths, course) : select_list(course.course(), options.chapters);
  if (!options.autograder.empty()) {
    if (!paths.empty() || !launcher().empty()) throw Error("--autograder takes neither submissions nor a launcher");
    write_autograder(options.autograder, course, exercises,
                     {options.seed.value_or(random_seed()), cpu_seconds, memory_mib});
    return kGood;
  }

  const std::optional<std::uint64_t> earlier_seed = read_seed(out / "grading.json");
  const std::uint64_t seed = options.seed.value_or(earlier_seed.value_or(random_seed()));
  write_seed(out / "grading.json", seed);
  MarkBook book(out, options.results, exercises, student_names(paths));

  std::vector<Submission> submissions;
  std::vector<fs::path> hidden = {course.root(), out};
  for (const fs::path& path : paths) {
    submissions.push_back(read_submission(path, course, exercises));
    hidden.push_back(fs::is_directory(path) ? fs::absolute(path) : fs::absolute(path).parent_path());
  }
  const Sandbox sandbox({options.sandbox, options.user, memory_mib, hidden});
  fmt::print(stderr, "tw: {}\ntw: the seed is {}\n", sandbox.description(), seed);
  const TemporaryFolder scratch(launcher().empty() ? fs::temp_directory_path() : out);  // A node has a /tmp of its own.
  Marker marker(course, exercises, sandbox, {out / "records", scratch.path(), seed, cpu_seconds, memory_mib});
  rehearse(marker, exercises, jobs);
  mark_class(marker, exercises, submissions, book, jobs);
  if (!paths.empty()) return book.close();
  fmt::print("Our solutions to {} pass with this seed and these limits.\n", count_of(exercises.size(), "exercise"));
  return kGood;
}

}  // namespace tw::cli
