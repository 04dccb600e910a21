#include "outside.hpp"

namespace tw::cli {
namespace {

/// Tilewright is installed once, and then moved to `prefix`.
const Outside& installed() {
  static const Outside outside;
  if (!fs::exists(outside.root() / "prefix"))
    outside.output_of(R"(cmake --install "$CHECKOUT/build" --prefix "$PWD/first" && mv first prefix)");
  return outside;
}

TEST_CASE("a project finds the installed package, and runs a GEMM and an attention") {
  installed().try_consumer(R"(-DCMAKE_PREFIX_PATH="$PWD/prefix")");
}

TEST_CASE("a project with CUDA as its only language is given C++20") {
  CHECK_SAYS(installed().output_of(R"(cp -r consumer only_cuda
                                      sed -i 's/LANGUAGES CXX CUDA/LANGUAGES CUDA/' only_cuda/CMakeLists.txt
                                      cmake -S only_cuda -B only_cuda/built -DCMAKE_PREFIX_PATH="$PWD/prefix"
                                      ninja -C only_cuda/built -t commands transpose)"),
             "++20");
}

TEST_CASE("the installed headers need no CUDA Toolkit, and a component that cannot be had is explained") {
  const std::string configure =
      R"(cmake -S host_consumer -B host -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)";
  CHECK_SAYS(installed().output_of(configure + " && cmake --build host && host/layouts"), "_32:_1\n");
  for (const auto& [component, cause] : {std::pair("kernels", "no CUDA Toolkit"), {"tile", "its components"}}) {
    const ProcessResult result = installed().shell(configure + " -DMORE_COMPONENTS=" + component);
    CHECK(result.status != 0);
    CHECK_SAYS(result.output, cause);
  }
}

TEST_CASE("nothing that is installed leads back to the checkout") {
  const std::string used = installed().output_of(
      "cat prefix/lib*/cmake/Tilewright/*; LD_LIBRARY_PATH= ldd prefix/libexec/tilewright/{bin/tw*,sim/*}; "
      "find prefix -type l -printf '%l\\n'");
  CHECK_SAYS(used, "libc.so");
  CHECK_MESSAGE(!contains(used, "not found"), used);
  CHECK_MESSAGE(!contains(used, checkout_root().string() + "/"), used);
}

TEST_CASE("the installed tw calculates, and says which commands need a checkout") {
  CHECK(installed().output_of("prefix/bin/tw layout 'complement(4:2,8)'").starts_with("2:1\n"));
  CHECK_SAYS(installed().output_of("prefix/bin/tw completion bash"), "words='layout sim review handout completion'");
  CHECK(!contains(installed().output_of("prefix/bin/tw --help"), "tour"));
  const ProcessResult check = installed().shell("prefix/bin/tw check 01.1");
  CHECK(check.status == 2);
  CHECK_SAYS(check.output, "Run ./tw check in a checkout");
}

TEST_CASE("the installed tw reviews a kernel, with links to the installed lessons") {
  CHECK_SAYS(installed().output_of("prefix/bin/tw review consumer/transpose.cu"),
             "prefix/libexec/tilewright/course/chapters/");
  CHECK(installed().output_of("ls prefix/libexec/tilewright/review") ==
        installed().output_of(R"(ls "$CHECKOUT/build/review")"));
  const ProcessResult without_nvcc = installed().shell("CUDACXX=absent prefix/bin/tw review consumer/transpose.cu");
  CHECK(without_nvcc.status == 2);
  CHECK_SAYS(without_nvcc.output, "needs nvcc 13");
}

TEST_CASE("the installed tw makes the same hand-out as the checkout's") {
  installed().output_of(R"(prefix/bin/tw handout ours --chapters 01-04
                           "$CHECKOUT/build/bin/tw-class" handout theirs --chapters 01-04
                           test -x ours/tw
                           diff -r ours theirs)");
}

TEST_CASE("the archive holds what is installed") {
  installed().output_of(R"(cpack --config "$CHECKOUT/build/CPackConfig.cmake" -B packed
                           tar -xzf packed/tilewright-*.tar.gz
                           diff -r --no-dereference prefix tilewright-*/
                           tilewright-*/bin/tw layout 4:1)");
}

}  // namespace
}  // namespace tw::cli
