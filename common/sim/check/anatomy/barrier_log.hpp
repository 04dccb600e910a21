/// \file
/// Who uses each barrier of one block, and for what.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "check/anatomy/place.hpp"
#include "exec/buffer.hpp"
#include "exec/lanes.hpp"

namespace tw::sim {

class Mbarrier;
struct AccessKind;
struct Cta;

struct BarrierSummary {
  /// The threads that use a barrier at one line.
  struct Party {
    std::string who;  ///< Such as "lane 0 of warps 4, 8".
    Place place;
  };

  std::string kind;  ///< "mbarrier", "named" or "cluster".
  std::string name;
  uint64_t count = 0;        ///< Arrivals that complete a phase.
  uint64_t phases = 0;       ///< Those that completed. Counted for mbarriers only.
  std::set<uint64_t> bytes;  ///< What its phases were told to expect.
  std::vector<Party> arrivals, copies, waits;
  /// The memory that its copies fill; if it has none, what its waiters touch before their next wait.
  std::vector<std::string> guards;
};

/// Follows the first block of the first cluster that uses a barrier, and what that block's peers send to it.
class BarrierLog {
 public:
  void initialised(const Warp& warp, const Mbarrier& barrier, uint32_t count);
  void arrived(const Warp& warp, unsigned lane, const Mbarrier& barrier);
  void expected(const Mbarrier& barrier, uint32_t bytes);
  /// Claims the asynchronous writes since the last delivery.
  void delivered(const Warp& warp, unsigned lane, const Mbarrier& barrier);
  void completed(const Mbarrier& barrier);
  void waited(const Warp& warp, LaneMask lanes, const Mbarrier& barrier);
  /// `threads` is 0 for the whole block.
  void reached_named(const Warp& warp, unsigned id, uint32_t threads, bool waits);
  void reached_cluster(const Warp& warp, bool waits);

  /// One access to shared memory. Returns whether this warp's are of interest.
  bool touched(const Warp& warp, uint64_t address, AccessKind kind);
  /// One access to tensor memory.
  void touched_columns(const Warp& warp, unsigned first, unsigned count, bool only_reads);

  [[nodiscard]] std::vector<BarrierSummary> summaries() const;

 private:
  static constexpr uint32_t kGranuleBytes = 16, kGranules = (256 << 10) / kGranuleBytes;
  using Granules = std::bitset<kGranules>;

  enum class Kind : uint8_t { kMbarrier, kNamed, kCluster };
  /// The address of an mbarrier or the number of a named one. Each line of a whole block's barrier is its own entry.
  using Key = std::tuple<Kind, uint64_t, SourceLine, SourceLine>;

  struct Threads {
    uint32_t ranks = 0, warps = 0;
    LaneMask lanes = 0;
  };
  using Parties = std::map<Place, Threads>;

  struct Touched {
    Granules granules;
    std::pair<unsigned, unsigned> columns{UINT32_MAX, 0};  ///< Of tensor memory: the first, and the end.
  };

  struct Record {
    BarrierSummary summary;
    Parties arrivals, copies, waits;
    uint64_t bytes_this_phase = 0;
    Granules filled;
    Touched read, written;
  };

  bool follows_cluster_of(const Cta& cta);
  bool follows(const Cta& cta);
  Record* record_of(const Mbarrier& barrier);
  const Place& place(const Warp& warp);
  void join(Parties& parties, const Warp& warp, LaneMask lanes);
  void join_wait(Record& record, const Warp& warp, LaneMask lanes);
  static std::vector<BarrierSummary::Party> describe(const Parties& parties);
  void describe(const char* verb, const Touched& touched, std::vector<std::string>& guards) const;

  std::optional<uint32_t> block_;
  std::vector<Buffer> buffers_;
  std::map<Key, Record> records_;
  std::map<uint32_t, Place> places_;               // By instruction.
  std::array<Record*, 32> last_waited_{};          // By warp.
  std::array<Record*, 32> last_without_copies_{};  // The latest such before that.
  std::vector<uint32_t> undelivered_;              // Granules.
};

}  // namespace tw::sim
