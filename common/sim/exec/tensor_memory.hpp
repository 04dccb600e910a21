/// \file
/// Blackwell's tensor memory: 128 lanes by 512 columns of 32 bits in each block, allocated by columns.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/tensor_shadow.hpp"

namespace tw::sim {

struct Cta;
class Decoder;

/// Takes `.cta_group::1` or `.cta_group::2`, and returns the number. Throws Unsupported if there is none.
unsigned take_cta_group(Decoder& decoder);
/// The warp's own block, or both of its pair, even rank first. Stops the launch if the cluster has no such pair.
std::vector<Cta*> blocks_of_group(Warp& warp, unsigned cta_group);

class TensorMemory {
 public:
  using Column = std::array<uint32_t, kTensorLanes>;

  explicit TensorMemory(Cta& cta);
  TensorMemory(const TensorMemory&) = delete;
  TensorMemory& operator=(const TensorMemory&) = delete;
  ~TensorMemory();

  static TensorMemory& of(Cta& cta);

  /// \name `tcgen05.alloc`, `dealloc` and `relinquish_alloc_permit`
  /// In a pair, the first warp waits for the second and learns nothing from it: the ISA allows both to wait or not.
  /// @{
  static void allocate(Warp& warp, unsigned cta_group, uint32_t columns, uint64_t result_address);
  static void free(Warp& warp, unsigned cta_group, uint32_t address, uint32_t columns);
  void relinquish() { has_relinquished_ = true; }
  /// @}

  /// Checks one access of the current instruction, and returns its columns. One outside every allocation stops the
  /// launch. An update reports unwritten cells at once.
  std::span<Column> access(Warp& warp, const TensorAccess& access, const TensorRegion& region, Effect effect);
  [[nodiscard]] const TensorShadow& shadow() const { return shadow_; }

  /// The block exits.
  void report_leaks() const;

 private:
  struct Allocation {
    unsigned column, columns;
    EventId event;
  };
  /// What one warp asks for.
  struct Request {
    Warp* warp;
    bool frees;
    uint32_t columns;
    uint64_t address;  // Where the result goes, or what is freed.
  };

  static std::vector<Request> meet_peer(const Request& request, unsigned cta_group);
  void check_request(Warp& warp, uint32_t columns) const;
  [[nodiscard]] std::optional<unsigned> find_room(uint32_t columns) const;
  void grant(const Request& request, unsigned column);
  [[nodiscard]] const Allocation& holder_of(Warp& warp, unsigned lane, const TensorRegion& region) const;

  Cta& cta_;
  std::vector<Allocation> allocations_;
  std::optional<Request> waiting_;  // For the peer.
  uint32_t last_columns_ = kTensorColumns;
  bool has_relinquished_ = false;
  std::bitset<kTensorColumns> was_freed_;
  TensorShadow shadow_;
  std::array<Column, kTensorColumns> columns_;
};

}  // namespace tw::sim
