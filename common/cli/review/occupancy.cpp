#include "cli/review/occupancy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

struct Multiprocessor {
  int sm, warps, blocks, shared_kib;
};

constexpr auto kMultiprocessors = std::to_array<Multiprocessor>({{75, 32, 16, 64},
                                                                 {80, 64, 32, 164},
                                                                 {86, 48, 16, 100},
                                                                 {87, 48, 16, 164},
                                                                 {89, 48, 24, 100},
                                                                 {90, 64, 32, 228},
                                                                 {100, 64, 32, 228},
                                                                 {103, 64, 32, 228},
                                                                 {120, 48, 24, 100}});

constexpr int kWarpThreads = 32;
constexpr int kPartitions = 4;  // A warp's registers all lie in one.
constexpr int kRegistersPerPartition = 16384;
constexpr int kRegisterGranule = 8;

int round_up(int value, int step) { return (value + step - 1) / step * step; }

}  // namespace

std::optional<Occupancy> occupancy_of(int sm, int threads, int registers, int shared_bytes) {
  const auto* model = std::ranges::find(kMultiprocessors, sm, &Multiprocessor::sm);
  if (model == kMultiprocessors.end()) return {};
  const int warps = round_up(threads, kWarpThreads) / kWarpThreads;
  const int warp_registers = round_up(std::max(registers, 1), kRegisterGranule) * kWarpThreads;
  const int shared = sm < 80 ? round_up(std::max(shared_bytes, 1), 256) : round_up(shared_bytes + 1024, 128);
  const std::array<std::pair<const char*, int>, 4> room{{
      {"registers", kRegistersPerPartition / warp_registers * kPartitions / warps},
      {"shared memory", (model->shared_kib << 10) / shared},
      {"threads", model->warps / warps},
      {"blocks", model->blocks},
  }};
  Occupancy occupancy{model->blocks, 0, model->warps, {}};
  for (const auto& [limit, blocks] : room) occupancy.blocks = std::min(occupancy.blocks, blocks);
  occupancy.warps = occupancy.blocks * warps;
  for (const auto& [limit, blocks] : room) {
    if (blocks == occupancy.blocks) occupancy.limits.emplace_back(limit);
  }
  return occupancy;
}

void add_occupancy(Review& review) {
  for (Kernel& kernel : review.kernels) {
    if (!kernel.launch) continue;
    const auto threads = static_cast<int>(volume(kernel.launch->block));
    const auto shared = static_cast<int>(kernel.static_shared_bytes + kernel.launch->dynamic_shared_bytes);
    const int sm = leading_integer(review.target.substr(3));
    kernel.occupancy = occupancy_of(sm, threads, kernel.registers, shared);
    if (!kernel.occupancy || kernel.occupancy->blocks > 0) continue;
    const bool lacks_registers = kernel.occupancy->limits.front() == "registers";
    review.add(
        {.kind = "launch-does-not-fit",
         .severity = lacks_registers ? Severity::kError : Severity::kWarning,
         .message = fmt::format("A block of {} threads, with {} registers each and {} bytes of shared memory, "
                                "needs more {} than an SM of {} has, so such a GPU refuses the launch.",
                                threads, kernel.registers, shared, kernel.occupancy->limits.front(), review.target),
         .cure = lacks_registers ? "Launch fewer threads, or tell ptxas how many through __launch_bounds__."
                                 : "Use smaller tiles or fewer stages, unless it is meant for a larger card.",
         .source = kernel.source,
         .kernel = kernel.name});
  }
}

}  // namespace tw::cli::review
