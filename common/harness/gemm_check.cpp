#include "harness/gemm_check.hpp"

#include <string>
#include <vector>

#include "harness/drawn_case.hpp"
#include "harness/gemm_fixture.hpp"
#include "harness/require.hpp"
#include "harness/seed.hpp"

namespace tw::harness {
namespace {

void run(const GemmKernel& kernel, const GemmCase& problem, const GemmFixture& fixture) {
  const Status status = kernel.launch(fixture.product(), nullptr);
  if (!status.ok()) FAIL((describe(problem) + ": the launch failed: " + status.message()));
  require_no_fault(fixture.fault(), describe(problem) + ": ");
}

}  // namespace

void check_gemm_once(const GemmKernel& kernel, const GemmCase& problem) {
  run(kernel, problem, GemmFixture(kernel.form, problem));
}

void check_gemm(const GemmKernel& kernel, std::initializer_list<GemmCase> problems) {
  std::vector<GemmCase> all = problems;
  if (const std::optional<GemmCase> drawn = drawn_case(all, class_seed())) all.push_back(*drawn);
  for (GemmCase problem : all) {
    problem.values = Values::kSmallIntegers;
    const GemmFixture exact(kernel.form, problem);
    run(kernel, problem, exact);
    // The first buffers are still allocated, so a launcher that remembers their addresses fails here.
    problem.values = Values::kNormal;
    check_gemm_once(kernel, problem);
  }
}

void check_one_launch(const GemmKernel& kernel, const GemmCase& problem, const char* advice) {
  const int before = simulated() ? launch_count() : 0;
  check_gemm_once(kernel, problem);
  const int launches = simulated() ? launch_count() - before : 1;
  const bool once = launches == 1;
  REQUIRE_MESSAGE(once, ("The numbers are right, but the method is not: " + std::to_string(launches) +
                         " kernels were launched, and one should do.\n" + advice));
}

void check_gemm_on_gpu(const GemmKernel& kernel, std::initializer_list<GemmCase> problems) {
  if (!simulated()) check_gemm(kernel, problems);
}

}  // namespace tw::harness
