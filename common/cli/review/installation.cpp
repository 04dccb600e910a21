#include "cli/review/installation.hpp"

#include "cli/command.hpp"
#include "cli/running/build.hpp"
#include "cli/support/environment.hpp"
#include "cli/support/installed.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

/// The tool that build/ was configured with, or else the one that CMake would take from this environment variable.
std::string chosen_tool(const char* setting, const char* variable) {
  if (!is_installed() && fs::exists(cmake_setting(setting))) return cmake_setting(setting);
  return environment_variable(variable);  // A build may have been copied from another machine, too.
}

std::string find_nvcc() {
  const std::string chosen = chosen_tool("CMAKE_CUDA_COMPILER", "CUDACXX");
  for (const std::string& nvcc :
       chosen.empty() ? std::vector<std::string>{"nvcc", "/usr/local/cuda/bin/nvcc"} : std::vector{chosen}) {
    if (contains(run_process({"env", nvcc, "--version"}).output, "release 13.")) return nvcc;
  }
  throw Error(chosen.empty() ? "a review needs nvcc 13. Put it on PATH, or name it in CUDACXX."
                             : "a review needs nvcc 13, which " + chosen + " is not. Name another in CUDACXX.");
}

}  // namespace

Installation find_installation() {
  const fs::path& root = course_root();
  const fs::path programs = is_installed() ? installed_folder() : build_folder();
  Installation installation{.nvcc = find_nvcc(),
                            .host_compiler = chosen_tool("CMAKE_CXX_COMPILER", "CUDAHOSTCXX"),
                            .includes = {root / "common/include", root / "common/review/include"},
                            .simulator = programs / "sim",
                            .tools = programs / "review",
                            .chapters = root / "chapters"};
  if (fs::exists(root / ".tw/cutlass/include")) installation.includes.push_back(root / ".tw/cutlass/include");
  if (const fs::path targets = root / ".tw/cublas-headers/targets"; fs::exists(targets)) {
    for (const fs::directory_entry& target : fs::directory_iterator(targets))
      installation.includes.push_back(target.path() / "include");
  }
  return installation;
}

}  // namespace tw::cli::review
