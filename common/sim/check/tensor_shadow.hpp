/// \file
/// Who last touched each part of a block's tensor memory, and whether a new access is ordered after them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "check/history.hpp"
#include "exec/buffer.hpp"

namespace tw::sim {

class Warp;

inline constexpr unsigned kTensorLanes = 128, kTensorColumns = 512;
/// A warp reaches one quarter of the lanes.
inline constexpr unsigned kTensorQuarters = kTensorLanes / kWarpSize;

/// An address in tensor memory.
struct TensorAddress {
  unsigned lane = 0, column = 0;

  static TensorAddress from(uint64_t bits) {
    return {static_cast<uint32_t>(bits) >> 16, static_cast<uint32_t>(bits) & 0xffff};
  }
  [[nodiscard]] uint32_t bits() const { return lane << 16 | column; }
};

/// Some lanes of consecutive columns.
struct TensorRegion {
  using Lanes = std::array<LaneMask, kTensorQuarters>;
  static constexpr Lanes kEveryLane{kAllLanes, kAllLanes, kAllLanes, kAllLanes};

  Lanes lanes{};
  unsigned column = 0, columns = 0;
};

/// What findings name as the buffer. A cell's address in it is kTensorWindow plus its TensorAddress.
const Buffer& tensor_memory_buffer();

/// One `tcgen05` instruction that touches tensor memory.
struct TensorAccess {
  enum class Kind : uint8_t { kLoad, kStore, kMma, kCopy, kDealloc };

  EventId event = 0;
  uint8_t lane = 0;  ///< The issuing lane; 0 if the whole warp takes part.
  Kind kind = Kind::kLoad;
  uint16_t pipeline = 0;  ///< MMAs with the same accumulator and shape have the same number.

  /// Whether a single thread issues it, and `tcgen05.commit` reports its end.
  [[nodiscard]] bool is_committed() const { return kind == Kind::kMma || kind == Kind::kCopy; }
  bool operator==(const TensorAccess&) const = default;
};

/// Records the current instruction as an asynchronous access, which lasts until its wait or commit is known of.
TensorAccess start_tensor_access(Warp& warp, TensorAccess::Kind kind, unsigned lane = 0);

/// Accesses are kept for bands of 16 lanes, the fewest that an instruction names.
class TensorShadow {
 public:
  /// Compares an access of the current instruction with those before it, and records it.
  void access(Warp& warp, const TensorAccess& access, const TensorRegion& region, Effect effect);
  /// Makes whole columns new and unwritten.
  void reset(unsigned column, unsigned columns);

  /// The lanes of one quarter of a column that nothing has written.
  [[nodiscard]] LaneMask unwritten(unsigned column, unsigned quarter) const { return ~written_[column][quarter]; }
  /// Reports at once if the current instruction reads an unwritten cell.
  void require_written(Warp& warp, unsigned lane, const TensorRegion& region) const;

 private:
  static constexpr unsigned kBandLanes = 16;
  using Row = std::array<TensorAccess, kTensorColumns>;

  /// A wait or commit covers all that its thread issued before, so the latest read of each is enough.
  struct Reader {
    Actor actor;
    bool is_committed;
    Row latest;
  };
  struct Band {
    Row writes;
    std::vector<Reader> readers;
  };

  static Row& reads_of(Band& band, Actor actor, bool is_committed);

  std::array<Band, kTensorLanes / kBandLanes> bands_{};
  std::array<TensorRegion::Lanes, kTensorColumns> written_{};
};

}  // namespace tw::sim
