// `./tw test`, in a checkout whose path has a space.
#include "scratch_checkout.hpp"

namespace tw::cli {
namespace {

TEST_CASE("./tw test builds what the chosen tests name, and nothing else") {
  const ScratchCheckout checkout("");
  write_file(checkout.root() / "tests/some/main.cpp", R"(#include <cstdlib>
int main(int count, char** words) { return count > 1 && std::system(words[1]) != 0; })");
  write_file(checkout.root() / "tests/some/CMakeLists.txt", R"(
add_custom_target(tw_simulator)
foreach(name IN ITEMS quick quick_too argument)
  add_executable(${name} main.cpp)
endforeach()
add_library(tw_kernels STATIC main.cpp)
add_library(between STATIC main.cpp)
target_link_libraries(between PRIVATE tw_kernels)
tw_add_host_test(linked SOURCES main.cpp LIBRARIES between)
tw_add_host_test(slow SOURCES main.cpp FULL)
add_test(NAME first COMMAND quick "'$<TARGET_FILE:argument>'")
add_test(NAME second COMMAND quick_too)
)");
  // The program asks for groups of packages that this course does not use.
  checkout.shell(R"(sed -i 's/^shift$/shift; groups=() want_cuda=false/' common/cli/setup/build.sh)");
  const auto built = [&] {
    return checkout
        .shell("find build/bin build/tests -type f -executable ! -name '*.so*' -printf '%f\\n' | sort | xargs")
        .output;
  };

  CHECK_SAYS(checkout.tw({"test", "--only", "first"}).output, "0 tests failed out of 1");
  CHECK_SAYS(built(), "argument quick tw\n");
  CHECK_SAYS(checkout.tw({"test"}).output, "0 tests failed out of 2");
  CHECK_SAYS(built(), "argument quick quick_too tw\n");
}

}  // namespace
}  // namespace tw::cli
