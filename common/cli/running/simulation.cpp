#include "cli/running/simulation.hpp"

#include "cli/support/environment.hpp"

namespace tw::cli {

using Event = sim::Journal::Event;

Simulation::Simulation(const SimulationOptions& options) {
  fs::path libraries = options.libraries;
  if (libraries.empty()) libraries = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "sim";
  if (!fs::exists(libraries / "libcudart.so.13") || !fs::exists(libraries / "libcuda.so.1")) {
    throw Error("the simulator is missing from " + libraries.string() + "; ./tw sim builds it");
  }
  if (libraries.string().find_first_of(":;$") != std::string::npos) {  // The loader would split or expand the path.
    fs::create_directory_symlink(libraries, folder_.path() / "sim");
    libraries = folder_.path() / "sim";
  }
  environment_["LD_LIBRARY_PATH"] = join_search_paths(libraries, environment_variable("LD_LIBRARY_PATH"));
  environment_["TW_SIM_JOURNAL"] = fs::absolute(folder_.path() / "journal");
  if (options.quiet) environment_["TW_SIM_QUIET"] = "1";
  if (options.lists_waits) environment_["TW_SIM_LIST_WAITS"] = "1";
  if (options.stops_at_first_error) environment_["TW_SIM_FIRST_ERROR"] = "1";
  if (!options.skipped_wait.empty()) environment_["TW_SIM_SKIP_WAIT"] = options.skipped_wait;
  if (!options.arch.empty()) environment_["TW_SIM_ARCH"] = options.arch;
  const auto set = [&](const char* name, const std::optional<std::uint64_t>& value) {
    if (value) environment_[name] = std::to_string(*value);
  };
  set("TW_SIM_SEED", options.seed);
  set("TW_SIM_STEP_LIMIT", options.step_limit);
  set("TW_SIM_MEMORY_LIMIT", options.memory_limit_mib);
  set("TW_SIM_SMS", options.sm_count);
}

sim::Journal Simulation::journal() const {
  sim::Journal journal;
  journal.read(read_file_or_empty(folder_.path() / "journal"));
  return journal;
}

ExitCode exit_code_of(const sim::Journal& journal, int status) {
  if (journal.count(Event::kBadInput) > 0) return kBadUsage;
  if (journal.verdict() == "incomplete") return kCannotTell;
  return journal.verdict() == "faulty" || status != 0 ? kFailed : kGood;
}

}  // namespace tw::cli
