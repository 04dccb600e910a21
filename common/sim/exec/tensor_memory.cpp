#include "exec/tensor_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

constexpr unsigned kFewestColumns = 32;

[[noreturn]] void refuse(Warp& warp, const std::string& message, const char* cure) {
  warp.report("tmem-allocation", first_lane(warp.active()), message, cure);
  warp.stop(Outcome::kIllegalInstruction);
}

std::string columns_name(unsigned column, unsigned columns) {
  return "columns " + std::to_string(column) + " to " + std::to_string(column + columns - 1);
}

/// Reports unless some lane of the warp knows that an allocation has been made.
void require_allocated(Warp& warp, EventId allocation, const char* message, const char* cure) {
  const History& history = warp.launch().history();
  const WarpClocks& clocks = warp.state().clocks;
  if (history.unaware(allocation, 1, clocks, kAllLanes) != kAllLanes) return;
  Reporter& reporter = warp.launch().reporter();
  const Event& event = history[allocation];
  Finding* finding = reporter.open("tmem-allocation", warp.current().index, event.instruction);
  if (finding == nullptr) return;
  finding->sites = {reporter.site(warp.current().index,
                                  "executed by " + reporter.thread_name(clocks.actor(), first_lane(warp.active()))),
                    reporter.site(event.instruction, "allocation by " + reporter.thread_name(event.actor, 0))};
  finding->message = message;
  finding->cure = cure;
}

}  // namespace

unsigned take_cta_group(Decoder& decoder) {
  const auto position = decoder.take_one_of({"cta_group::1", "cta_group::2"});
  if (!position) throw Unsupported("it names no `.cta_group`");
  return *position + 1;
}

std::vector<Cta*> blocks_of_group(Warp& warp, unsigned cta_group) {
  if (cta_group == 1) return {&warp.cta()};
  const auto& ctas = warp.cta().cluster.ctas;
  const unsigned even = warp.cta().rank & ~1U;
  if (ctas.size() % 2 != 0) {
    refuse(warp, ".cta_group::2 needs pairs, but the cluster has " + counted(std::ssize(ctas), "block") + ".",
           "Launch clusters of an even number of blocks.");
  }
  return {ctas[even].get(), ctas[even + 1].get()};
}

TensorMemory::TensorMemory(Cta& cta) : cta_(cta) { cta.launch.budget().charge(sizeof(*this)); }

TensorMemory::~TensorMemory() { cta_.launch.budget().refund(sizeof(*this)); }

TensorMemory& TensorMemory::of(Cta& cta) {
  if (!cta.tensor_memory) cta.tensor_memory = std::make_unique<TensorMemory>(cta);
  return *cta.tensor_memory;
}

/// The requests of the whole group, or none if this warp has been set to wait for its peer's.
std::vector<TensorMemory::Request> TensorMemory::meet_peer(const Request& request, unsigned cta_group) {
  if (cta_group == 1) return {request};
  Warp& warp = *request.warp;
  TensorMemory& own = of(warp.cta());
  TensorMemory& peer = of(*blocks_of_group(warp, cta_group)[1 - warp.cta().rank % 2]);
  if (own.waiting_) {
    refuse(warp, "Two warps of this block allocate or free the pair's tensor memory at once.",
           "Let one warp of each block do it.");
  }
  if (!peer.waiting_) {
    own.waiting_ = request;
    warp.block(kAllLanes, Wait::kPeer);
    return {};
  }
  const Request other = *peer.waiting_;
  if (other.frees != request.frees || other.columns != request.columns) {
    const auto action_of = [](const Request& of) {
      return (of.frees ? "frees " : "allocates ") + counted(of.columns, "column");
    };
    refuse(warp, "This block " + action_of(request) + " while its peer " + action_of(other) + ".",
           "Give both blocks of the pair the same allocations, in the same order.");
  }
  return {request, other};
}

void TensorMemory::check_request(Warp& warp, uint32_t columns) const {
  if (columns < kFewestColumns || columns > kTensorColumns || !std::has_single_bit(columns)) {
    refuse(warp, "Tensor memory cannot be allocated " + counted(columns, "column") + " at a time.",
           "Round up to 32, 64, 128, 256 or 512.");
  }
  if (has_relinquished_) {
    refuse(warp, "This block allocates tensor memory after it has given up the permit.",
           "Execute tcgen05.relinquish_alloc_permit only after the block's last allocation.");
  }
  if (columns > last_columns_) {
    refuse(warp,
           "This allocation of " + counted(columns, "column") + " follows one of " + std::to_string(last_columns_) +
               ", but a block's allocations may not grow.",
           "Allocate the largest first, or all at once.");
  }
}

// From the top down, so that a kernel which takes its columns to start at 0 is found out. On a GPU, another block of
// the SM may hold those.
std::optional<unsigned> TensorMemory::find_room(uint32_t columns) const {
  for (unsigned end = kTensorColumns; end >= columns; end -= columns) {
    const auto collides = [&](const Allocation& other) {
      return other.column < end && end - columns < other.column + other.columns;
    };
    if (std::ranges::none_of(allocations_, collides)) return end - columns;
  }
  return std::nullopt;
}

void TensorMemory::grant(const Request& request, unsigned column) {
  Warp& warp = *request.warp;
  MemoryAccess result(warp, AccessKind{Effect::kWrite, Agent::kWarp});
  const uint32_t address = TensorAddress{0, column}.bits();
  if (std::byte* to = result.at(0, request.address, sizeof(address))) std::memcpy(to, &address, sizeof(address));
  allocations_.push_back({column, request.columns, result.event()});
  last_columns_ = request.columns;
  waiting_.reset();
  shadow_.reset(column, request.columns);
  std::memset(&columns_[column], Buffer::kPoison, request.columns * sizeof(Column));

  unsigned held = 0;
  for (const Allocation& allocation : allocations_) held += allocation.columns;
  warp.count(Counter::kMaxTmemColumns, held);
  warp.wake(Wait::kPeer);
}

void TensorMemory::allocate(Warp& warp, unsigned cta_group, uint32_t columns, uint64_t result_address) {
  TensorMemory& own = of(warp.cta());
  own.check_request(warp, columns);
  if (blocks_of_group(warp, cta_group).size() == 2 && warp.cta().cluster.barrier.phases == 0) {
    warp.report("block-not-running", 0,
                "This allocates tensor memory for a pair whose other block may not have started.",
                "Synchronise the cluster before tcgen05.alloc with .cta_group::2.");
  }
  const std::optional<unsigned> column = own.find_room(columns);  // Both blocks of a pair hold the same columns.
  if (!column) {
    warp.retry(kAllLanes, Wait::kTensorMemory, columns);
    return;
  }
  for (const Request& request : meet_peer({&warp, false, columns, result_address}, cta_group)) {
    of(request.warp->cta()).grant(request, *column);
  }
  warp.launch().note_progress();
}

void TensorMemory::free(Warp& warp, unsigned cta_group, uint32_t address, uint32_t columns) {
  const auto is_named = [=](const Allocation& allocation) {
    return allocation.column == address && allocation.columns == columns;
  };
  if (std::ranges::none_of(of(warp.cta()).allocations_, is_named)) {
    refuse(warp,
           "This frees " + counted(columns, "column") + " at the address " + hex(address) +
               ", but the block holds no such allocation.",
           "Pass the address that tcgen05.alloc wrote, with the same number of columns, from one warp, once.");
  }
  const std::vector<Request> requests = meet_peer({&warp, true, columns, address}, cta_group);
  // Either warp may be the one that frees both blocks' columns, so each must know that both are done with them.
  for (const Request& request : requests) {
    const TensorAccess access = start_tensor_access(*request.warp, TensorAccess::Kind::kDealloc);
    for (const Request& other : requests) {
      TensorMemory& memory = of(other.warp->cta());
      const auto allocation = std::ranges::find_if(memory.allocations_, is_named);
      if (allocation == memory.allocations_.end() || other.address != address) {
        refuse(warp, "The two blocks of the pair free different allocations.", "Free them in the same order in both.");
      }
      require_allocated(*request.warp, allocation->event,
                        &other == &request ? "This may free tensor memory before it has been allocated."
                                           : "This may free the pair's tensor memory before the peer has allocated it.",
                        "Pass a barrier between the two; in a pair, one that both blocks take part in.");
      memory.shadow_.access(*request.warp, access, {TensorRegion::kEveryLane, address, columns}, Effect::kWrite);
    }
  }
  for (const Request& request : requests) {
    TensorMemory& memory = of(request.warp->cta());
    std::erase_if(memory.allocations_, is_named);
    memory.waiting_.reset();
    for (unsigned column = address; column < address + columns; ++column) memory.was_freed_.set(column);
    request.warp->wake(Wait::kPeer);
    for (const auto& waiter : memory.cta_.warps) waiter->wake(Wait::kTensorMemory);
  }
  warp.launch().note_progress();
}

const TensorMemory::Allocation& TensorMemory::holder_of(Warp& warp, unsigned lane, const TensorRegion& region) const {
  std::string held;
  for (const Allocation& allocation : allocations_) {
    if (region.column >= allocation.column &&
        region.column + region.columns <= allocation.column + allocation.columns) {
      return allocation;
    }
  }
  for (const Allocation& allocation : allocations_) {
    held += (held.empty() ? "" : " and ") + columns_name(allocation.column, allocation.columns);
  }
  const std::string access = "`" + warp.launch().program().origins[warp.current().index].statement->opcode +
                             "` reaches " + columns_name(region.column, region.columns) + " of tensor memory";
  if (held.empty() && region.column < kTensorColumns && was_freed_[region.column]) {
    warp.report("use-after-free", lane, access + ", which have been freed.",
                "Execute tcgen05.dealloc only after a barrier that follows every warp's last access.");
  } else {
    warp.report("out-of-bounds", lane,
                access + ", which is out of bounds: the block has allocated " + (held.empty() ? "none" : held) + ".",
                "Start from the address that tcgen05.alloc wrote, which need not be 0, and allocate enough columns.");
  }
  warp.stop(Outcome::kIllegalAddress);
}

std::span<TensorMemory::Column> TensorMemory::access(Warp& warp, const TensorAccess& access, const TensorRegion& region,
                                                     Effect effect) {
  if (Anatomy* anatomy = Anatomy::current())
    anatomy->barriers.touched_columns(warp, region.column, region.columns, effect == Effect::kRead);
  const Allocation& allocation = holder_of(warp, access.lane, region);
  if (&warp.cta() == &cta_) {
    require_allocated(warp, allocation.event, "Nothing orders this use of tensor memory after its allocation.",
                      "Pass a barrier after tcgen05.alloc, and read the address that it wrote.");
  }
  if (effect == Effect::kUpdate) shadow_.require_written(warp, access.lane, region);
  shadow_.access(warp, access, region, effect);
  return std::span(columns_).subspan(region.column, region.columns);
}

void TensorMemory::report_leaks() const {
  Reporter& reporter = cta_.launch.reporter();
  for (const Allocation& allocation : allocations_) {
    const Event& event = cta_.launch.history()[allocation.event];
    Finding* finding = reporter.open("tmem-allocation", event.instruction);
    if (finding == nullptr) continue;
    finding->sites = {reporter.site(event.instruction, "allocation by " + reporter.thread_name(event.actor, 0))};
    finding->message =
        "The block exits without freeing these " + counted(allocation.columns, "column") + " of tensor memory.";
    finding->cure = "Have one warp execute tcgen05.dealloc on every path out of the kernel.";
  }
}

}  // namespace tw::sim
