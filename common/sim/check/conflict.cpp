#include "check/conflict.hpp"

#include "exec/address.hpp"
#include "exec/launch.hpp"
#include "exec/special_registers.hpp"

namespace tw::sim {
namespace {

Diagnosis between_strong(const Event& earlier, const Event& later, const Launch& launch, bool is_shared) {
  const Scope narrowest = std::min(earlier.kind.scope, later.kind.scope);
  if (launch.scope_between(earlier.actor, later.actor) > narrowest && !is_shared) {
    return {"race", Severity::kError, "their scope does not include both threads",
            "Use atomics of device scope between blocks, such as atomicAdd in place of atomicAdd_block."};
  }
  const bool is_volatile = earlier.kind.strength == Strength::kVolatile && later.kind.strength == Strength::kVolatile;
  if (!is_shared || !is_volatile) return {};
  if (earlier.actor == later.actor) {
    return {"race", Severity::kError, "volatile does not keep the lanes of a warp in step",
            "Put __syncwarp() between the two accesses, or exchange the values by a shuffle."};
  }
  return {"volatile-race", Severity::kWarning, "nothing orders these volatile accesses",
          "For data, put a barrier between the two; for a flag, use cuda::atomic_ref with release and acquire."};
}

Diagnosis with_unfinished(const Event& earlier, const Launch& launch) {
  const bool is_source = earlier.kind.effect == Effect::kRead;
  if (launch.program().origins[earlier.instruction].statement->opcode.starts_with("tcgen05")) {
    return {"unfinished-mma", Severity::kError, "the tensor core may still be reading it",
            "Release the stage with tcgen05.commit from the issuing thread, and wait on that barrier before it is "
            "overwritten."};
  }
  if (earlier.kind.agent == Agent::kMma) {
    return {"unfinished-mma", Severity::kError, "that MMA may still be reading its operands",
            "Wait for the MMA (wgmma.wait_group) before the stage is released or overwritten."};
  }
  if (earlier.kind.agent == Agent::kCopy) {
    return {"unfinished-copy", Severity::kError, "this thread has not seen the unfinished copy complete",
            "The thread that issued the cp.async must commit it and wait for its group; other threads need a barrier "
            "after that wait."};
  }
  return {"unfinished-copy", Severity::kError,
          is_source ? "the unfinished copy may still be reading its source"
                    : "this thread has not seen the unfinished copy complete",
          "Wait for the copy first: a load on its mbarrier, with the right parity and an expect_tx that counts all its "
          "bytes; a store by cp.async.bulk.wait_group in the issuing thread, then a barrier."};
}

Diagnosis diagnose(const Event& earlier, const Event& later, const Launch& launch, bool is_shared, bool same_value) {
  if (earlier.kind.strength != Strength::kWeak && later.kind.strength != Strength::kWeak) {
    return same_value ? Diagnosis{} : between_strong(earlier, later, launch, is_shared);
  }
  if (same_value) {
    return {"redundant-write", Severity::kWarning, "both store the same value",
            "Let one thread write it, or make the store atomic."};
  }
  if (earlier.kind.is_async()) return with_unfinished(earlier, launch);
  constexpr const char* kCause = "nothing orders the two, so they race";
  if (earlier.actor == later.actor) {
    return {"race", Severity::kError, kCause,
            "Put __syncwarp() between them: the lanes of a warp need not run in step."};
  }
  if (launch.scope_between(earlier.actor, later.actor) == Scope::kCta) {
    return {"race", Severity::kError, kCause,
            "Put a barrier between them: __syncthreads(), or an mbarrier that the first arrives on and the second "
            "waits for."};
  }
  return {"race", Severity::kError, kCause,
          is_shared
              ? "Order the two blocks with a cluster barrier, or an mbarrier that the first arrives on."
              : "Give each block its own data, use atomics, or publish with a release and read after an acquire."};
}

const char* verb_of(Effect effect) {
  if (effect == Effect::kUpdate) return "updates";
  return effect == Effect::kRead ? "reads" : "writes";
}

void report(Warp& warp, const Conflict& conflict, const Diagnosis& diagnosis) {
  Reporter& reporter = warp.launch().reporter();
  const Event& earlier = warp.launch().history()[conflict.earlier];
  const Event& later = warp.launch().history()[conflict.later];
  // Of a race, the cure for the threads that are farthest apart also serves the others.
  const bool depends_on_distance = diagnosis.kind == std::string_view("race") && earlier.actor != later.actor;
  const int distance =
      depends_on_distance ? 1 + static_cast<int>(warp.launch().scope_between(earlier.actor, later.actor)) : 0;
  Finding* finding = reporter.open(diagnosis.kind, later.instruction, earlier.instruction, distance);
  if (finding == nullptr) return;
  finding->severity = diagnosis.severity;
  finding->cure = diagnosis.cure;
  finding->sites = {reporter.site(later, conflict.later_lane), reporter.site(earlier, conflict.earlier_lane)};
  finding->message = "`" + finding->sites[0].instruction + "` " + verb_of(later.kind.effect) + " " +
                     reporter.place(*conflict.buffer, conflict.address) + ", which `" + finding->sites[1].instruction +
                     "` at " + reporter.line_name(earlier.instruction) + " " + verb_of(earlier.kind.effect) + ": " +
                     diagnosis.cause + ".";
}

}  // namespace

void report_conflict(Warp& warp, const Conflict& conflict, bool same_value) {
  // Cooperative groups order their own scratch memory by shuffles, which NVIDIA may rely on but the ISA does not
  // promise.
  if (is_group_scratch(*conflict.buffer)) return;
  const History& history = warp.launch().history();
  const Diagnosis diagnosis = diagnose(history[conflict.earlier], history[conflict.later], warp.launch(),
                                       space_of(conflict.address) == Space::kShared, same_value);
  if (diagnosis.kind != nullptr) report(warp, conflict, diagnosis);
}

void report_missing_proxy_fence(Warp& warp, const Conflict& conflict) {
  report(warp, conflict,
         {"missing-proxy-fence", Severity::kError,
          "with no proxy fence between them, the asynchronous unit may see the old bytes",
          "Have the writing threads execute fence.proxy.async after their writes and before the barrier."});
}

}  // namespace tw::sim
