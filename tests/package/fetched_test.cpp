#include "outside.hpp"

namespace tw::cli {
namespace {

/// The sources as they are now, committed or not, in a git repository of their own.
struct Repository : Outside {
  Repository() {
    output_of(R"(git init --quiet --initial-branch=main origin
                 cp -r "$CHECKOUT"/{CMakeLists.txt,common,solutions,environment.yml,tw} origin
                 git -C origin add --all
                 git -C origin -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm All)");
  }

  static constexpr const char* kUrl = R"(-DTILEWRIGHT_GIT="file://$PWD/origin")";
};

TEST_CASE_FIXTURE(Repository, "a project fetches the sources, and runs a GEMM and an attention") {
  output_of(std::string("cmake -S consumer -B built ") + kUrl +
            R"( -DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER="sh;$PWD/reuse-object.sh;$CHECKOUT/build")");
  // The system may have them, so it is not enough that this succeeds.
  const std::string cache = read_file(root() / "built/CMakeCache.txt");
  for (const char* library : {"doctest", "CLI11", "nlohmann_json", "fmt_DIR", "reproc", "zstd"})
    CHECK_MESSAGE(!contains(cache, library), library);
  CHECK_SAYS(cache, "TW_WERROR:BOOL=OFF");

  // The fetched launcher would build the simulator, but runs a copied one as it is.
  output_of(R"(cd built/_deps/tilewright-src && mkdir -p build/bin
               cp -r "$CHECKOUT"/build/sim build
               find "$CHECKOUT"/build/bin -maxdepth 1 \( -name tw -o -name lib \) -exec cp -r {} build/bin \;)");
  try_consumer("");
  output_of(R"(cmake --install built --prefix "$PWD/prefix" && test ! -e prefix)");
}

TEST_CASE_FIXTURE(Repository, "a project that fetches only the headers builds no kernel, with nvcc or without") {
  const std::string configure = std::string("cmake -S host_consumer ") + kUrl;
  CHECK_SAYS(output_of(configure + " -B with && ninja -C with -n"), "[2/2] Linking CXX executable layouts");
  CHECK_SAYS(output_of(configure + " -B without -DCMAKE_CUDA_COMPILER=NOTFOUND"), "no nvcc was found");
  CHECK_SAYS(output_of("cmake --build without && without/layouts"), "_32:_1\n");
}

}  // namespace
}  // namespace tw::cli
