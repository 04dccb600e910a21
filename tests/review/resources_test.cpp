#include <cuda_occupancy.h>

#include "../cli/scratch_checkout.hpp"
#include "cli/review/lessons.hpp"
#include "cli/review/occupancy.hpp"
#include "cli/review/ptxas.hpp"

using namespace tw::cli;
using namespace tw::cli::review;

namespace {

int nvidias_blocks(int sm, int sm_threads, int sm_kib, int threads, int registers, int shared_bytes) {
  cudaOccDeviceProp card;
  card.computeMajor = sm / 10;
  card.computeMinor = sm % 10;
  card.maxThreadsPerBlock = 1024;
  card.maxThreadsPerMultiprocessor = sm_threads;
  card.regsPerBlock = card.regsPerMultiprocessor = 65536;
  card.warpSize = 32;
  card.numSms = 1;
  card.sharedMemPerBlock = 48 << 10;
  card.sharedMemPerMultiprocessor = sm_kib << 10;
  card.reservedSharedMemPerBlock = sm < 80 ? 0 : 1024;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor - card.reservedSharedMemPerBlock;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, threads, shared_bytes) ==
          CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

}  // namespace

TEST_CASE("occupancy is what the toolkit's calculator gives") {
  for (const auto& [sm, sm_threads, sm_kib] : std::vector<std::array<int, 3>>{{75, 1024, 64},
                                                                              {80, 2048, 164},
                                                                              {86, 1536, 100},
                                                                              {89, 1536, 100},
                                                                              {90, 2048, 228},
                                                                              {100, 2048, 228},
                                                                              {120, 1536, 100}}) {
    for (const int threads : {1, 96, 160, 256, 384, 1024}) {
      for (const int registers : {16, 33, 65, 168, 255}) {
        for (const int shared : {0, 7000, 32768, 58'000}) {
          const int target = sm;
          INFO(target, " ", threads, " ", registers, " ", shared);
          CHECK(occupancy_of(sm, threads, registers, shared)->blocks ==
                nvidias_blocks(sm, sm_threads, sm_kib, threads, registers, shared));
        }
      }
    }
  }
  CHECK(occupancy_of(90, 384, 168, 200'000)->limits == std::vector<std::string>{"registers", "shared memory"});
  CHECK_FALSE(occupancy_of(200, 32, 32, 0));
}

TEST_CASE("a callee's frame is not taken for its kernel's") {
  Review review;
  read_compiler_output(
      review,
      "/a (1)/k.cu(7): warning #177-D: variable \"x\" was declared but never referenced\n"
      "ptxas info    : Compiling entry function '_Z1kv' for 'sm_80'\n"
      "ptxas info    : Function properties for _Z1kv\n"
      "    24 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Function properties for _Z1fv\n"
      "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Used 40 registers, used 1 barriers, 512 bytes smem, 360 bytes cmem[0]\n",
      ".visible .entry _Z1kv()\n{\n\t.local .b8 d[24];\n\t.loc\t1 5 0\n}\n\t.file\t1 \"/caf\\303\\251.cu\"\n");
  REQUIRE(review.kernels.size() == 1);
  const Kernel& kernel = review.kernels[0];
  CHECK(kernel.name == "k()");
  CHECK(kernel.source == SourceLine{"/caf\xC3\xA9.cu", 5});
  CHECK(kernel.registers == 40);
  CHECK(kernel.stack_bytes == 24);
  CHECK(kernel.static_shared_bytes == 512);
  REQUIRE(review.findings.size() == 1);
  CHECK(review.findings[0].source == SourceLine{"/a (1)/k.cu", 7});
}

TEST_CASE("a name too long to demangle keeps its scopes") {
  CHECK(kernel_name("_ZN7cutlass13device_kernelI" + std::string(3000, 'i') + "EEvv")
            .starts_with("cutlass::device_kernel<"));
  CHECK(kernel_name("plain") == "plain");
}

TEST_CASE("every lesson that a report links to exists") {
  for (const Lesson& lesson : all_lessons()) {
    const std::string page = read_file(lesson.file(checkout_root() / "chapters"));
    CHECK_MESSAGE(contains(page, "\n## " + std::string(lesson.section) + "\n"), lesson.title());
  }
  CHECK(Lesson{"14_wgmma", "Issue, commit, wait"}.anchor() == "#issue-commit-wait");
}
