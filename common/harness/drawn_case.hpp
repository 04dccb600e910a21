/// @file
/// A GEMM problem that a check does not list, so that a kernel which knows only the listed sizes fails.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <span>

#include "harness/gemm_kernel.hpp"

namespace tw::harness {

/// The largest of `problems`, with each extent drawn anew. An extent stays between the least that is listed and its
/// old value, and stays a multiple of whatever divides all that are listed: an exercise that asks for whole tiles gets
/// whole tiles. Nothing for a seed of 0, or if the draw is among those listed.
inline std::optional<GemmCase> drawn_case(std::span<const GemmCase> problems, std::uint64_t seed) {
  const auto volume = [](const GemmCase& problem) { return 1.0 * problem.m * problem.n * problem.k; };
  const auto largest = std::ranges::max_element(problems, {}, volume);
  if (seed == 0 || largest == problems.end() || volume(*largest) == 0) return std::nullopt;
  if (largest->window.slides() || !largest->groups.empty()) return std::nullopt;  // Their extents are tied together.

  GemmCase drawn = *largest;
  std::mt19937_64 dice(seed);
  for (int GemmCase::* extent : {&GemmCase::m, &GemmCase::n, &GemmCase::k}) {
    int least = drawn.*extent, step = 0;
    for (const GemmCase& problem : problems) {
      if (problem.*extent > 0) least = std::min(least, problem.*extent);
      step = std::gcd(step, problem.*extent);
    }
    drawn.*extent = least + step * static_cast<int>(dice() % ((drawn.*extent - least) / step + 1));
  }
  const auto same = [&](const GemmCase& other) {
    return other.m == drawn.m && other.n == drawn.n && other.k == drawn.k;
  };
  return std::ranges::any_of(problems, same) ? std::nullopt : std::optional(drawn);
}

}  // namespace tw::harness
