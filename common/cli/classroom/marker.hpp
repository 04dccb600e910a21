#pragma once

#include <mutex>

#include "cli/classroom/clean_tree.hpp"
#include "cli/classroom/recipe.hpp"
#include "cli/classroom/sandbox.hpp"

namespace tw::cli {

struct MarkerOptions {
  fs::path records;  ///< A folder of marks, each named by a digest of all that went into it.
  fs::path scratch;  ///< Where to work. With a launcher, the node must see it.
  std::uint64_t seed = 0;
  std::uint64_t cpu_seconds = 0;
  std::uint64_t memory_mib = 0;
};

/// Marks exercises, from any number of threads. The same files are compiled and run only once, even across runs.
class Marker {
 public:
  /// Builds the simulator and the libraries that the exercises' checks need.
  Marker(CourseFiles& course, Selection exercises, const Sandbox& sandbox, MarkerOptions options);

  /// Marks our solution, to which submissions are then compared.
  Mark rehearse(const Exercise& exercise);

  /// The exercise must have passed its rehearsal. Throws Error only for a fault that is not the student's.
  Mark mark(const Exercise& exercise, const Submission& submission);

 private:
  CleanTree assemble(const Exercise& exercise, const Submission& submission, Foundation foundation);
  Mark recorded_attempt(const Exercise& exercise, const CleanTree& tree, const Mark* ours);
  static bool runs_on_gpu(const Exercise& exercise);

  CourseFiles& course_;
  Selection exercises_;
  const Sandbox& sandbox_;
  MarkerOptions options_;
  fs::path receipt_object_;
  std::map<const Exercise*, Recipe> recipes_;
  std::map<const Exercise*, std::string> conditions_;  ///< All that a mark depends on besides its tree.
  std::map<const Exercise*, Mark> ours_;
  std::mutex mutex_;  ///< For course_ and in_progress_.
  std::map<std::string, std::mutex> in_progress_;
};

}  // namespace tw::cli
