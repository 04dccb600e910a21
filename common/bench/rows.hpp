/// @file
/// The rows of the benchmark: what is timed, against whom, and how fast it should be.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/contest.hpp"

namespace tw::bench {

/// The cards that can run a kernel.
enum class Needs { kSm80, kSm90, kSm90a, kSm100a };

/// What a row aims for on an H100, as the peer's time over ours. Zero where there is no aim.
struct Aim {
  double floor = 0;      ///< Must be met.
  double goal = 0;       ///< Worth tuning toward.
  double peer_rate = 0;  ///< The peer's known TFLOP/s or GB/s. Far less means that the benchmark is broken.
};

/// One line of the table.
struct Row {
  std::string id;                ///< Its name on the command line and in the JSON.
  std::string work;              ///< The problem, in words.
  std::string peer;              ///< The library that it is timed against.
  Needs needs;                   ///< The cards that can run it.
  Aim aim;                       ///< Its speed on an H100.
  std::function<Outcome()> run;  ///< Checks, then times.
};

/// The rows of the chapters' kernels, in the order of the book.
std::vector<Row> chapter_rows();

}  // namespace tw::bench
