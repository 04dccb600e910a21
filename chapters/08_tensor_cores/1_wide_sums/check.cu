#include <kernel.cuh>
#include <vector>

#include "harness/gemm_check.hpp"
#include "tw/arch/launch.cuh"
#include "tw/collective/gemm_problem.hpp"

using namespace tw::harness;
using tw::bfloat16_t;
using tw::half_t;

namespace {

template <class T>
__global__ void dot_kernel(const tw::GemmProblem<T> p) {
  p.c[blockIdx.x * p.ldc + threadIdx.x] = tw::ch08::dot(p.a + blockIdx.x * p.lda, p.b + threadIdx.x * p.ldb, p.k);
}

template <class T>
tw::Status multiply(const tw::GemmProblem<T>& p, cudaStream_t stream) {
  return tw::launch(dot_kernel<T>, {.grid = dim3(p.m), .threads = p.n, .stream = stream}, p);
}

template <class T>
DeviceBuffer upload(const std::vector<float>& values) {
  return to_device(std::vector<T>(values.begin(), values.end()));
}

template <class T>
void require_dot(const std::vector<float>& a, const std::vector<float>& b, float expected, const char* advice) {
  const DeviceBuffer left = upload<T>(a);
  const DeviceBuffer right = upload<T>(b);
  const DeviceBuffer result(sizeof(T));
  result.poison();
  const auto k = static_cast<int>(a.size());
  REQUIRE(multiply<T>({1, 1, k, left.data<T>(), k, right.data<T>(), k, result.data<T>(), 1}, nullptr).ok());
  T rounded;
  result.download(&rounded);
  const auto actual = static_cast<float>(rounded);
  if (actual != expected) FAIL("Expected ", expected, ", got ", actual, ". ", doctest::String(advice));
}

}  // namespace

TEST_CASE("counts 4096 ones") {
  const std::vector<float> ones(4096, 1);
  const char* advice = "A 16-bit sum stops growing once its neighbours are 2 apart: keep the sum in a float.";
  require_dot<half_t>(ones, ones, 4096, advice);
  require_dot<bfloat16_t>(ones, ones, 4096, advice);
}

TEST_CASE("keeps every bit of each product") {
  const char* advice = "The product was rounded to 16 bits before it was added: convert the factors, not the product.";
  require_dot<half_t>({63, -62}, {63, 64}, 1, advice);
  require_dot<bfloat16_t>({63, -62}, {63, 64}, 1, advice);
}

TEST_CASE("survives terms beyond the largest fp16") {
  require_dot<half_t>({300, 300, 1}, {300, -300, 7}, 7, "300 * 300 is infinite in fp16, but not in a float.");
}

TEST_CASE("multiplies matrices") {
  check_gemm(gemm_kernel<multiply<half_t>>(), {{5, 32, 700}, {3, 7, 1}, {2, 3, 0}});
  check_gemm(gemm_kernel<multiply<bfloat16_t>>(), {{5, 32, 700}});
}
