#include "exec/launch.hpp"

#include <algorithm>
#include <new>

#include "exec/address.hpp"
#include "exec/linkage.hpp"
#include "exec/scheduler.hpp"
#include "exec/special_registers.hpp"

namespace tw::sim {

Launch::Launch(Device& device, const Kernel& kernel, LaunchConfig config, uint64_t& time)
    : device_(device),
      kernel_(kernel),
      config_(std::move(config)),
      time_(time),
      budget_(device.options().memory_limit),
      tally_(*kernel.program) {
  place_shared_variables();
}

// Variables are moved apart, so that running off one does not land in the next. The gaps are whole KiB, which keeps
// every bank and every swizzle as on a GPU.
void Launch::place_shared_variables() {
  constexpr uint64_t kAddressable = 256 << 10;  // By a matrix descriptor.
  constexpr uint64_t kWidestGap = 32 << 10;

  const auto& variables = program().shared_variables;
  const SharedLayout layout = pack_shared(variables);
  const uint64_t end = std::min(layout.dynamic_offset + config_.dynamic_shared_bytes, kAddressable);
  const uint64_t gap = std::min(kWidestGap, (kAddressable - end) / (variables.size() + 1)) / 1024 * 1024;

  shared_offsets_.resize(variables.size());
  uint64_t shift = 0;
  const auto add = [&](uint64_t offset, uint64_t size, std::string name) {
    Buffer& buffer = shared_buffers_.emplace_back();
    buffer.address = kSharedWindow + offset + shift;
    buffer.size = size;
    buffer.name = std::move(name);
  };
  if (uses_group_scratch(program()))
    add(kGroupScratchOffset, kGroupScratchBytes, "the scratch memory of cooperative groups");
  for (size_t i = 0; i < variables.size(); ++i) {
    if (is_dynamic(*variables[i])) continue;
    shared_offsets_[i] = static_cast<uint32_t>(layout.offsets[i] + shift);
    add(layout.offsets[i], variables[i]->size, "shared " + variable_name(variables[i]->name));
    shift += gap;
  }
  bool has_dynamic = false;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (!is_dynamic(*variables[i])) continue;
    shared_offsets_[i] = static_cast<uint32_t>(layout.offsets[i] + shift);
    has_dynamic = true;
  }
  if (has_dynamic) add(layout.dynamic_offset, config_.dynamic_shared_bytes, "the dynamic shared memory");
}

Dim3 Launch::position_of(uint32_t cta_number) const {
  const Dim3 size = config_.cluster;
  const Dim3 clusters{config_.grid.x / size.x, config_.grid.y / size.y, config_.grid.z / size.z};
  const Dim3 cluster = position_in(clusters, cta_number / size.count());
  const Dim3 within = position_in(size, cta_number % size.count());
  return {cluster.x * size.x + within.x, cluster.y * size.y + within.y, cluster.z * size.z + within.z};
}

Scope Launch::scope_between(Actor a, Actor b) const {
  if (a / kActorsPerCta == b / kActorsPerCta) return Scope::kCta;
  const uint64_t actors_per_cluster = kActorsPerCta * config_.cluster.count();
  return a / actors_per_cluster == b / actors_per_cluster ? Scope::kCluster : Scope::kGpu;
}

void Launch::print(const std::string& text) {
  budget_.charge(2 * text.size());
  output_ += text;
}

LaunchResult Launch::run() {
  LaunchResult result;
  try {
    Scheduler scheduler(*this);
    scheduler_ = &scheduler;
    scheduler.run();
  } catch (const Stop& stop) {
    result.outcome = stop.outcome;
    result.reason = stop.what();
    if (stop.instruction != nullptr) result.where = program().lines[stop.instruction->line];
  } catch (const std::bad_alloc&) {
    result.outcome = Outcome::kMemoryLimit;
    result.reason = "The records of this launch outgrew the memory limit of " +
                    std::to_string(options().memory_limit >> 20) + " MiB.";
  }
  scheduler_ = nullptr;
  memory().forget_accesses();
  result.findings = reporter_.take_findings();
  result.output = std::move(output_);
  tally_.summarise(result);
  return result;
}

}  // namespace tw::sim
