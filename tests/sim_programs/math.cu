// The math library and its intrinsics against the host's, and half arithmetic against CUDA's own host code.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>

#include "ordinary_program.cuh"

namespace {

constexpr int kCount = 256;

template <class Function>
__global__ void apply(const double* in, double* out, Function function) {
  out[threadIdx.x] = function(in[threadIdx.x]);
}

/// The largest error over [low, high], relative to the true value or to `floor`, whichever is larger.
template <class Function>
double worst_error(Function function, double (*exact)(double), double low, double high, double floor) {
  const auto inputs =
      tabulate(kCount, [&](int i) -> double { return static_cast<float>(low + (high - low) * i / (kCount - 1)); });
  const DeviceArray<double> in(inputs), out(kCount);
  apply<<<1, kCount>>>(in.get(), out.get(), function);
  const std::vector<double> results = out.read();
  double worst = 0;
  for (int i = 0; i < kCount; ++i) {
    const double error = std::abs(results[i] - exact(inputs[i])) / std::max(std::abs(exact(inputs[i])), floor);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

#define CHECK_NEAR(Type, device, host, low, high, floor, bound)                          \
  {                                                                                      \
    const double error = worst_error([] __device__(Type x) -> double { return device; }, \
                                     [](double x) { return host; }, low, high, floor);   \
    CHECK_MESSAGE(error <= (bound), #device);                                            \
  }

void check_single_precision() {
  constexpr double kBound = 6 * 0x1p-23;
  CHECK_NEAR(float, expf(x), std::exp(x), -80, 80, 1e-37, kBound)
  CHECK_NEAR(float, logf(x), std::log(x), 1e-3, 1e3, 1e-37, kBound)
  CHECK_NEAR(float, sinf(x), std::sin(x), -1e6, 1e6, 1e-37, kBound)  // Large enough for the slow argument reduction.
  CHECK_NEAR(float, tanhf(x), std::tanh(x), -9, 9, 1e-37, kBound)
  CHECK_NEAR(float, erff(x), std::erf(x), -4, 4, 1e-37, kBound)
  CHECK_NEAR(float, powf(x, 2.5F), std::pow(x, 2.5), 0, 100, 1e-37, kBound)
  CHECK_NEAR(float, atan2f(x, -2), std::atan2(x, -2), -9, 9, 1e-37, kBound)
  CHECK_NEAR(float, cbrtf(x), std::cbrt(x), -50, 50, 1e-37, kBound)
  CHECK_NEAR(float, fmodf(x, 0.75F), std::fmod(x, 0.75), -1e4, 1e4, 1e-37, 0)
  CHECK_NEAR(float, roundf(x), std::round(x), -63.5, 64, 1e-37, 0)
}

void check_double_precision() {
  constexpr double kBound = 4 * 0x1p-52;
  CHECK_NEAR(double, exp(x), std::exp(x), -700, 700, 1e-307, kBound)
  CHECK_NEAR(double, log(x), std::log(x), 1e-3, 1e3, 1e-307, kBound)
  CHECK_NEAR(double, cos(x), std::cos(x), -1e12, 1e12, 1e-307, kBound)
  CHECK_NEAR(double, pow(x, -1.3), std::pow(x, -1.3), 0.1, 100, 1e-307, kBound)
  CHECK_NEAR(double, rsqrt(x), 1 / std::sqrt(x), 1e-3, 1e3, 1e-307, kBound)
  CHECK_NEAR(double, asin(x), std::asin(x), -1, 1, 1e-307, kBound)
}

void check_intrinsics() {
  CHECK_NEAR(float, __expf(x), std::exp(x), -5, 5, 1e-37, 1e-6)
  CHECK_NEAR(float, __logf(x), std::log(x), 0.5, 50, 1, 1e-6)
  CHECK_NEAR(float, __sinf(x), std::sin(x), -3, 3, 1, 1e-6)
  CHECK_NEAR(float, __cosf(x), std::cos(x), -3, 3, 1, 1e-6)
  CHECK_NEAR(float, __fdividef(3, x), 3 / x, 0.1, 90, 1e-37, 1e-6)
  CHECK_NEAR(float, rsqrtf(x), 1 / std::sqrt(x), 0.1, 90, 1e-37, 1e-6)
  CHECK_NEAR(float, __half2float(hexp(__float2half(x))), std::exp(x), -2, 2, 1e-37, 3e-3)
  CHECK_NEAR(float, __half2float(__float2half(3) / __float2half(x)), 3 / x, 0.1, 90, 1e-37, 3e-3)
  CHECK_NEAR(float, __half2float(htanh_approx(__float2half(x))), std::tanh(x), -3, 3, 1, 3e-3)
  CHECK_NEAR(float, __bfloat162float(hsqrt(__float2bfloat16(x))), std::sqrt(x), 0.1, 90, 1e-37, 1e-2)
}

/// Exactly rounded, so CUDA's headers give the same bits on the host.
template <class Half>
struct Arithmetic {
  __host__ __device__ double operator()(double x) const {
    const Half a(static_cast<float>(x));
    const Half b(0.37F);
    const Half mixed = __hmax(__hsub_rn(__hmul_rn(a, b), b), __hneg(__habs(__hadd_rn(a, b))));
    return static_cast<double>(static_cast<float>(mixed)) + (a < b ? 1 : 0) + static_cast<float>(__nv_fp8_e4m3(a)) +
           static_cast<int>(a);
  }
};

template <class Half>
double error_against_host() {
  return worst_error(Arithmetic<Half>(), [](double x) { return Arithmetic<Half>()(x); }, -500, 500, 1);
}

}  // namespace

TEST_CASE("the math library keeps its accuracy") {
  check_single_precision();
  check_double_precision();
  check_intrinsics();
}

TEST_CASE("half, bf16 and fp8 arithmetic equals CUDA's on the host") {
  CHECK(error_against_host<__half>() == 0);
  CHECK(error_against_host<__nv_bfloat16>() == 0);
}
