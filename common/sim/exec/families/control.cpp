// Branches, calls, exits, and the instructions that only steer the hardware.
#include <algorithm>
#include <array>

#include "check/previous_grid.hpp"
#include "exec/address.hpp"
#include "exec/calls.hpp"
#include "exec/cta.hpp"
#include "exec/decoder.hpp"
#include "exec/families/families.hpp"
#include "exec/function_builder.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {
namespace {

using Kind = ptx::Operand::Kind;

const Instruction* target_of(const Instruction& in, size_t i) { return &in - in.index + in.targets[i]; }

void branch(Warp& warp, const Instruction& in) { warp.branch(warp.active(), target_of(in, 0)); }

Handler decode_bra(Decoder& decoder) {
  decoder.take("uni");
  decoder.branch_target(0);
  decoder.set_flags(Instruction::kNoFallThrough);
  return decoder.instruction().targets.size() == 1 ? branch : nullptr;
}

void branch_indexed(Warp& warp, const Instruction& in) {
  for (const unsigned lane : LanesOf(warp.active())) {
    const uint64_t index = warp.value(in.operands[0], lane);
    if (index >= in.targets.size()) {
      warp.report("out-of-bounds", lane, "The branch index " + std::to_string(index) + " is past its table.",
                  "Give the switch a default case.");
      warp.stop(Outcome::kIllegalInstruction);
    }
    warp.branch(lane_bit(lane), target_of(in, index));
  }
}

Handler decode_brx(Decoder& decoder) {
  decoder.take("uni");
  decoder.source(0, Type::kU32);
  decoder.branch_target(1);
  decoder.set_flags(Instruction::kNoFallThrough | Instruction::kEffect);
  return branch_indexed;
}

void resolve_callee(const std::string& name, const LoadedModule& module, CallSite& site) {
  const auto function = module.functions.find(name);
  if (function != module.functions.end() && function->second->is_defined) {
    site.callee = function->second;
    return;
  }
  const auto builtin = std::ranges::find(builtins(), name, &Builtin::name);
  if (builtin == builtins().end()) throw Unsupported("the function `" + name + "` is not defined in this module");
  site.builtin = &*builtin;
}

Handler decode_call(Decoder& decoder) {
  decoder.take("uni");
  FunctionBuilder& builder = decoder.builder();
  CallSite site;
  size_t next = 0;
  const auto take_list = [&](std::vector<FrameSlot>& slots) {
    if (next == decoder.operand_count() || decoder.operand(next).kind != Kind::kList) return;
    for (const ptx::Operand& item : decoder.operand(next++).items) slots.push_back(builder.frame_slot(item));
  };
  take_list(site.results);
  if (const ptx::Operand& callee = decoder.operand(next++); callee.kind == Kind::kSymbol) {
    resolve_callee(callee.name, builder.module(), site);
  } else {
    decoder.source(callee, Type::kU64);
  }
  take_list(site.arguments);
  decoder.set_options(static_cast<uint32_t>(builder.program().calls.size()));
  decoder.set_flags(Instruction::kEffect);
  builder.program().calls.push_back(std::move(site));
  return call_function;
}

Handler decode_exit(Decoder& decoder) {
  decoder.set_flags(Instruction::kNoFallThrough);
  return [](Warp& warp, const Instruction&) { warp.exit_active(); };
}

Handler decode_ret(Decoder& decoder) {
  decoder.take("uni");
  const Handler exit = decode_exit(decoder);
  return decoder.builder().function().is_kernel ? exit : return_from_function;
}

Handler decode_trap(Decoder& decoder) {
  decoder.set_flags(Instruction::kNoFallThrough);
  return [](Warp& warp, const Instruction&) {
    warp.report("trap", first_lane(warp.active()), "The kernel executed a trap.",
                "Look at the condition that guards this line.");
    warp.stop(Outcome::kTrapped);
  };
}

Handler decode_nanosleep(Decoder& decoder) {
  decoder.source(0, decoder.take_type());
  return [](Warp& warp, const Instruction& in) {
    constexpr uint64_t kLongestSleep = 1'000'000;
    warp.launch().advance_clock(std::min(warp.value(in.operands[0], first_lane(warp.active())), kLongestSleep));
    warp.yield();
  };
}

/// What ptxas gives each thread of a kernel that uses `setmaxnreg`: all that its bounds allow. 0 without bounds, when
/// ptxas ignores the instruction.
uint32_t starting_registers(const ptx::Function& kernel) {
  constexpr uint64_t kRegisterFile = 65536;
  if (kernel.max_registers != 0) return static_cast<uint32_t>(round_up(kernel.max_registers, 8));
  const auto& bounds = kernel.required_threads ? kernel.required_threads : kernel.max_threads;
  if (!bounds) return 0;
  const uint64_t threads = round_up(Dim3{(*bounds)[0], (*bounds)[1], (*bounds)[2]}.count(), 4 * kWarpSize);
  const uint64_t per_thread = kRegisterFile / std::max<uint64_t>(threads, 1) / std::max(kernel.min_ctas_per_sm, 1U);
  return static_cast<uint32_t>(std::min<uint64_t>(per_thread / 8 * 8, 256));
}

void set_max_registers(Warp& warp, const Instruction& in) {
  uint32_t& allowance = warp.state().register_allowance;
  if (allowance == 0) allowance = starting_registers(*warp.launch().kernel().function);
  if (allowance == 0) return;
  const auto wanted = in.options<uint32_t>();
  const int64_t growth = (int64_t{wanted} - allowance) * kWarpSize;
  Cta& cta = warp.cta();
  if (growth > cta.free_registers) {
    warp.retry(warp.active(), Wait::kRegisters, wanted);
    return;
  }
  cta.free_registers -= growth;
  allowance = wanted;
  for (const auto& other : cta.warps) other->wake(Wait::kRegisters);
}

Handler decode_setmaxnreg(Decoder& decoder) {
  if (!decoder.take_one_of({"inc", "dec"}) || !decoder.take("sync") || !decoder.take("aligned")) return nullptr;
  decoder.take_type();
  decoder.set_options(static_cast<uint32_t>(decoder.literal(0)));
  decoder.set_flags(Instruction::kAligned);
  return set_max_registers;
}

Handler decode_grid_wait(Decoder& /*decoder*/) {
  return [](Warp& warp, const Instruction&) { wait_for_previous_grid(warp); };
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"bra", "with or without `.uni`", decode_bra},
    {"brx.idx", "with a `.branchtargets` list", decode_brx},
    {"call", "direct, recursive and through pointers", decode_call},
    {"ret", "from functions and kernels", decode_ret},
    {"exit", "barriers stop waiting for the thread", decode_exit},
    {"trap", "ends the launch with an error", decode_trap},
    {"brkpt", "as `trap`", decode_trap},
    {"nanosleep", "advances the virtual clock and lets other warps run", decode_nanosleep},
    {"setmaxnreg", "`.inc` waits on the block's pool, whose size follows from the launch bounds", decode_setmaxnreg},
    {"griddepcontrol.wait", "a launch that may overlap the one before needs it ahead of any global access",
     decode_grid_wait},
    {"griddepcontrol.launch_dependents", "no effect: launches run one after the other", decode_hint},
    {"pmevent", "no effect", decode_hint},
});

}  // namespace

Family control_family() { return {"Flow of control", kEntries}; }

}  // namespace tw::sim
