#include "bench/tune/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tw/collective/budget.hpp"

namespace tw::bench {
namespace {

constexpr const char* kColumns = "{:>4}  {:<12}{:>5}{:>8}{:>5}{:>11}{:>11}{:>10}{:>7}{:>9}{:>7}\n";

std::string format_row(int rank, const Trial& trial, int multiprocessors) {
  const auto& [tile, warps, stages, shared_bytes] = trial.tiling;
  const auto& [registers, local_bytes, blocks] = trial.footprint;
  const Timing& time = trial.outcome.ours;
  return fmt::format(kColumns, rank, fmt::format("{}x{}x{}", tile[0], tile[1], tile[2]),
                     fmt::format("{}x{}", warps[0], warps[1]), stages, shared_bytes / 1024,
                     fmt::format("{}{}", local_bytes > 0 ? "*" : "", registers), blocks / multiprocessors,
                     fmt::format("{:.1f}", time.median), fmt::format("{:.1f}%", time.spread_percent()),
                     fmt::format("{:.1f}", trial.outcome.tflops(time)), fmt::format("{:.2f}", trial.outcome.ratio()));
}

std::string as_type(const Tiling& tiling) {
  const auto& [tile, warps, stages, shared_bytes] = tiling;
  return fmt::format("ch10::Config<Problem, Epilogue, Shape<Int<{}>, Int<{}>, Int<{}>>, Shape<_{}, _{}, _1>, {}{}>",
                     tile[0], tile[1], tile[2], warps[0], warps[1], stages,
                     shared_bytes > kSharedBytesOfRtx ? fmt::format(", {}", shared_bytes) : "");
}

}  // namespace

std::string describe(const Tiling& tiling) {
  const auto& [tile, warps, stages, shared_bytes] = tiling;
  return fmt::format("{}x{}x{}, {}x{} warps, {} stages", tile[0], tile[1], tile[2], warps[0], warps[1], stages);
}

std::string format_ranking(std::vector<Trial> trials, int multiprocessors) {
  std::string faults;
  for (const Trial& trial : trials) {
    if (trial.outcome.fault.empty()) continue;
    faults += fmt::format("\n{} was not timed: {}\n", describe(trial.tiling), trial.outcome.fault);
  }
  std::erase_if(trials, [](const Trial& trial) { return !trial.outcome.fault.empty(); });
  if (trials.empty()) return faults;
  std::ranges::stable_sort(trials, {}, [](const Trial& trial) { return trial.outcome.ours.median; });

  std::string text = fmt::format(kColumns, "rank", "tile", "warps", "stages", "KiB", "registers", "blocks/SM", "us",
                                 "+/-", "TFLOP/s", "ratio");
  int rank = 0;
  for (const Trial& trial : trials) text += format_row(++rank, trial, multiprocessors);
  text += fmt::format("\nThe ratio is cuBLASLt's time, {:.1f} us, over ours.\n", trials[0].outcome.peer.median);
  if (std::ranges::any_of(trials, [](const Trial& trial) { return trial.footprint.local_bytes > 0; })) {
    text += "* Some registers spill to local memory.\n";
  }
  return text + fmt::format("Fastest: {}\n", as_type(trials[0].tiling)) + faults;
}

std::string format_progress(const char* doing, int done, int steps) {
  constexpr int kWidth = 20;
  return fmt::format("[{:.<{}}] {} {}/{}", std::string(kWidth * done / steps, '#'), kWidth, doing, done, steps);
}

}  // namespace tw::bench
