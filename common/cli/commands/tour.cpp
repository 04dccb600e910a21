#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/course/progress.hpp"
#include "cli/running/benchmark.hpp"
#include "cli/running/checker.hpp"
#include "cli/running/gpu.hpp"
#include "cli/running/presentation.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

/// A finished kernel, and what became of it: timed on the GPU, or counted in the simulator.
struct Stop {
  Outcome outcome;
  bool on_gpu = false;
  std::optional<Timing> timing = {};
  std::map<std::string, double> counters = {};
};

std::vector<Stop> check_ladder(const Selection& ladder) {
  const std::optional<Gpu>& gpu = find_gpu().gpu;
  // Everything is built with or without a GPU, so that the tour can be copied to a machine of the other kind.
  std::vector targets = {simulator_target(), ladder_target()};
  Selection on_gpu, simulated;
  for (const Exercise* exercise : ladder) {
    targets.push_back(check_target(*exercise, Subject::kSolution));
    (gpu && gpu->can_run(exercise->arch) ? on_gpu : simulated).push_back(exercise);
  }
  build_or_throw(targets);

  std::vector<Stop> stops;
  for (const Outcome& outcome : check(on_gpu, Subject::kSolution, Machine::kGpu)) stops.push_back({outcome, true});
  for (const Outcome& outcome : check(simulated, Subject::kSolution, Machine::kSimulator)) stops.push_back({outcome});
  std::ranges::sort(stops, {}, [](const Stop& stop) { return stop.outcome.exercise->id; });
  return stops;
}

void count_simulated(std::vector<Stop>& stops) {
  ProgressLine progress;
  parallel_for(stops.size(), [&](std::size_t i) {
    if (stops[i].on_gpu || !stops[i].outcome.passed()) return;
    progress.show("counting the work of " + stops[i].outcome.exercise->id);
    stops[i].counters = count_tour_launch(*stops[i].outcome.exercise);
  });
}

void time_on_gpu(std::vector<Stop>& stops) {
  std::map<std::string, Stop*> to_time;
  for (Stop& stop : stops) {
    if (stop.on_gpu && stop.outcome.passed()) to_time[stop.outcome.exercise->rung->bench] = &stop;
  }
  if (to_time.empty()) return;
  const ProcessOptions environment = prepare_benchmark(ladder_target());
  const TemporaryFolder scratch;
  const fs::path results = scratch.path() / "results.json";
  std::vector<std::string> command = {ladder_target().binary, "--json", results};
  for (const auto& [id, stop] : to_time) command.push_back(id);
  fmt::print(stderr, "tw: timing {}\n", count_of(to_time.size(), "kernel"));
  const ProcessResult bench = run_process(command, environment);
  const std::map<std::string, Timing> timings = parse_timings(read_file_or_empty(results));
  for (const auto& [id, stop] : to_time) {
    if (bench.status == 0 && timings.contains(id)) {
      stop->timing = timings.at(id);
    } else {
      stop->outcome.fail({"check", "The benchmark failed:\n" + bench.output});
    }
  }
}

std::vector<std::string> timing_cells(const Stop& stop) {
  if (!stop.timing) return {2, "-"};
  const Timing& timing = *stop.timing;
  return {fmt::format("{:.1f}", timing.tflops()), fmt::format("{:.2f} x {}", timing.ratio(), timing.peer)};
}

std::vector<std::string> count_cells(Stop stop) {
  if (stop.counters.empty()) return {3, "-"};
  const double flops = stop.counters["mma_flops"] + stop.counters["fma_flops"];
  return {with_commas(stop.counters["warp_instructions"]), with_commas(stop.counters["global_load_bytes"] / 1024),
          fmt::format("{:.0f}%", flops > 0 ? 100 * stop.counters["mma_flops"] / flops : 0)};
}

void print_tour(const std::vector<Stop>& stops) {
  const bool any_timed = std::ranges::any_of(stops, &Stop::on_gpu);
  const bool any_simulated = !std::ranges::all_of(stops, &Stop::on_gpu);
  const auto append = [](std::vector<std::string>& row, bool wanted, const std::vector<std::string>& cells) {
    if (wanted) row.insert(row.end(), cells.begin(), cells.end());
  };
  std::vector<std::vector<std::string>> rows = {{"Id", "Kernel", "Target", "Ran on", "Verdict"}};
  append(rows[0], any_timed, {"TFLOP/s", "Speed"});
  append(rows[0], any_simulated, {"Warp instructions", "KiB loaded", "Tensor core"});
  for (const Stop& stop : stops) {
    const Exercise& exercise = *stop.outcome.exercise;
    const std::string verdicts[] = {styled(Style::kGreen, "pass"), styled(Style::kRed, "FAIL"),
                                    styled(Style::kYellow, "cannot tell")};
    rows.push_back({exercise.id, exercise.rung->name, "sm_" + exercise.arch, stop.on_gpu ? "GPU" : "simulator",
                    verdicts[static_cast<int>(stop.outcome.verdict)]});
    append(rows.back(), any_timed, timing_cells(stop));
    append(rows.back(), any_simulated, count_cells(stop));
  }
  fmt::print("{}\n", format_table(rows, 5));

  const auto& [gpu, why_none] = find_gpu();
  if (any_timed) fmt::print("Timed on the {}; ./tw bench gives the sizes and the spread.\n", gpu->name);
  if (any_simulated) {
    const std::string cause = gpu ? fmt::format("the {} cannot run those kernels", gpu->name) : why_none;
    fmt::print("{}\n",
               wrap(fmt::format("Nothing was timed in the simulator, which ran because {}. Its counts are for one "
                                "256 x 256 x 256 product: instructions issued, global memory read, and the "
                                "tensor cores' share of the arithmetic.",
                                cause)));
  }
}

int run_tour(bool all) {
  const Course course;
  Selection ladder = course.all();
  std::erase_if(ladder, [&](const Exercise* e) { return !e->rung || !(all || e->rung->by_default); });
  if (ladder.empty()) throw Error("no chapter in chapters/ has a kernel for the tour");

  std::vector<Stop> stops = check_ladder(ladder);
  count_simulated(stops);
  time_on_gpu(stops);
  print_tour(stops);

  std::vector<Outcome> outcomes;
  for (const Stop& stop : stops) {
    outcomes.push_back(stop.outcome);
    if (!stop.outcome.passed()) fmt::print("\n{}{}", format_verdict(stop.outcome), format_details(stop.outcome, false));
  }
  const Exercise* next = next_unfinished(course.all());
  fmt::print("\n{}{}", format_next(next), next == nullptr ? "" : "  Check   ./tw check, or ./tw watch\n");
  return exit_code(outcomes);
}

}  // namespace

Command tour_command() {
  const auto all = std::make_shared<bool>();
  return {"tour",
          "Run and check the finished kernels, from naive to fastest",
          {{"--all", all.get(), "Every chapter's kernel, not only one for each generation of GPU"}},
          [all] { return run_tour(*all); }};
}

}  // namespace tw::cli
