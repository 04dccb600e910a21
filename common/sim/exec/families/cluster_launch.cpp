// Cluster launch control: a running cluster cancels one that has not started, and is told which.
#include <array>
#include <cstring>

#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/launch.hpp"
#include "exec/memory_access.hpp"
#include "exec/scheduler.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

/// The 16 opaque bytes. The position is scrambled, so that a program which reads it without a query goes wrong.
struct Response {
  static constexpr uint64_t kGranted = 0x6465'746e'6172'67c1, kRefused = 0x6465'7375'6665'72c1;
  static constexpr uint64_t kScramble = 0x5a5a'a5a5'5a5a'a5a5;

  uint64_t position = kScramble;
  uint64_t verdict = kRefused;

  static Response granting(Dim3 first) {
    return {(first.x | uint64_t{first.y} << 32 | uint64_t{first.z} << 48) ^ kScramble, kGranted};
  }
  /// x, y, z, and nothing.
  [[nodiscard]] std::array<uint64_t, 4> coordinates() const {
    const uint64_t bits = position ^ kScramble;
    return {bits & UINT32_MAX, bits >> 32 & UINT16_MAX, bits >> 48, 0};
  }
};

/// Operand 0 is the response's address, and operand 1 the mbarrier's.
struct Request {
  Space space;
  bool is_multicast;
};

[[noreturn]] void misuse(Warp& warp, unsigned lane, const std::string& message, const char* cure) {
  warp.report("cancel-misuse", lane, message, cure);
  warp.stop(Outcome::kIllegalInstruction);
}

uint64_t own_shared_address(Warp& warp, const Operand& operand, Space space, unsigned lane) {
  const uint64_t address = generic_address(warp, operand, space, lane);
  if (space_of(address) != Space::kShared || rank_of(address) != warp.cta().rank) {
    misuse(warp, lane, "The response or the mbarrier of this request is not in its own block's shared memory.",
           "Name the block's own; .multicast::cluster::all reaches the others.");
  }
  return address;
}

void require_no_refusal_seen(Warp& warp, unsigned lane) {
  const auto& refusals = warp.launch().scheduler().refusals();
  const auto refusal = refusals.find(warp.cta().number);
  if (refusal == refusals.end()) return;
  if (warp.launch().history().unaware(refusal->second, kAllLanes, warp.state().clocks, lane_bit(lane)) != 0) return;
  misuse(warp, lane, "This asks to cancel a cluster after its block has seen a request refused, which is undefined.",
         "Look at each response before the next request, and stop at the first refusal.");
}

void respond(Warp& warp, unsigned lane, const Response& response, uint64_t address, uint64_t barrier_address) {
  Mbarrier& barrier = Mbarrier::find(warp, lane_bit(lane), barrier_address);
  History& history = warp.launch().history();
  const EventId write = history.add(warp.state().clocks, warp.current().index, {Effect::kWrite, Agent::kBulk});
  if (std::byte* to = MemoryAccess(warp, write).at(lane, address, sizeof(response)))
    std::memcpy(to, &response, sizeof(response));
  history.add_witness(write, barrier.current_phase());
  if (response.verdict == Response::kRefused) warp.launch().scheduler().refusals().emplace(barrier.cta().number, write);
  barrier.deliver_bytes(warp, lane, sizeof(response));
}

void try_cancel(Warp& warp, const Instruction& in) {
  const auto request = in.options<Request>();
  for (const unsigned lane : LanesOf(warp.active())) {
    const uint64_t address = own_shared_address(warp, in.operands[0], request.space, lane);
    const uint64_t barrier = own_shared_address(warp, in.operands[1], request.space, lane);
    require_no_refusal_seen(warp, lane);

    const std::optional<uint32_t> first_cta = warp.launch().scheduler().cancel_cluster();
    const Response response = first_cta ? Response::granting(warp.launch().position_of(*first_cta)) : Response{};
    warp.count(Counter::kCancelRequests, 1);
    warp.count(Counter::kClustersCancelled, first_cta ? 1 : 0);
    for (const auto& cta : warp.cta().cluster.ctas) {
      if (request.is_multicast || cta.get() == &warp.cta())
        respond(warp, lane, response, with_rank(address, cta->rank), with_rank(barrier, cta->rank));
    }
  }
}

Handler decode_try_cancel(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("mbarrier::complete_tx::bytes") || !decoder.take("b128")) return nullptr;
  const Space space = decoder.take_space();
  bind_address(decoder, 0, space);
  bind_address(decoder, 1, space);
  decoder.set_options(Request{space, decoder.take("multicast::cluster::all")});
  decoder.set_flags(Instruction::kEffect);
  return try_cancel;
}

/// From operand 0 of a query. The results follow it.
Response response_of(Warp& warp, const Instruction& in, unsigned lane) {
  const uint64_t* halves = warp.read<uint64_t>(in.operands[0]);
  const Response response{halves[lane], halves[kWarpSize + lane]};
  if (response.verdict != Response::kGranted && response.verdict != Response::kRefused) {
    misuse(warp, lane, "These 16 bytes are not a response of clusterlaunchcontrol.try_cancel.",
           "Wait on the request's mbarrier, then load all 16 bytes.");
  }
  return response;
}

void is_cancelled(Warp& warp, const Instruction& in) {
  for (const unsigned lane : LanesOf(warp.active()))
    warp.set(in.operands[1], lane, response_of(warp, in, lane).verdict == Response::kGranted ? 1 : 0);
}

/// The option is the dimension of the first result.
void first_cta(Warp& warp, const Instruction& in) {
  for (const unsigned lane : LanesOf(warp.active())) {
    const Response response = response_of(warp, in, lane);
    if (response.verdict == Response::kRefused) {
      misuse(warp, lane, "This asks a refusal for the position of the cancelled cluster, which is undefined.",
             "Query .is_canceled first.");
    }
    for (size_t i = 1; i < in.operands.size(); ++i)
      warp.set(in.operands[i], lane, response.coordinates()[in.options<unsigned>() + i - 1]);
  }
}

Handler decode_query(Decoder& decoder) {
  if (!decoder.take("b128")) return nullptr;
  decoder.source(1, Type::kB128);
  decoder.set_flags(Instruction::kEffect);
  const Type type = decoder.take_type();
  const unsigned results = decoder.destinations(0, type);
  if (decoder.take("is_canceled")) return type == Type::kPred && results == 1 ? is_cancelled : nullptr;
  const auto dimension = decoder.take_one_of({"get_first_ctaid::x", "get_first_ctaid::y", "get_first_ctaid::z"});
  if (!dimension && !(decoder.take("get_first_ctaid") && decoder.take("v4"))) return nullptr;
  decoder.set_options(dimension.value_or(0));
  return type == Type::kB32 && results == (dimension ? 1U : 4U) ? first_cta : nullptr;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"clusterlaunchcontrol.try_cancel", "with or without `.multicast::cluster::all`", decode_try_cancel},
    {"clusterlaunchcontrol.query_cancel", "`.is_canceled`; `.get_first_ctaid` as a vector or by dimension",
     decode_query},
});

}  // namespace

Family cluster_launch_family() { return {"Cluster launch control", kEntries}; }

}  // namespace tw::sim
