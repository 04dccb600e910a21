// The ways to run a Call on the current device, fastest first.
#pragma once

#include <array>
#include <string>

#include "gemm/kernels.hpp"

namespace tw::library {

struct Choice {
  const HopperKernel* hopper = nullptr;  // Null for the kernel that runs on any card.
  Split split = Split::kNone;
  int clusters = 0;  // That the device holds at once; with no Hopper kernel, its multiprocessors.
  Estimate estimate = {};
  bool blackwell = false;  // In place of the kernel that runs on any card.
};

// In an array, so that choosing allocates nothing.
struct Ranking {
  static constexpr int kLongestMenu = 16;
  std::array<Choice, 3 * kLongestMenu + 1> choices = {};
  int count = 0;
};

Status rank(const Call& call, Ranking& ranking);

// Ranks the kernels of `menu` alone, on a Hopper card. K must not be 0.
Status rank_hopper(const Call& call, std::span<const HopperKernel> menu, Ranking& ranking);

// Sets `choice` to that of plan number `plan`, if there is one.
Status pick(const Ranking& ranking, int plan, Choice& choice);

std::string describe(const Call& call, const Choice& choice);
std::string describe_hopper(const Choice& choice, int element_bytes);

}  // namespace tw::library
