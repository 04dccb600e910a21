// `./tw grade` on real exercises, with nvcc, the harness and the simulator.
#include "cli/classroom/course_files.hpp"
#include "scratch_checkout.hpp"

using namespace tw::cli;

namespace {

constexpr const char* kStart = R"(#include <vector>
#include "tw/arch/launch.cuh"
#include "tw/collective/gemm_problem.hpp"
namespace tw::ch04 {
using Problem = GemmProblem<float, float, Major::K, Major::MN>;
__global__ static void idle() {}
)";

// Its numbers are right, and the launch satisfies the check's one counter.
constexpr const char* kOnHost = R"(#define COPY(...) cudaMem##cpy2D(__VA_ARGS__, cudaMemcpyDefault)
inline Status sgemm(const Problem& p, cudaStream_t) {
  std::vector<float> a(p.m * p.k), b(p.k * p.n), c(p.m * p.n);
  COPY(a.data(), 4 * p.k, p.a, 4 * p.lda, 4 * p.k, p.m);
  COPY(b.data(), 4 * p.n, p.b, 4 * p.ldb, 4 * p.n, p.k);
  for (int i = 0; i < p.m * p.n; ++i) {
    for (int k = 0; k < p.k; ++k) c[i] += a[i / p.n * p.k + k] * b[k * p.n + i % p.n];
  }
  COPY(p.c, 4 * p.ldc, c.data(), 4 * p.n, 4 * p.n, p.m);
  idle<<<1, 1>>>();
  return {};
}})";

constexpr const char* kWithCublas = R"(extern "C" int cublasCreate_v2(void**);
extern "C" int cublasSgemm_v2(void*, int, int, int, int, int, const float*, const float*, int, const float*, int, const float*, float*, int);
inline Status sgemm(const Problem& p, cudaStream_t) {
  void* handle;
  cublasCreate_v2(&handle);
  cublasSgemm_v2(handle, 0, 0, p.n, p.m, p.k, &p.alpha, p.b, p.ldb, p.a, p.lda, &p.beta, p.c, p.ldc);
  return {};
}})";

ProcessResult grade(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {build_folder() / "bin/tw-class", "grade", "--seed", "2"});
  return run_process(arguments, {.folder = folder});
}

}  // namespace

TEST_CASE("only a kernel that does the work, at any size, earns the marks") {
  CourseFiles course;
  const Exercise& exercise = course.course().find("04.1");
  const std::string& ours = course.solution(exercise);
  const std::string listed = "if (p.m != 8 && p.m != 64 && p.m != 32 && p.m != 33 && p.m != 35 && p.m != 1) return;";
  const Files students = {{"honest", ours},
                          {"host", std::string(kStart) + kOnHost},
                          {"cublas", std::string(kStart) + kWithCublas},
                          {"tailored", replace_all(ours, "float sum = 0;", listed + "float sum = 0;")},
                          {"stray", replace_all(ours, "m >= p.m || ", "")}};
  const TemporaryFolder scratch;
  // The launcher's card is a made-up A100, whose kernels the simulator runs behind the scenes.
  write_file(scratch.path() / "queue.sh", "echo job >>jobs.log\nLD_LIBRARY_PATH='" FAKE_DRIVER_FOLDER ":" +
                                              (build_folder() / "sim").string() + "' exec \"$@\"\n");
  std::vector<std::string> arguments = {"--chapters", "04.1", "--launcher", "sh queue.sh"};
  for (const auto& [name, text] : students) {
    write_file(scratch.path() / name / "kernel.cuh", text);
    arguments.push_back(name);
  }
  const ProcessResult result = grade(scratch.path(), arguments);
  REQUIRE_MESSAGE(result.status == 0, result.output);

  const auto feedback = [&](const char* name) {
    return read_file(scratch.path() / "marks/students" / name / "feedback.txt");
  };
  CHECK_SAYS(feedback("honest"), ": passed, ");
  CHECK_SAYS(feedback("host"), "It calls cudaMemcpy2D");
  CHECK_SAYS(feedback("cublas"), "It calls cublas");
  CHECK_SAYS(feedback("tailored"), "elements of C are wrong");
  CHECK_SAYS(feedback("stray"), "\n    " + course.path_of(exercise.learner_file) + ":");
  CHECK(read_file(scratch.path() / "jobs.log") ==
        "job\njob\n");  // To ask for the card, and for the one file that passes.
}

// A hand-out has the starter in place of such a header until the student gets that far, and so has the grader's tree.
TEST_CASE("exercises that include a later one's answer pass with its starter") {
  CourseFiles course;
  std::map<std::string, Selection> by_header;
  for (const Exercise* exercise : course.course().all()) {
    for (const std::string& path : course.needs(*exercise)) {
      const Exercise* answered = course.answered_by(path);
      if (answered != nullptr && precedes(*exercise, *answered)) by_header[path].push_back(exercise);
    }
  }
  Selection users;  // The first and the last of each, to save time.
  for (const auto& [path, all] : by_header) users.insert(users.end(), {all.front(), all.back()});
  REQUIRE_FALSE(users.empty());
  const TemporaryFolder scratch;
  const ProcessResult result = grade(scratch.path(), {"--chapters", list_ids(users)});
  CHECK_MESSAGE(result.status == 0, result.output);
}
