// Between them, these forms have MN-major operands, fp16, fp32 output and a cluster of one pair. tests/library has
// more.
#include "19_blackwell_at_speed/5_capstone/kernel.cuh"
#include "harness/gemm_check.hpp"
#include "harness/microscaled_kernel.cuh"

namespace {

using namespace tw;
using namespace tw::harness;

template <class Problem, int kPairs = 2>
constexpr auto kDense = ch19::gemm<ch19::DenseConfig<Problem, kPairs>>;
using Nvfp4Problem = MicroscaledProblem<Nvfp4, float>;
constexpr auto kNvfp4 = ch19::gemm<ch19::ScaledConfig<Nvfp4Problem, 1>>;
using Transposed = GemmProblem<half_t, half_t, Major::MN, Major::MN>;

void check_form(const GemmKernel& kernel) {
  check_gemm(kernel, {{130, 269, 138}, {9, 77, 70, 0.5, 2}, {5, 3, 0, 1, 2}});
  check_gemm_once(kernel, {.m = 7 * 256, .n = 256, .k = 8, .values = Values::kSmallIntegers});
  require_at_most("shared_store_conflicts", 0, "The swizzle suits the strips of every type.");
  check_gemm_on_gpu(kernel, {{3001, 1003, 1030, 0.5, 2}});
}

/// Works on a copy of C that starts one element past a boundary, so that TMA cannot address it.
Status with_unaligned_c(const Transposed& problem, cudaStream_t stream) {
  const std::size_t pitch = problem.ldc * sizeof(half_t), width = problem.n * sizeof(half_t);
  const DeviceBuffer room(problem.m * pitch);
  Transposed moved = problem;
  moved.c = room.data<half_t>() + 1;
  cudaMemcpy2D(moved.c, pitch, problem.c, pitch, width, problem.m, cudaMemcpyDeviceToDevice);
  TW_TRY(kDense<Transposed>(moved, stream));
  return cuda_status(cudaMemcpy2D(problem.c, pitch, moved.c, pitch, width, problem.m, cudaMemcpyDeviceToDevice),
                     "copy");
}

}  // namespace

TEST_CASE("fp16, both MN-major") { check_form(gemm_kernel<kDense<Transposed>>({.row_alignment = 16})); }

TEST_CASE("bf16 to fp32, B N-major, one pair") {
  check_form(gemm_kernel<kDense<GemmProblem<bfloat16_t, float, Major::K, Major::MN>, 1>>({.row_alignment = 16}));
}

TEST_CASE("NVFP4 to fp32, where the accumulators share two strips") { check_form(microscaled_kernel<kNvfp4>()); }

TEST_CASE("C may have any alignment") {
  check_gemm(gemm_kernel<with_unaligned_c>({.row_alignment = 16}), {{70, 136, 24, 0.5, 2}});
}

TEST_CASE("a bad argument of a block-scaled GEMM is named") {
  const DeviceBuffer memory(1024);
  const auto* values = memory.data<E2m1Pair>();
  const auto* scales = memory.data<ScaleChunk>();
  const auto message_if = [&](auto spoil) {
    Nvfp4Problem problem{{4, 4, 32, values, 32, values, 32, memory.data<float>(), 4}, scales, scales};
    spoil(problem);
    return doctest::String(kNvfp4(problem, nullptr).message());
  };
  CHECK(message_if([](Nvfp4Problem& p) { p.k = 31; }) == doctest::Contains("must be even"));
  CHECK(message_if([](Nvfp4Problem& p) { p.k = -1; }) == doctest::Contains("cannot be negative"));
  CHECK(message_if([](Nvfp4Problem& p) { p.ldb = 48; }) == doctest::Contains("ldb is 24"));
  CHECK(message_if([](Nvfp4Problem& p) { p.ldb = 48; }) == doctest::Contains("in bytes"));
  CHECK(message_if([](Nvfp4Problem& p) { p.scales_b = nullptr; }) == doctest::Contains("scales_b is a null pointer"));
  CHECK(message_if([&](Nvfp4Problem& p) { p.scales_a = reinterpret_cast<const ScaleChunk*>(values + 8); }) ==
        doctest::Contains("scales_a must start on a 16-byte boundary"));
}
