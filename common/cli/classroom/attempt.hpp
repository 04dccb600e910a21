#pragma once

#include "cli/classroom/clean_tree.hpp"
#include "cli/classroom/recipe.hpp"
#include "cli/classroom/sandbox.hpp"

namespace tw::cli {

struct AttemptPlan {
  const Exercise& exercise;
  const CleanTree& tree;
  const Recipe& recipe;
  const Sandbox& sandbox;
  Workshop workshop;
  fs::path receipt_object;
  const Mark* ours;  ///< What our solution's attempt gave; null if this is that attempt.
  std::uint64_t seed;
  std::uint64_t cpu_seconds;
  bool on_gpu;  ///< Also there, if it passes in the simulator.
};

/// Compiles and runs one check on untrusted code. The feedback of a pass, or of a run that met a limit, holds nothing
/// that the code printed. Throws Error only for a fault that is not the student's.
Mark attempt(const AttemptPlan& plan);

/// Lets the user of `--user` read a folder and all that is in it, whatever our umask.
void share_with_everyone(const fs::path& folder);

}  // namespace tw::cli
