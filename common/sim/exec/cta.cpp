#include "exec/cta.hpp"

#include <algorithm>

#include "check/shadow.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"
#include "exec/special_registers.hpp"
#include "exec/tensor_memory.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {

Cta::Cta(Launch& owner, Cluster& parent, uint32_t cta_number)
    : launch(owner),
      cluster(parent),
      number(cta_number),
      rank(cta_number % owner.config().cluster.count()),
      position(owner.position_of(cta_number)),
      shared(owner.shared_buffers()) {
  const uint64_t warp_count = round_up(launch.config().block.count(), kWarpSize) / kWarpSize;
  const Program& program = launch.program();
  footprint_ = warp_count * (sizeof(WarpState) + program.register_bytes + program.stack_bytes * kWarpSize);
  for (const Buffer& buffer : shared) footprint_ += buffer.size;
  launch.budget().charge(footprint_);

  for (Buffer& buffer : shared) {
    buffer.address = with_rank(buffer.address, rank);
    buffer.provide();
    if (is_group_scratch(buffer)) {  // Its barriers are cleared one bit at a time.
      std::fill_n(buffer.data, buffer.size, std::byte{0});
      buffer.shadow->mark_written(0, buffer.size);
    }
  }
  for (; live_warps < warp_count; ++live_warps) warps.push_back(std::make_unique<Warp>(launch, *this, live_warps));
}

Cta::~Cta() {
  launch.budget().refund(footprint_);
  for (const Buffer& buffer : shared) launch.budget().refund(buffer.shadow->forget_accesses());
}

const Buffer* Cta::find_shared(uint64_t address, uint64_t bytes) const {
  const auto found =
      std::ranges::find_if(shared, [=](const Buffer& buffer) { return buffer.contains(address, bytes); });
  return found != shared.end() ? &*found : nullptr;
}

const Buffer* Cta::nearest_shared(uint64_t address) const {
  // Overruns are far more common than underruns.
  const auto closest = std::ranges::min_element(shared, {}, [=](const Buffer& buffer) {
    return buffer.distance_to(address) * (address < buffer.address ? 16 : 1);
  });
  return closest != shared.end() ? &*closest : nullptr;
}

void Cta::visit(Warp& visitor, EventId event, unsigned lane, uint64_t address) {
  if (&visitor.cta() != this && cluster.barrier.phases == 0) {
    visitor.report("block-not-running", lane,
                   "This reaches the shared memory of " + launch.reporter().block_name(number) +
                       ", which may not have started yet.",
                   "Synchronise the cluster before the first access to another block.");
  }
  if (live_warps == 0) {
    report_exit({event, lane_bit(lane), address}, lane);
  } else if (!visits.empty() && visits.back().event == event) {
    visits.back().lanes |= lane_bit(lane);
  } else {
    visits.push_back({event, lane_bit(lane), address});
  }
}

void Cta::report_exit(const Visit& visit, unsigned lane) const {
  Reporter& reporter = launch.reporter();
  const Event& event = launch.history()[visit.event];
  const bool is_own = event.actor / kActorsPerCta == number;
  const bool is_blackwell_store = is_own && launch.options().arch >= 100 && event.kind.effect == Effect::kRead;
  const char* own_kind = is_blackwell_store ? "store-at-exit" : "unfinished-at-exit";
  Finding* finding = reporter.open(is_own ? own_kind : "block-not-running", event.instruction);
  if (finding == nullptr) return;
  finding->sites = {reporter.site(event, lane)};
  const std::string access = "`" + finding->sites[0].instruction + "` reaches " +
                             Reporter::place(*nearest_shared(visit.address), visit.address);
  if (is_own) {
    if (is_blackwell_store) finding->severity = Severity::kWarning;  // CUTLASS's SM100 epilogue does not wait.
    finding->message = access + ", and its block exits without waiting for it to finish.";
    finding->cure = "Wait for every asynchronous operation before the block exits: its shared memory goes to the next.";
  } else {
    finding->message = access + " in " + reporter.block_name(number) + ", which may have exited by then.";
    finding->cure =
        "Keep each block alive until its peers are done with it: end with a cluster barrier, or wait for "
        "their last arrivals.";
  }
}

void Cta::threads_exited(Warp& warp, LaneMask lanes) {
  launch.note_progress();
  const Knowledge past = warp.state().clocks.release(lanes);
  exited.join(past);
  if (warp.alive() == 0) --live_warps;
  leave_barriers(warp, lanes, past);
  if (live_warps != 0) return;

  --cluster.live_ctas;
  if (tensor_memory) tensor_memory->report_leaks();
  for (const Visit& visit : visits) {
    const LaneMask open = visit.lanes & ~launch.history().judge(visit.event, exited.ordinary).over;
    if (open != 0) report_exit(visit, first_lane(open));
  }
}

}  // namespace tw::sim
