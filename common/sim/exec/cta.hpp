/// \file
/// A resident CTA, and the cluster around it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "check/overlap.hpp"
#include "check/unwritten.hpp"
#include "exec/barriers.hpp"
#include "exec/buffer.hpp"
#include "exec/device.hpp"
#include "exec/mbarrier.hpp"
#include "exec/warp.hpp"

namespace tw::sim {

struct Cluster;
class TensorMemory;

struct Cta {
  /// An access that another CTA or an asynchronous unit makes to this CTA's shared memory.
  struct Visit {
    EventId event;
    LaneMask lanes;
    uint64_t address;
  };

  Cta(Launch& owner, Cluster& parent, uint32_t cta_number);
  Cta(const Cta&) = delete;
  Cta& operator=(const Cta&) = delete;
  ~Cta();

  /// The shared variable that holds `bytes` bytes from a generic address, or null.
  [[nodiscard]] const Buffer* find_shared(uint64_t address, uint64_t bytes) const;
  /// The shared variable closest to a generic address, or null if the kernel has none.
  [[nodiscard]] const Buffer* nearest_shared(uint64_t address) const;
  /// Notes an access that must be over before the CTA exits, and checks that the CTA is there to receive it.
  void visit(Warp& visitor, EventId event, unsigned lane, uint64_t address);
  void threads_exited(Warp& warp, LaneMask lanes);

  Launch& launch;
  Cluster& cluster;
  uint32_t number;  ///< Counts cluster by cluster through the grid.
  unsigned rank;
  Dim3 position;

  std::vector<std::unique_ptr<Warp>> warps;
  unsigned live_warps = 0;
  Knowledge exited;  ///< The past of the threads that have exited.

  std::vector<Buffer> shared;
  std::vector<Visit> visits;
  std::array<NamedBarrier, 16> barriers, previous_rounds;
  std::map<uint64_t, Mbarrier> mbarriers;  ///< By generic address.
  int64_t free_registers = 0;              ///< Those that `setmaxnreg.dec` has given up.
  OverlapMeter overlap;
  std::map<uint64_t, UnwrittenCopy> unwritten_copies;  ///< By generic address.
  std::unique_ptr<TensorMemory> tensor_memory;         ///< Made at its first use.

 private:
  void report_exit(const Visit& visit, unsigned lane) const;
  uint64_t footprint_;
};

struct Cluster {
  std::vector<std::unique_ptr<Cta>> ctas;  ///< By rank.
  unsigned live_ctas = 0;
  ClusterBarrier barrier;
  SyncWords sync_words;             ///< Those in shared memory.
  std::vector<EventId> grid_waits;  ///< Each warp's first `griddepcontrol.wait`.
};

}  // namespace tw::sim
