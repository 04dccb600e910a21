#include "cli/review/installation.hpp"

#include "cli/running/build.hpp"

namespace tw::cli::review {

Installation find_installation() {
  const fs::path& root = checkout_root();
  const auto configured = [](const char* variable, const char* otherwise) {
    const std::string tool = cmake_setting(variable);  // A build may have been copied from another machine.
    return fs::exists(tool) ? tool : otherwise;
  };
  Installation installation{.nvcc = configured("CMAKE_CUDA_COMPILER", "nvcc"),
                            .host_compiler = configured("CMAKE_CXX_COMPILER", ""),
                            .includes = {root / "common/include", root / "common/review/include"},
                            .simulator = build_folder() / "sim",
                            .tools = build_folder() / "review",
                            .chapters = root / "chapters"};
  if (fs::exists(root / ".tw/cutlass/include")) installation.includes.push_back(root / ".tw/cutlass/include");
  if (const fs::path targets = root / ".tw/cublas-headers/targets"; fs::exists(targets)) {
    for (const fs::directory_entry& target : fs::directory_iterator(targets))
      installation.includes.push_back(target.path() / "include");
  }
  return installation;
}

}  // namespace tw::cli::review
