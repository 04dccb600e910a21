#include "exec/memory_access.hpp"

#include <algorithm>
#include <bit>

#include "check/previous_grid.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/launch.hpp"
#include "exec/vectorised.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr const char* kBoundsCure = "Check the index against the size, and mask the threads past the edge.";

std::string access_name(const Warp& warp) {
  return "`" + warp.launch().program().origins[warp.current().index].statement->opcode + "`";
}

const Buffer* nearest_buffer(const Warp& warp, uint64_t address) {
  if (space_of(address) != Space::kShared) return warp.launch().memory().nearest(address);
  const auto& ctas = warp.cta().cluster.ctas;
  return rank_of(address) < ctas.size() ? ctas[rank_of(address)]->nearest_shared(address) : nullptr;
}

void report_stray(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes) {
  const Buffer* near = nearest_buffer(warp, address);
  const std::string access = access_name(warp) + " reaches " + counted(static_cast<int64_t>(bytes), "byte") + " at ";
  if (near == nullptr) {
    const bool is_shared = space_of(address) == Space::kShared;
    warp.report("out-of-bounds", lane,
                access + (is_shared ? "the shared address " + hex(static_cast<uint32_t>(address)) +
                                          ", which is out of bounds: no block of the cluster has memory there."
                                    : hex(address) + ", which is out of bounds: no allocation is near it."),
                is_shared ? "Check the index, the block's rank, and the launch's dynamic shared memory."
                          : "Check that the pointer came from cudaMalloc, and that the index has not overflowed.");
    warp.stop(Outcome::kIllegalAddress);
  }
  if (near->data == nullptr && near->size != 0) {
    warp.report("use-after-free", lane, access + Reporter::place(*near, address) + ", which has been freed.",
                "Free memory only after the last launch that uses it.");
  } else {
    warp.report("out-of-bounds", lane,
                access + Reporter::place(*near, address) + ", which is out of bounds: it has " +
                    counted(static_cast<int64_t>(near->size), "byte") + ".",
                kBoundsCure);
  }
  constexpr uint64_t kBeyondAnySm = 256 << 10;
  if (space_of(address) == Space::kShared && (address & kSharedOffsetMask) >= kBeyondAnySm)
    warp.stop(Outcome::kIllegalAddress);
}

/// A `.shared::cta` address names the CTA's own memory, with or without its rank.
uint64_t own_shared(Warp& warp, unsigned lane, uint64_t address) {
  const unsigned own = warp.cta().rank;
  const unsigned named = rank_of(address);
  if (named == 0) return with_rank(address, own);
  if (named != own && named < warp.cta().cluster.ctas.size() && has_lane(warp.active(), lane)) {
    warp.report("out-of-bounds", lane,
                access_name(warp) + " is given an address in the block of rank " + std::to_string(named) +
                    ", but it reaches only the shared memory of its own.",
                "Use the .shared::cluster form with an address from mapa.");
  }
  return address;
}

TW_SIM_VECTORISED void widen_addresses(const Warp& warp, const Operand& operand, uint64_t window,
                                       uint64_t* __restrict to) {
  const auto displacement = static_cast<uint64_t>(operand.displacement);
  const uint64_t mask = window != 0 || operand.width == 4 ? UINT32_MAX : UINT64_MAX;
  if (operand.width == 8) {
    const uint64_t* from = warp.read<uint64_t>(operand);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) to[lane] = window + ((from[lane] + displacement) & mask);
  } else {
    const uint32_t* from = warp.read<uint32_t>(operand);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) to[lane] = window + ((from[lane] + displacement) & mask);
  }
}

bool is_private(uint64_t address) { return space_of(address) == Space::kLocal || space_of(address) == Space::kParam; }

}  // namespace

Space bind_address(Decoder& decoder, size_t i, Space written) {
  const std::optional<Space> named = decoder.address(i);
  return named && (written == Space::kGeneric || written == Space::kParam) ? *named : written;
}

Scope take_scope(Decoder& decoder, Scope otherwise) {
  const auto scope = decoder.take_one_of({"cta", "cluster", "gpu", "sys"});
  return scope ? std::min(static_cast<Scope>(*scope), Scope::kGpu) : otherwise;
}

uint64_t generic_address(Warp& warp, const Operand& operand, Space space, unsigned lane) {
  const uint64_t address = to_generic(space, warp.value(operand, lane));
  return space == Space::kShared ? own_shared(warp, lane, address) : address;
}

PerLane<uint64_t> generic_addresses(Warp& warp, const Operand& operand, Space space) {
  PerLane<uint64_t> addresses;
  widen_addresses(warp, operand, window_of(space), addresses.data());
  if (space == Space::kShared && warp.cta().cluster.ctas.size() > 1) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = own_shared(warp, lane, addresses[lane]);
  }
  return addresses;
}

void require_alignment(Warp& warp, unsigned lane, uint64_t address, unsigned alignment) {
  if (address % alignment == 0) return;
  const Buffer* near = is_private(address) ? nullptr : nearest_buffer(warp, address);
  warp.report("misaligned", lane,
              access_name(warp) + " needs an address aligned to " + counted(alignment, "byte") + ", but " +
                  (near != nullptr ? Reporter::place(*near, address) : hex(address)) + " is misaligned by " +
                  std::to_string(address % alignment) + ".",
              "Align the buffer and its row pitch, or use a narrower access there.");
  warp.stop(Outcome::kMisalignedAddress);
}

const Buffer* find_buffer(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes) {
  const Buffer* buffer = nullptr;
  if (space_of(address) != Space::kShared) {
    buffer = warp.launch().memory().find(address);
  } else if (const auto& ctas = warp.cta().cluster.ctas; rank_of(address) < ctas.size()) {
    buffer = ctas[rank_of(address)]->find_shared(address, bytes);
  }
  if (buffer != nullptr && buffer->contains(address, bytes)) return buffer;
  report_stray(warp, lane, address, bytes);
  return nullptr;
}

std::byte* find_private(Warp& warp, unsigned lane, uint64_t address, uint64_t bytes, Effect effect) {
  const auto offset = static_cast<uint32_t>(address);
  const bool is_local = space_of(address) == Space::kLocal;
  const uint64_t size = is_local ? warp.state().stack_top[lane] : warp.launch().parameters().size();
  if (offset + bytes > size) {
    warp.report("out-of-bounds", lane,
                access_name(warp) + " reaches byte " + std::to_string(static_cast<int32_t>(offset)) + " of " +
                    (is_local ? "the thread's local memory" : "the kernel's parameters") +
                    ", which is out of bounds: it has " + counted(static_cast<int64_t>(size), "byte") + ".",
                kBoundsCure);
    return nullptr;
  }
  if (is_local) return &warp.state().local_memory[size_t{warp.launch().program().stack_bytes} * lane + offset];
  if (effect == Effect::kRead) return &warp.launch().parameters()[offset];
  warp.report("out-of-bounds", lane, access_name(warp) + " writes to a kernel parameter, which is read-only.",
              "Copy a __grid_constant__ parameter before changing it.");
  return nullptr;
}

MemoryAccess::MemoryAccess(Warp& warp, AccessKind kind)
    : MemoryAccess(warp, warp.launch().history().intern(warp.state().clocks, warp.current().index, kind)) {}

MemoryAccess::MemoryAccess(Warp& warp, EventId event)
    : warp_(warp), kind_(warp.launch().history()[event].kind), check_(warp, event) {}

bool MemoryAccess::move_to(unsigned lane, uint64_t address, uint64_t bytes) {
  if (buffer_ != nullptr && buffer_->contains(address, bytes)) return true;
  buffer_ = find_buffer(warp_, lane, address, bytes);
  host_ = nullptr;
  if (buffer_ != nullptr && space_of(address) == Space::kShared) {
    Cta* owner = warp_.cta().cluster.ctas[rank_of(address)].get();
    if (owner != &warp_.cta() || kind_.agent == Agent::kBulk) host_ = owner;
  } else if (buffer_ != nullptr && warp_.launch().config().overlaps_previous) {
    require_previous_grid_over(warp_, lane, *buffer_, address);
  }
  return buffer_ != nullptr;
}

void MemoryAccess::note_visit(unsigned lane, uint64_t address) { host_->visit(warp_, event(), lane, address); }

std::byte* MemoryAccess::at_elsewhere(unsigned lane, uint64_t address, unsigned bytes, const void* value) {
  unwritten_ = 0;
  require_alignment(warp_, lane, address, bytes);
  if (is_private(address)) return find_private(warp_, lane, address, bytes, kind_.effect);
  if (!move_to(lane, address, bytes)) return nullptr;
  if (bytes <= 16) return at(lane, address, bytes, value);
  at(lane, address + 16, 16);
  const uint32_t upper = unwritten_ << 16;
  std::byte* data = at(lane, address, 16);
  unwritten_ |= upper;
  return data;
}

void MemoryAccess::require_written(unsigned lane, uint64_t address) {
  if (unwritten_ != 0) report_unwritten(warp_, lane, *buffer_, address + std::countr_zero(unwritten_));
}

std::byte* MemoryAccess::range(unsigned lane, uint64_t address, uint64_t bytes, const void* value) {
  if (is_private(address)) return find_private(warp_, lane, address, bytes, kind_.effect);
  if (!move_to(lane, address, bytes)) return nullptr;
  if (host_ != nullptr) note_visit(lane, address);
  for (uint64_t done = 0; done < bytes;) {
    const uint64_t piece = address + done;
    const auto width =
        static_cast<unsigned>(std::min(std::bit_floor(bytes - done), uint64_t{1} << std::countr_zero(piece | 16)));
    unwritten_ = check_.access(*buffer_, piece, width, lane,
                               value != nullptr ? static_cast<const char*>(value) + done : nullptr);
    require_written(lane, piece);
    done += width;
  }
  return buffer_->at(address);
}

}  // namespace tw::sim
