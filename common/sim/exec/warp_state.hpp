/// \file
/// What a warp owns besides its registers.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "check/knowledge.hpp"
#include "check/register_watch.hpp"
#include "check/unwritten.hpp"
#include "exec/async_groups.hpp"
#include "exec/warp.hpp"

namespace tw::sim {

struct Routine;

/// A call that has not returned.
struct Frame {
  const Instruction* call;
  const Routine* routine;
  uint32_t base;                 ///< In the lane's local memory.
  std::vector<std::byte> saved;  ///< The routine's registers, if the lane was already inside it.
};

/// A strong read, remembered to tell when a loop does nothing but repeat it.
struct Poll {
  const Instruction* instruction = nullptr;
  uint64_t address = 0;
  uint64_t changes = 0;  ///< Launch::changes at the time.
};

/// What the `tcgen05` instructions of a warp have under way.
struct TensorUnit {
  AsyncGroups loads, stores;
  LaneKnowledge fenced;        ///< What each lane knew at its last `tcgen05.fence::after_thread_sync`.
  LaneMask issuers = 0;        ///< The lanes that have issued an MMA.
  std::vector<Epoch> commits;  ///< Those that followed an MMA and are not known to have arrived, oldest first.
  bool has_open_group = false;
};

struct WarpState {
  explicit WarpState(Actor actor) : clocks(actor) {}

  WarpClocks clocks;
  RegisterWatch register_watch;
  UnwrittenValues unwritten;

  std::vector<std::byte> local_memory;     ///< Program::stack_bytes for each lane.
  PerLane<uint32_t> stack_top{};           ///< The end of each lane's innermost frame.
  std::vector<std::vector<Frame>> frames;  ///< For each lane, once any has called a function.

  AsyncGroups copies;                      ///< `cp.async`
  AsyncGroups bulk_sources, bulk_targets;  ///< A bulk group's reads end before its writes do.
  AsyncGroups mmas;                        ///< `wgmma`
  uint32_t mma_waits = 0;                  ///< Those that finished a `wgmma` since the last arrival at an mbarrier.
  TensorUnit tensor_unit;

  std::array<LaneMask, 16> at_barrier{};  ///< Lanes that have reached each named barrier ahead of the rest.
  LaneMask cluster_arrived = 0;           ///< In the current phase of the cluster barrier.
  LaneMask cluster_owed = 0;              ///< Arrived, and not yet through the matching wait.
  uint32_t register_allowance = 0;        ///< Per thread, as `setmaxnreg` left it; 0 before the first.
  bool follows_previous_grid = false;     ///< It knows of a `griddepcontrol.wait`.

  std::array<Poll, 8> polls{};
  uint64_t changes_seen = 0;
  LaneMask timed_out = 0;  ///< Lanes whose wait on an mbarrier gives up, because nothing else can run.
};

}  // namespace tw::sim
