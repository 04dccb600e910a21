#include "cli/running/benchmark.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "cli/command.hpp"
#include "cli/running/gpu.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/environment.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

ProcessOptions with_library_folder(ProcessOptions options, const fs::path& folder) {
  std::string& path =
      options.environment.try_emplace("LD_LIBRARY_PATH", environment_variable("LD_LIBRARY_PATH")).first->second;
  path = join_search_paths(path, folder);
  return options;
}

bool finds_cublas(const Target& program, ProcessOptions options) {
  options.environment["LD_TRACE_LOADED_OBJECTS"] = "1";  // What ldd does.
  return !contains(run_process({program.binary}, options).output, "libcublasLt.so.13 => not found");
}

ProcessOptions options_for_cublas(const Target& program) {
  if (finds_cublas(program, {})) return {};
  const char* cuda_home = std::getenv("CUDA_HOME");
  for (const char* toolkit : {cuda_home, "/usr/local/cuda"}) {
    if (toolkit == nullptr) continue;
    ProcessOptions theirs = with_library_folder({}, fs::path(toolkit) / "lib64");
    if (finds_cublas(program, theirs)) return theirs;
  }
  ProcessOptions ours = with_library_folder({}, checkout_root() / ".tw/cublas/lib");
  if (!finds_cublas(program, ours)) set_up({"cublas"});
  return ours;
}

}  // namespace

ProcessOptions prepare_benchmark(const Target& program) {
  build_or_throw({program});
  const ProcessOptions options = options_for_cublas(program);
  const fs::path cudnn = checkout_root() / ".tw/cudnn/lib";
  return fs::exists(cudnn) ? with_library_folder(options, cudnn) : options;
}

int run_timing_program(const Target& program, std::vector<std::string> arguments) {
  if (!find_gpu().gpu) {
    build_or_throw({program});
    throw Error(fmt::format("nothing was timed: {}, and the simulator does not model time.\n"
                            "    The program is built; docs/cards.md says how to take it to a GPU.",
                            find_gpu().why_none),
                kCannotTell);
  }
  const ProcessOptions environment = prepare_benchmark(program);
  arguments.insert(arguments.begin(), program.binary);
  const int status = run_attached_beside_gpu(arguments, environment);
  return status <= kCannotTell ? status : kFailed;
}

}  // namespace tw::cli
