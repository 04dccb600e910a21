#include "gemm/ranking.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>

#include "card.hpp"
#include "gemm/blackwell.hpp"
#include "tw/arch/launch.cuh"

namespace tw::library {
namespace {

// Every Hopper kernel fills a multiprocessor, so the count depends only on the device and the cluster's size. It is all
// that the library remembers between calls; threads that race to fill an entry write the same number.
Status clusters_on(int device, const HopperKernel& kernel, int& clusters) {
  constexpr int kDevices = 64;
  constexpr int kLargestCluster = 8;
  static std::atomic<int> known[kDevices][kLargestCluster + 1];
  if (device >= kDevices) return kernel.count_clusters(clusters);
  std::atomic<int>& entry = known[device][kernel.variant.blocks()];
  clusters = entry.load();
  if (clusters > 0) return {};
  TW_TRY(kernel.count_clusters(clusters));
  entry.store(clusters);
  return {};
}

}  // namespace

Status rank_hopper(const Call& call, std::span<const HopperKernel> menu, Ranking& ranking) {
  int device = 0;
  TW_TRY(cuda_status(cudaGetDevice(&device), "find the current device"));
  ranking.count = 0;
  for (const HopperKernel& kernel : menu) {
    int clusters = 0;
    TW_TRY(clusters_on(device, kernel, clusters));
    for (const Split split : {Split::kNone, Split::kSplitK, Split::kStreamK}) {
      const Estimate cost = estimate(call, kernel.variant, split, clusters);
      if (cost.possible) ranking.choices.at(ranking.count++) = {&kernel, split, clusters, cost};
    }
  }
  // Ties go by the menu's order, so that the choice repeats.
  std::ranges::sort(ranking.choices.begin(), ranking.choices.begin() + ranking.count, {}, [](const Choice& choice) {
    return std::tuple(choice.estimate.microseconds, choice.hopper, choice.split);
  });
  return {};
}

Status rank(const Call& call, Ranking& ranking) {
  Card card;
  TW_TRY(find_card(card));
  if (card.generation < 8) {
    return Status::failure("this card has compute capability %d, and tw::gemm needs 8", card.generation);
  }
  ranking.count = 0;
  if (card.generation == 9 && call.k > 0) TW_TRY(rank_hopper(call, kernels_for(call).hopper, ranking));
  ranking.choices.at(ranking.count++) = {.clusters = card.multiprocessors};
  if (card.runs_sm100a() && blackwell_takes(call)) ranking.choices.at(ranking.count++) = {.blackwell = true};
  return {};
}

Status pick(const Ranking& ranking, int plan, Choice& choice) {
  if (plan < 0 || plan >= ranking.count) {
    return Status::failure("plan is %d, but this product has plans 0 to %d", plan, ranking.count - 1);
  }
  choice = ranking.choices[plan];
  return {};
}

std::string describe(const Call& call, const Choice& choice) {
  if (choice.blackwell) return kBlackwellPlan;
  if (choice.hopper == nullptr) return call.type == DataType::kF32 ? "fp32 register tiles" : "mma.sync multistage";
  return describe_hopper(choice, bytes_of(call.type));
}

std::string describe_hopper(const Choice& choice, int element_bytes) {
  using std::to_string;
  const Variant& variant = choice.hopper->variant;
  const char* split = choice.split == Split::kSplitK    ? ", split-K"
                      : choice.split == Split::kStreamK ? ", Stream-K"
                                                        : "";
  return "wgmma " + to_string(variant.tile_m) + "x" + to_string(variant.tile_n) + "x" +
         to_string(variant.step_bytes / element_bytes) + ", cluster " + to_string(variant.cluster_m) + "x" +
         to_string(variant.cluster_n) + (variant.ping_pong ? ", ping-pong" : ", cooperative") + split;
}

}  // namespace tw::library
