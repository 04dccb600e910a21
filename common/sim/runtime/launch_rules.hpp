/// \file
/// What the real runtime demands of a launch, and how many blocks fit on the card.
#pragma once

#include <optional>

#include "exec/card.hpp"
#include "runtime/registry.hpp"

namespace tw::sim {

/// A launch as the program asks for it.
struct LaunchRequest {
  Dim3 grid;
  Dim3 block;
  std::uint64_t dynamic_shared_bytes = 0;
  std::optional<Dim3> cluster = {};
  bool cooperative = false;
  bool overlaps_previous = false;
};

/// Registers per thread. ptxas decides these, so this is the most that the kernel's bounds allow, or 32 if it has none.
int assumed_registers(const RegisteredKernel& kernel);
int max_block_threads(const RegisteredKernel& kernel);
int max_dynamic_shared_bytes(const RegisteredKernel& kernel);
/// The cluster shape that the kernel was compiled or set up for.
std::optional<Dim3> required_cluster(const RegisteredKernel& kernel);
int max_cluster_size(const RegisteredKernel& kernel);

/// Blocks that one SM holds at a time.
int blocks_per_sm(const Card& card, const RegisteredKernel& kernel, std::uint64_t threads,
                  std::uint64_t dynamic_shared_bytes);

/// The launch, without its arguments. Throws ApiError with the real runtime's code and a finding that names the rule.
LaunchConfig checked_launch(const Card& card, const RegisteredKernel& kernel, const LaunchRequest& request);

}  // namespace tw::sim
