// Kernel exercises and the tour from end to end, with nvcc and the simulator, on the small course in kernels/.
#include "cli/running/build.hpp"
#include "scratch_checkout.hpp"

using namespace tw::cli;
using namespace std::string_literals;

namespace {

constexpr const char* kFile = "chapters/04_fill/1_ampere/kernel.cuh";

constexpr const char* kSpills = R"(
extern "C" __global__ void __maxnreg__(24) spills(volatile float* p) {
  float values[64];
  for (float& value : values) value = *p;
  for (float value : values) *p = value;
})";

constexpr const char* kSerialisesWgmma = R"(
extern "C" __global__ void serialises(float* p, unsigned long long descriptor) {
  float d[4] = {};
  asm volatile("wgmma.fence.sync.aligned;");
  for (int i = 0; i < 2; ++i) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(descriptor));
    d[0] *= p[i];
  }
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  *p = d[0] + d[1] + d[2] + d[3];
})";

struct KernelCheckout : ScratchCheckout {
  KernelCheckout() : ScratchCheckout("kernels") {
    environment["CUDACXX"] = cmake_setting("CMAKE_CUDA_COMPILER");
    fs::copy(build_folder() / "sim", root() / "build/sim");
    fs::copy(root() / "chapters/04_fill/1_ampere", root() / "chapters/04_fill/2_hopper");
    tw({"generate"});
  }

  /// With a made-up A100, whose kernels the simulator runs behind the scenes.
  ProcessResult tw_beside_gpu(const std::vector<std::string>& arguments) const {
    return tw(arguments, {{"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER ":" + (root() / "build/sim").string()}});
  }

  void write_kernel(const std::string& body) const {
    write_file(root() / kFile, "__global__ void fill(const int* count, int* out) {\n  " + body + "\n}\n");
  }
};

const KernelCheckout& checkout() {
  static const KernelCheckout shared;
  return shared;
}

}  // namespace

TEST_CASE("without a GPU the tour counts, times nothing and points to the first exercise") {
  const ProcessResult tour = checkout().tw({"tour"});
  CHECK(tour.status == 0);
  CHECK_SAYS(tour.output, "04.1  Old fill  sm_80   simulator  pass");
  CHECK_SAYS(tour.output, "Nothing was timed");
  CHECK_SAYS(tour.output, "Next: 04.1");
  CHECK_FALSE(contains(tour.output, "New fill"));
  CHECK_FALSE(contains(tour.output, "TFLOP/s"));
  CHECK(checkout().tw({"bench"}).status == 3);
  CHECK(checkout().tw({"check", "--on", "gpu"}).status == 3);
}

TEST_CASE("beside a GPU the tour times what the card can run, and simulates the rest") {
  const ProcessResult tour = checkout().tw_beside_gpu({"tour", "--all"});
  CHECK(tour.status == 0);
  CHECK_SAYS(tour.output, "sm_80   GPU        pass       200.0  0.50 x cuBLAS");
  CHECK_SAYS(tour.output, "sm_90a  simulator  pass           -");
  CHECK(checkout().tw_beside_gpu({"bench", "old", "--commit", "abc"}).output == "asked for: old --commit abc\n");
  CHECK_SAYS(checkout().tw({"doctor"}, {{"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}, {"FAKE_OLD_DRIVER", "1"}}).output,
             "is for CUDA 12.4");
}

TEST_CASE("a launcher takes the GPU runs to a card that this machine lacks") {
  const std::string libraries = FAKE_DRIVER_FOLDER ":" + (checkout().root() / "build/sim").string();
  write_file(checkout().root() / "queue.sh", "echo \"$1\" >>jobs.log; shift; echo queued >&2; sleep \"${WAIT:-0}\"\n" +
                                                 ("LD_LIBRARY_PATH='" + libraries + "' exec \"$@\"\n"));
  const std::string queue = "sh queue.sh 'one gpu'";
  const ProcessResult check = checkout().tw({"check", "04.1", "--solutions", "--launcher", queue});
  CHECK_SAYS(check.output, "(in the simulator and on the Fake A100)");
  CHECK(read_file(checkout().root() / "jobs.log") == "one gpu\none gpu\n");  // To ask for the card, and to run.
  CHECK_SAYS(checkout().tw({"bench", "old", "--launcher", queue}).output, "queued\nasked for: old");

  const ProcessResult after_waiting = checkout().tw(
      {"check", "04.1", "--solutions", "--on", "gpu", "--launcher", queue}, {{"WAIT", "2.5"}, {"TW_TIME_LIMIT", "2"}});
  CHECK_SAYS(after_waiting.output, "PASS");

  const ProcessResult refused =
      checkout().tw({"check", "04.1", "--solutions", "--launcher", "echo no partition; false"});
  CHECK(refused.status == 3);
  CHECK_SAYS(refused.output, "did not start the program (exit code 1):\n    no partition");
  CHECK_SAYS(checkout().tw({"bench", "--launcher", "env"}).output, "where the launcher 'env' runs programs, ");
}

TEST_CASE("the simulator's finding fails a kernel whose numbers are right, at the learner's line") {
  checkout().write_kernel("out[threadIdx.x] = threadIdx.x;");
  const ProcessResult result = checkout().tw({"check", "04.1"});
  CHECK(result.status == 1);
  CHECK_SAYS(result.output, kFile + ":2: "s);
  CHECK_SAYS(result.output, "2 |   out[threadIdx.x] = threadIdx.x;");
}

TEST_CASE("nvcc's error is trimmed to the learner's line") {
  checkout().write_kernel("out[i] = 0;");
  CHECK_SAYS(checkout().tw({"check", "04.1"}).output,
             kFile + ":2: compiler error\n      2 |   out[i] = 0;\n  identifier \"i\" is undefined\n"s);
}

TEST_CASE("a kernel saved with a byte order mark, CRLF and GBK passes, and is done only once simulated") {
  write_file(checkout().root() / kFile,
             "\xEF\xBB\xBF// \xD0\xD0\r\n__global__ void fill(const int* n, int* out) {\r\n"
             "  if (threadIdx.x < *n) out[threadIdx.x] = threadIdx.x;  // \xD3\xC5\r\n}\r\n");
  CHECK(checkout().tw_beside_gpu({"check", "--on", "gpu"}).status == 0);
  CHECK_SAYS(checkout().tw({"list"}).output, "0 of 2 done");
  CHECK_SAYS(checkout().tw_beside_gpu({"check"}).output, "(in the simulator and on the Fake A100)");
  CHECK_SAYS(checkout().tw({"list"}).output, "1 of 2 done");
}

TEST_CASE("a spill or a serialised wgmma fails the build of a solution") {
  const fs::path solution = checkout().root() / "solutions/04_fill/1_ampere/kernel.cuh";
  const std::string original = read_file(solution);
  for (const auto& [code, note] : {std::pair{kSpills, "spilled"}, std::pair{kSerialisesWgmma, "serialized"}}) {
    write_file(solution, original + code);
    const ProcessResult result = checkout().tw({"check", "04.2", "--solutions"});
    CHECK(result.status == 1);
    CHECK_SAYS(result.output, note);
  }
  write_file(solution, original);
}
