#include "cli/review/flags.hpp"

#include "../cli/scratch_checkout.hpp"

using namespace tw::cli;
using namespace tw::cli::review;

namespace {

using Words = std::vector<std::string>;

Flags flags_of(Words words) {
  words.push_back(checkout_root() / "tests/review/subjects/misbehaving.cu");
  return read_flags(words);
}

std::string chosen(const Words& words, const std::string& card = "") {
  const Target target = choose_target(flags_of(words), card);
  return std::to_string(target.ptx) + " " + target.name();
}

}  // namespace

TEST_CASE("one target is chosen from theirs") {
  CHECK(chosen({}) == "90 sm_90a");
  CHECK(chosen({}, "80") == "80 sm_80");
  CHECK(chosen({"-arch=native"}, "100") == "100 sm_100a");
  CHECK(chosen({"-arch", "sm_90"}) == "90 sm_90");
  CHECK(chosen({"--gpu-architecture=compute_80", "-code=sm_80"}) == "80 sm_80");
  CHECK(chosen({"-gencode", "arch=compute_80,code=sm_86"}) == "80 sm_86");
  CHECK(chosen({"-gencode=arch=compute_90a,code=\"sm_90a,compute_90a\""}) == "90 sm_90a");
  CHECK(chosen({"-arch=sm_60"}) == "75 sm_75");
  CHECK(chosen({"-arch=sm_120"}) == "100 sm_120");

  const Words many{"-gencode=arch=compute_100a,code=sm_100a", "-gencode=arch=compute_90a,code=sm_90a",
                   "-gencode=arch=compute_90,code=sm_90", "-gencode=arch=compute_80,code=sm_80"};
  CHECK(chosen(many) == "90 sm_90a");
  CHECK(chosen(many, "80") == "80 sm_80");
  CHECK(chosen(many, "100") == "100 sm_100a");
  CHECK_THROWS(chosen({"-arch=hopper"}));
}

TEST_CASE("flags are kept, sent to the linker, or left out") {
  const Flags flags = flags_of({"-O3",
                                "-o",
                                "gemm.cu",
                                "-c",
                                "-I",
                                "a b",
                                "-DN=4",
                                "-L/opt/lib",
                                "-l",
                                "m",
                                "-lcublas",
                                "-l",
                                "cudart_static",
                                "-cudart=static",
                                "-Xcompiler",
                                "-o",
                                "-lineinfo",
                                "-x",
                                "cu",
                                "-G",
                                "-dc"});
  CHECK(flags.sources.size() == 1);
  CHECK(flags.compile == Words{"-O3", "-I", "a b", "-DN=4", "-Xcompiler", "-o"});
  CHECK(flags.link == Words{"-L/opt/lib", "-l", "m"});
  CHECK(flags.all_are_cuda);
  CHECK(flags.is_relocatable);
  CHECK(flags.changes.size() == 1);
}

TEST_CASE("a name that nvcc's shell would expand is refused") {
  const TemporaryFolder folder;
  write_file(folder.path() / "$HOME.cu", "");
  CHECK_THROWS_WITH(read_flags({folder.path() / "$HOME.cu"}), doctest::Contains("holds '$'"));
}
