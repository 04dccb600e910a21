#include "cli/review/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

using UnorderedJson = nlohmann::json;
using Event = sim::Journal::Event;

constexpr std::chrono::seconds kTimeToReport{3};  // For a launch that is stopped at the limit.

SourceLine source_of(const UnorderedJson& object) {
  const std::string file = object.value("file", "");
  if (file.empty() || file == "<ptx>") return {};
  return {fs::absolute(file).lexically_normal(), object.value("line", 0)};
}

Site site_of(const UnorderedJson& object) {
  Site site{source_of(object), source_of(object.value("caller", UnorderedJson::object())),
            object.value("what", object.value("who", "")), object.value("instruction", "")};
  bool is_past_own_line = false;
  for (const UnorderedJson& frame : object.value("frames", UnorderedJson::array())) {
    if (is_past_own_line && site.caller.file.empty() && source_of(frame) != site.source) site.caller = source_of(frame);
    is_past_own_line = is_past_own_line || source_of(frame) == site.source;
  }
  return site;
}

std::vector<Site> sites_of(const UnorderedJson& array) {
  std::vector<Site> sites;
  for (const UnorderedJson& object : array) sites.push_back(site_of(object));
  return sites;
}

Finding finding_of(const UnorderedJson& object) {
  return {.kind = object.at("kind"),
          .severity = object.at("severity") == "error" ? Severity::kError : Severity::kWarning,
          .message = object.at("message"),
          .cure = object.at("cure"),
          .source = source_of(object),
          .kernel = kernel_name(object.at("kernel")),
          .sites = sites_of(object.at("sites"))};
}

Launch launch_of(const UnorderedJson& object) {
  Launch launch;
  object.at("symbol").get_to(launch.symbol);
  object.at("grid").get_to(launch.grid);
  object.at("cluster").get_to(launch.cluster);
  object.at("block").get_to(launch.block);
  object.at("dynamic_shared_bytes").get_to(launch.dynamic_shared_bytes);
  object.at("completed").get_to(launch.completed);
  object.at("counters").get_to(launch.counters);
  launch.is_repeat = !object.contains("barriers");
  if (launch.is_repeat) return launch;
  for (const UnorderedJson& barrier : object.at("barriers")) {
    launch.barriers.push_back({barrier.at("kind"), barrier.at("name"), barrier.at("count"), barrier.at("phases"),
                               barrier.at("bytes"), sites_of(barrier.at("arrivals")), sites_of(barrier.at("copies")),
                               sites_of(barrier.at("waits")), barrier.at("guards")});
  }
  for (const UnorderedJson& descriptor : object.at("descriptors"))
    launch.descriptors.push_back({descriptor.at("kind"), descriptor.at("text"), sites_of(descriptor.at("places"))});
  for (const UnorderedJson& cost : object.at("costs")) {
    launch.costs.push_back({site_of(cost), cost.at("request").get<std::string>().starts_with("shared"),
                            cost.at("requests"), cost.at("spent"), cost.at("wasted")});
  }
  return launch;
}

Finding failure_of(const ProcessResult& result) {
  const char* signal = fatal_signal(result.status);
  Finding finding{.kind = "program-failed",
                  .message = signal != nullptr ? fmt::format("The program died: {}.", signal)
                                               : fmt::format("The program ended with exit code {}.", result.status)};
  if (result.status == kSignalled + SIGSEGV)
    finding.cure = "Look for host code that reads through a device pointer, or runs off an array.";
  return finding;
}

}  // namespace

Run simulate(const std::vector<std::string>& command, const RunOptions& options) {
  const Simulation simulation(options.simulation);
  ProcessOptions process{.environment = simulation.environment(), .time_limit = options.time_limit + kTimeToReport};
  process.environment["TW_SIM_ANATOMY"] = "1";
  process.environment["TW_SIM_TIME_LIMIT"] = std::to_string(options.time_limit.count());
  const ProcessResult result = run_process(command, process);

  const sim::Journal journal = simulation.journal();
  const UnorderedJson report = UnorderedJson::parse(journal.report());
  Run run{{}, {}, result.output};
  for (const UnorderedJson& finding : report.at("findings")) run.findings.push_back(finding_of(finding));
  for (const UnorderedJson& launch : report.at("launches")) run.launches.push_back(launch_of(launch));

  if (journal.count(Event::kCannotTell) + journal.count(Event::kBadInput) > 0) {
    run.findings.back().stops_review = true;
  } else if (result.timed_out) {
    run.findings.push_back(obstacle(
        "time-limit", fmt::format("The program's host code was still running after {} s.", options.time_limit.count()),
        "Look for an endless loop; else use a smaller problem, or raise --time-limit."));
  } else if (result.status != 0 && journal.count(Event::kError) == 0) {
    run.findings.push_back(failure_of(result));
  } else if (journal.interrupted()) {
    run.findings.push_back(obstacle("interrupted", "The program ended in the middle of a launch.", ""));
  }
  // CUTLASS builds for any target, and only complains when the missing instruction is reached.
  if (contains(run.output, "Arch conditional MMA") || contains(run.output, "without CUTE_ARCH_MMA_SM90A_ENABLED")) {
    run.findings.push_back({.kind = "wrong-target",
                            .message = "CUTLASS left out the kernel's instructions, because the target lacks them.",
                            .cure = "Build it with -arch=sm_90a, or -arch=sm_100a for Blackwell."});
  }
  return run;
}

}  // namespace tw::cli::review
