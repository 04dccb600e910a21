/// \file
/// How handlers reach memory: every access is checked for bounds, alignment and races.
#pragma once

#include <cstddef>
#include <cstdint>

#include "check/race_check.hpp"
#include "exec/address.hpp"
#include "exec/warp.hpp"

namespace tw::sim {

class Decoder;

/// Binds operand `i` as an address, and returns the space that it is really in: a function's parameters are local.
Space bind_address(Decoder& decoder, size_t i, Space written);
/// Takes `.cta`, `.cluster`, `.gpu` or `.sys`.
Scope take_scope(Decoder& decoder, Scope otherwise);

/// The generic form of one lane's address operand, or of all 32.
uint64_t generic_address(Warp& warp, const Operand& operand, Space space, unsigned lane);
PerLane<uint64_t> generic_addresses(Warp& warp, const Operand& operand, Space space);

/// Stops the launch, as a GPU would, unless `address` is a multiple of `alignment`.
void require_alignment(Warp& warp, unsigned lane, uint64_t address, unsigned alignment);
/// The shared or global buffer that holds these bytes. For an access that just misses one, reports it and returns null;
/// for a wild one, also stops the launch.
const Buffer* find_buffer(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes);
/// Bytes of a lane's local memory, or of the kernel's parameters, at a generic address. Null after a report.
std::byte* find_private(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes, Effect effect);

/// The accesses of one kind that the current instruction makes. The warp must not synchronise while this exists.
/// A stray access is reported and gives null: the caller then reads zeros and writes nothing.
class MemoryAccess {
 public:
  MemoryAccess(Warp& warp, AccessKind kind);
  MemoryAccess(Warp& warp, EventId event);

  /// One lane's naturally aligned access of at most 32 bytes. `value` is what a write will store, if that is known.
  std::byte* at(unsigned lane, uint64_t address, unsigned bytes, const void* value = nullptr) {
    if ((address & (bytes - 1)) != 0 || buffer_ == nullptr || !buffer_->contains(address, bytes) || bytes > 16) {
      return at_elsewhere(lane, address, bytes, value);
    }
    unwritten_ = check_.access(*buffer_, address, bytes, lane, value);
    if (host_ != nullptr) note_visit(lane, address);
    return buffer_->at(address);
  }
  /// An access of any length and alignment. Reading an unwritten byte is reported at once.
  std::byte* range(unsigned lane, uint64_t address, uint64_t bytes, const void* value = nullptr);

  /// A bit for each byte that the last `at` read and nothing had written.
  [[nodiscard]] uint32_t unwritten() const { return unwritten_; }
  /// Reports those bytes at once.
  void require_written(unsigned lane, uint64_t address);
  /// The buffer of the last access. Valid if `unwritten` is not 0.
  [[nodiscard]] const Buffer& buffer() const { return *buffer_; }
  [[nodiscard]] EventId event() const { return check_.event(); }
  /// Makes later accesses leave no record.
  void only_compare() { check_.only_compare(); }
  /// See RaceCheck::observe.
  void observe() { check_.observe(); }

 private:
  std::byte* at_elsewhere(unsigned lane, uint64_t address, unsigned bytes, const void* value);
  bool move_to(unsigned lane, uint64_t address, uint64_t bytes);
  void note_visit(unsigned lane, uint64_t address);

  Warp& warp_;
  AccessKind kind_;
  RaceCheck check_;
  const Buffer* buffer_ = nullptr;
  Cta* host_ = nullptr;  // The buffer's CTA, if it must outlive this access.
  uint32_t unwritten_ = 0;
};

}  // namespace tw::sim
