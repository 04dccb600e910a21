#include "outside.hpp"

#include <cstdlib>

#include "cli/running/build.hpp"

namespace tw::cli {

Outside::Outside() {
  fs::create_directory(root_);
  output_of(R"(cp -r "$CHECKOUT"/tests/package/{consumer,debian_12,host_consumer,reuse-object.sh} .)");
}

ProcessResult Outside::shell(const std::string& script) const {
  std::string path;
  for (const char* tool : {"CMAKE_COMMAND", "CMAKE_MAKE_PROGRAM", "CMAKE_CUDA_COMPILER"})
    path += fs::path(cmake_setting(tool)).parent_path().string() + ":";
  const std::string compiler = cmake_setting("CMAKE_CXX_COMPILER");
  // A compiler that ./tw installed needs its own C++ library, which a user of it would have on this path.
  const std::string libraries = is_within(compiler, checkout_root()) ? checkout_root() / ".tw/compiler/lib" : "";
  return run_process({"bash", "-euo", "pipefail", "-c", script},
                     {.environment = {{"PATH", path + std::getenv("PATH")},
                                      {"LD_LIBRARY_PATH", libraries},
                                      {"CHECKOUT", checkout_root()},
                                      {"CXX", compiler},
                                      {"CUDAHOSTCXX", compiler},
                                      {"CUDACXX", cmake_setting("CMAKE_CUDA_COMPILER")},
                                      {"CMAKE_GENERATOR", "Ninja"},
                                      {"CMAKE_PREFIX_PATH", ""}},
                      .folder = root_,
                      .time_limit = std::chrono::minutes(15)});
}

std::string Outside::output_of(const std::string& script) const {
  const ProcessResult result = shell(script);
  REQUIRE_MESSAGE(result.status == 0, script, "\n", result.output);
  return result.output;
}

void Outside::try_consumer(const std::string& options) const {
  output_of(R"(cmake -S consumer -B built -DCMAKE_MODULE_PATH="$PWD/debian_12" )" + options +
            " && cmake --build built");
  const std::string tests = output_of("ctest --test-dir built --verbose --tests-regex simulated");
  for (const char* line : {"the GEMM is right", "the attention is right", "the transpose is right"})
    CHECK_SAYS(tests, line);
}

}  // namespace tw::cli
