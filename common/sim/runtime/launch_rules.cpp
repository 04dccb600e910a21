#include "runtime/launch_rules.hpp"

#include <algorithm>

#include "exec/address.hpp"
#include "runtime/api_error.hpp"

namespace tw::sim {
namespace {

constexpr int kWarpThreads = 32;
constexpr int kMaxRegisters = 255;
constexpr int kRegisterGranule = 8;
constexpr int kSharedGranule = 128;

Dim3 dim3_of(const ptx::Function::Extent& extent) { return {extent[0], extent[1], extent[2]}; }
bool same(Dim3 a, Dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
std::string shown(Dim3 extent) { return text("(", extent.x, ",", extent.y, ",", extent.z, ")"); }

bool within(Dim3 extent, const std::array<int, 3>& most) {
  const auto fits = [](std::uint32_t size, int limit) { return size >= 1 && std::cmp_less_equal(size, limit); };
  return fits(extent.x, most[0]) && fits(extent.y, most[1]) && fits(extent.z, most[2]);
}

std::optional<ptx::Function::Extent> thread_bound(const ptx::Function& function) {
  return function.required_threads ? function.required_threads : function.max_threads;
}

[[noreturn]] void refuse_launch(const RegisteredKernel& kernel, cudaError_t code, const std::string& why,
                                std::string cure) {
  Finding finding =
      host_finding("invalid-launch", text("launch refused with ", cudaGetErrorName(code), ": ", why), std::move(cure));
  finding.kernel = kernel.name;
  throw ApiError(code, std::move(finding));
}

void check_extents(const RegisteredKernel& kernel, const LaunchRequest& request) {
  if (!within(request.grid, Card::kMaxGrid)) {
    refuse_launch(kernel, cudaErrorInvalidValue, text("the grid is ", shown(request.grid)),
                  "A grid reaches from (1,1,1) to (2147483647,65535,65535); skip the launch of an empty problem.");
  }
  if (!within(request.block, Card::kMaxBlock) || request.block.count() > Card::kMaxBlockThreads) {
    refuse_launch(kernel, cudaErrorInvalidValue, text("the block is ", shown(request.block)),
                  "A block has 1 to 1024 threads, and at most 64 along z.");
  }
  if (std::cmp_greater(request.block.count(), max_block_threads(kernel))) {
    refuse_launch(kernel, cudaErrorInvalidValue,
                  text("the block has ", request.block.count(), " threads, but the kernel is bounded to ",
                       max_block_threads(kernel)),
                  "Make __launch_bounds__ and the launch agree.");
  }
  const auto& required = kernel.code->function->required_threads;
  if (required && !same(request.block, dim3_of(*required))) {
    refuse_launch(kernel, cudaErrorInvalidValue,
                  text("the block is ", shown(request.block), ", but the kernel requires ", shown(dim3_of(*required))),
                  "Launch the kernel with the block that it was compiled for.");
  }
}

void check_shared_memory(const Card& card, const RegisteredKernel& kernel, std::uint64_t bytes) {
  const int allowed = max_dynamic_shared_bytes(kernel);
  if (std::cmp_less_equal(bytes, allowed)) return;
  const int most = card.max_shared_bytes() - static_cast<int>(kernel.code->static_shared_bytes);
  refuse_launch(
      kernel, cudaErrorInvalidValue,
      text("it asks for ", bytes, " bytes of dynamic shared memory, but the kernel is allowed ", allowed),
      std::cmp_less_equal(bytes, most)
          ? "Opt in first, with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize."
          : text("Use smaller tiles or fewer stages: sm_", card.arch, " can give this kernel at most ", most, "."));
}

std::optional<Dim3> checked_cluster(const Card& card, const RegisteredKernel& kernel, const LaunchRequest& request) {
  const auto refuse = [&](const std::string& why, const char* cure) {
    refuse_launch(kernel, cudaErrorInvalidClusterSize, why, cure);
  };
  const std::optional<Dim3> required = required_cluster(kernel);
  std::optional<Dim3> cluster = request.cluster;
  if (!cluster || same(*cluster, {0, 0, 0})) cluster = required;
  if (!cluster) {
    if (kernel.code->function->explicit_cluster) {
      refuse("the kernel needs a cluster shape, and none is given",
             "Launch it with cudaLaunchAttributeClusterDimension.");
    }
    return {};
  }
  const std::string shape = text("the cluster is ", shown(*cluster));
  if (!card.has_clusters()) refuse(text(shape, ", but sm_", card.arch, " has no clusters"), "Simulate with --arch 90.");
  if (required && !same(*cluster, *required)) {
    refuse(text(shape, ", but the kernel requires ", shown(*required)), "Make __cluster_dims__ and the launch agree.");
  }
  const int most = max_cluster_size(kernel);
  if (!within(*cluster, {most, most, most}) || std::cmp_greater(cluster->count(), most)) {
    refuse(text(shape, ", but this kernel's may have 1 to ", most, " blocks"),
           "A cluster has up to 8 blocks, or 16 with cudaFuncAttributeNonPortableClusterSizeAllowed.");
  }
  const Dim3 grid = request.grid;
  if (grid.x % cluster->x != 0 || grid.y % cluster->y != 0 || grid.z % cluster->z != 0) {
    refuse(text(shape, ", which does not divide the grid ", shown(grid)), "Round the grid up to whole clusters.");
  }
  return cluster;
}

}  // namespace

int assumed_registers(const RegisteredKernel& kernel) {
  const ptx::Function& function = *kernel.code->function;
  if (function.max_registers != 0)
    return static_cast<int>(std::min<std::uint32_t>(function.max_registers, kMaxRegisters));
  if (!thread_bound(function) || function.min_ctas_per_sm == 0) return Card::kRegistersPerSm / Card::kThreadsPerSm;
  const std::uint64_t threads = round_up(max_block_threads(kernel), kWarpThreads) * function.min_ctas_per_sm;
  const auto share = static_cast<int>(Card::kRegistersPerSm / threads / kRegisterGranule * kRegisterGranule);
  return std::clamp(share, Card::kRegistersPerSm / Card::kThreadsPerSm, kMaxRegisters);
}

int max_block_threads(const RegisteredKernel& kernel) {
  const auto bound = thread_bound(*kernel.code->function);
  if (!bound) return Card::kMaxBlockThreads;
  return static_cast<int>(std::clamp<std::uint64_t>(dim3_of(*bound).count(), 1, Card::kMaxBlockThreads));
}

int max_dynamic_shared_bytes(const RegisteredKernel& kernel) {
  return kernel.settings.max_dynamic_shared_bytes.value_or(
      std::max(Card::kDefaultSharedBytes - static_cast<int>(kernel.code->static_shared_bytes), 0));
}

std::optional<Dim3> required_cluster(const RegisteredKernel& kernel) {
  if (const auto& compiled = kernel.code->function->required_cluster) return dim3_of(*compiled);
  if (!same(kernel.settings.required_cluster, {0, 0, 0})) return kernel.settings.required_cluster;
  return {};
}

int max_cluster_size(const RegisteredKernel& kernel) {
  const int most = kernel.settings.non_portable_cluster ? Card::kMaxClusterSize : Card::kPortableClusterSize;
  const std::uint32_t bound = kernel.code->function->max_cluster_size;
  return bound == 0 ? most : static_cast<int>(std::min<std::uint32_t>(bound, most));
}

int blocks_per_sm(const Card& card, const RegisteredKernel& kernel, std::uint64_t threads,
                  std::uint64_t dynamic_shared_bytes) {
  if (threads == 0 || threads > Card::kMaxBlockThreads) return 0;
  if (std::cmp_greater(dynamic_shared_bytes, max_dynamic_shared_bytes(kernel))) return 0;
  threads = round_up(threads, kWarpThreads);
  const std::uint64_t shared =
      round_up(kernel.code->static_shared_bytes + dynamic_shared_bytes + Card::kReservedSharedBytes, kSharedGranule);
  const std::uint64_t registers = threads * round_up(assumed_registers(kernel), kRegisterGranule);
  return static_cast<int>(
      std::min<std::uint64_t>({Card::kBlocksPerSm, Card::kThreadsPerSm / threads, card.shared_bytes_per_sm / shared,
                               Card::kRegistersPerSm / registers}));
}

LaunchConfig checked_launch(const Card& card, const RegisteredKernel& kernel, const LaunchRequest& request) {
  check_extents(kernel, request);
  check_shared_memory(card, kernel, request.dynamic_shared_bytes);
  const std::optional<Dim3> cluster = checked_cluster(card, kernel, request);
  const std::uint64_t resident =
      std::uint64_t{card.sm_count} * blocks_per_sm(card, kernel, request.block.count(), request.dynamic_shared_bytes);
  if (request.cooperative && request.grid.count() > resident) {
    refuse_launch(kernel, cudaErrorCooperativeLaunchTooLarge,
                  text("the grid has ", request.grid.count(), " blocks, but only ", resident, " can be resident"),
                  "Size a cooperative grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.");
  }
  LaunchConfig config;
  config.overlaps_previous = request.overlaps_previous;
  config.grid = request.grid;
  config.block = request.block;
  config.cluster = cluster.value_or(Dim3{});
  config.explicit_cluster = cluster.has_value();
  config.dynamic_shared_bytes = request.dynamic_shared_bytes;
  return config;
}

}  // namespace tw::sim
