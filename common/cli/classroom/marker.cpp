#include "cli/classroom/marker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/classroom/attempt.hpp"
#include "cli/classroom/records.hpp"
#include "cli/command.hpp"
#include "cli/running/build.hpp"
#include "cli/running/gpu.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {

Marker::Marker(CourseFiles& course, Selection exercises, const Sandbox& sandbox, MarkerOptions options)
    : course_(course),
      exercises_(std::move(exercises)),
      sandbox_(sandbox),
      options_(std::move(options)),
      receipt_object_(options_.scratch / "receipt.o") {
  const bool simulates = !std::ranges::all_of(exercises_, &Exercise::on_host);
  const std::vector<std::string> groups(simulates ? 1 : 0, "cuda");
  set_up(groups, {"build.ninja"});
  Paths targets;
  if (simulates) targets.insert(simulator_target().name);
  for (const Exercise* exercise : exercises_) {
    targets.merge(Paths(recipes_.try_emplace(exercise, *exercise, runs_on_gpu(*exercise)).first->second.libraries()));
  }
  set_up(groups, {targets.begin(), targets.end()});

  const ProcessResult receipt =
      run_process({cmake_setting("CMAKE_CXX_COMPILER"), "-fPIC", "-c",
                   course.root() / "common/cli/classroom/receipt.cpp", "-o", receipt_object_});
  if (receipt.status != 0) throw Error("a part of Tilewright itself does not build:\n" + receipt.output);
  if (sandbox.switches_user()) share_with_everyone(options_.scratch);  // Otherwise it shuts other users out.

  Files digests;
  const auto digest_of = [&](const fs::path& file) {
    if (!digests.contains(file)) digests[file] = stable_digest(read_file(file));
    return digests[file];
  };
  for (const auto& [exercise, recipe] : recipes_) {
    std::string& conditions = conditions_[exercise];
    conditions = fmt::format("{} {} {} {} {} {}", options_.seed, options_.cpu_seconds, options_.memory_mib,
                             runs_on_gpu(*exercise), join(recipe.compile({"."}), " "), digest_of("/proc/self/exe"));
    for (const std::string& library : recipe.libraries()) conditions += digest_of(build_folder() / library);
    if (!exercise->on_host()) conditions += digest_of(simulator_target().binary);
    ours_[exercise];
  }
}

bool Marker::runs_on_gpu(const Exercise& exercise) {
  return !launcher().empty() && !exercise.on_host() && find_gpu().gpu->can_run(exercise.arch);
}

CleanTree Marker::assemble(const Exercise& exercise, const Submission& submission, Foundation foundation) {
  const std::scoped_lock lock(mutex_);
  return clean_tree(course_, exercises_, exercise, submission, foundation);
}

Mark Marker::recorded_attempt(const Exercise& exercise, const CleanTree& tree, const Mark* ours) {
  if (tree.verdict) return *tree.verdict;
  std::string everything = conditions_.at(&exercise);
  for (const auto& [path, text] : tree.files) everything += fmt::format("\n{} {}\n{}", path, text.size(), text);
  const std::string key = fmt::format("{}-{}", exercise.id, stable_digest(everything));
  const fs::path record = options_.records / (key + ".json");

  std::unique_lock table(mutex_);
  std::mutex& this_attempt = in_progress_[key];
  table.unlock();
  const std::scoped_lock lock(this_attempt);
  if (const std::optional<Mark> known = read_mark(record)) return *known;

  const Mark mark = attempt({exercise,
                             tree,
                             recipes_.at(&exercise),
                             sandbox_,
                             {options_.scratch / key},
                             receipt_object_,
                             ours,
                             options_.seed,
                             options_.cpu_seconds,
                             runs_on_gpu(exercise)});
  if (ours != nullptr || mark.passed()) write_mark(record, mark);  // If ours fails, the machine may be to blame.
  return mark;
}

Mark Marker::rehearse(const Exercise& exercise) {
  std::unique_lock lock(mutex_);
  const Submission solution = {{exercise.id, {{{course_.path_of(exercise.learner_file), course_.solution(exercise)}}}}};
  lock.unlock();
  return ours_.at(&exercise) = recorded_attempt(exercise, assemble(exercise, solution, Foundation::kOurs), nullptr);
}

Mark Marker::mark(const Exercise& exercise, const Submission& submission) {
  // On our foundation first, so that one wrong exercise does not cost the marks of those that build on it.
  const Mark* ours = &ours_.at(&exercise);
  const CleanTree tree = assemble(exercise, submission, Foundation::kOurs);
  Mark first = recorded_attempt(exercise, tree, ours);
  if (!tree.holds_secret || first.passed() || first.status == Mark::Status::kOverLimit) return first;
  // What that printed may quote our answer, so the feedback comes from a build like the student's own.
  return recorded_attempt(exercise, assemble(exercise, submission, Foundation::kStudents), ours);
}

}  // namespace tw::cli
