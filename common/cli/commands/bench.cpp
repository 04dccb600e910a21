#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/running/benchmark.hpp"
#include "cli/running/build.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

struct BenchOptions {
  std::vector<std::string> ids;
  std::string json;
  std::string commit;
  std::string type;
  std::string contiguous;
  bool plans = false;
};

/// Empty where there is no git or no repository, as on a node that the build was copied to.
std::string current_commit() {
  if (!fs::exists(checkout_root() / ".git")) return "";
  const ProcessResult git =
      run_process({"env", "git", "describe", "--always", "--dirty", "--exclude=*"}, {.folder = checkout_root()});
  return git.status == 0 ? std::string(trim(git.output)) : "";
}

int run_bench(const BenchOptions& options) {
  std::vector<std::string> command = options.ids;
  if (!options.json.empty()) command.insert(command.end(), {"--json", options.json});
  if (!options.type.empty()) command.insert(command.end(), {"--type", options.type});
  if (!options.contiguous.empty()) command.insert(command.end(), {"--contiguous", options.contiguous});
  if (options.plans) command.emplace_back("--plans");
  const std::string commit = options.commit.empty() ? current_commit() : options.commit;
  if (!commit.empty()) command.insert(command.end(), {"--commit", commit});
  return run_timing_program(bench_target(), command);
}

}  // namespace

Command bench_command() {
  const auto options = std::make_shared<BenchOptions>();
  return {"bench",
          "Time the finished kernels against NVIDIA's, on a GPU",
          {{"ROW", &options->ids, "Only these: a row such as gemm_4096, sweep, or any shape MxNxK or MxNxKxBATCH"},
           {"--type",
            &options->type,
            "The type of those shapes; by default bf16",
            "TYPE",
            {"bf16", "fp16", "tf32", "fp32"}},
           {"--contiguous",
            &options->contiguous,
            "The contiguous modes of their A and B; by default KK",
            "MODES",
            {"KK", "KN", "MK", "MN"}},
           {"--plans", &options->plans, "Time every plan that tw::gemm has for them, beside the cost model's estimate"},
           launcher_option(),
           {"--json", &options->json, "Also write the results here", "FILE"},
           {"--commit", &options->commit, "The commit to record; by default git is asked", "HASH"}},
          [options] { return run_bench(*options); }};
}

}  // namespace tw::cli
