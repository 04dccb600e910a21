// Blackwell's instructions outside the tensor cores, through NVIDIA's own headers. Where those have a version for the
// host, it is the reference.
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cuda/ptx>

#include "ordinary_program.cuh"

namespace {

template <class Function, class Result>
__global__ void apply(Function function, const float* inputs, Result* results) {
  results[blockIdx.x * blockDim.x + threadIdx.x] = function(inputs[blockIdx.x], inputs[threadIdx.x]);
}

/// Ties, subnormals, overflow and the special values of every narrow format.
std::vector<float> awkward_numbers() {
  std::vector<float> numbers{0, INFINITY, 0x1p-149f, 0x1p-127f, 0x1.8p-127f, 0x1p-126f, 0x1p127f, 0x1.8p127f, 1e-3f};
  for (int sixteenths = 1; sixteenths < 32; ++sixteenths) {
    for (const float scale : {0.5f, 16.0f}) numbers.push_back(static_cast<float>(sixteenths) / 16 * scale);
  }
  for (const float number : std::vector(numbers)) numbers.push_back(-number);
  numbers.push_back(NAN);
  return numbers;
}

/// Runs `on_device` on every pair of those numbers, and compares with `on_host`.
template <class OnDevice, class OnHost>
void compare(OnDevice on_device, OnHost on_host) {
  const std::vector<float> numbers = awkward_numbers();
  const int count = static_cast<int>(numbers.size());
  const DeviceArray<float> inputs(numbers);
  const DeviceArray<std::uint64_t> results(count * count);
  apply<<<count, count>>>(on_device, inputs.get(), results.get());
  const std::vector<std::uint64_t> actual = results.read();
  for (int i = 0; i < count * count; ++i) {
    INFO(numbers[i / count], " and ", numbers[i % count]);
    REQUIRE(actual[i] == on_host(numbers[i / count], numbers[i % count]));
  }
}

template <class Function>
void compare(Function function) {
  compare(function, function);
}

/// The narrow pair, and above it what it widens to.
template <class Wide>
__host__ __device__ std::uint64_t both(unsigned narrow, Wide wide) {
  return std::uint64_t{wide.y} << 32 | std::uint64_t{wide.x} << 16 | narrow;
}

struct ThroughFp4 {
  __host__ __device__ std::uint64_t operator()(float x, float y) const {
    const auto pair = __nv_cvt_float2_to_fp4x2({x, y}, __NV_E2M1, cudaRoundNearest);
    return both(pair, __nv_cvt_fp4x2_to_halfraw2(pair, __NV_E2M1));
  }
};

template <__nv_fp6_interpretation_t kFormat>
struct ThroughFp6 {
  __host__ __device__ std::uint64_t operator()(float x, float y) const {
    const auto pair = __nv_cvt_float2_to_fp6x2({x, y}, kFormat, cudaRoundNearest);
    return both(pair, __nv_cvt_fp6x2_to_halfraw2(pair, kFormat));
  }
};

template <__nv_saturation_t kSaturation, cudaRoundMode kRounding>
struct ThroughScales {
  __host__ __device__ std::uint64_t operator()(float x, float y) const {
    const auto pair = __nv_cvt_float2_to_e8m0x2({x, y}, kSaturation, kRounding);
    const auto from_halves = __nv_cvt_bfloat162raw_to_e8m0x2(__floats2bfloat162_rn(x, y), kSaturation, kRounding);
    return std::uint64_t{from_halves} << 48 | both(pair, __nv_cvt_e8m0x2_to_bf162raw(pair));
  }
};

/// With one NaN for all, as a GPU gives.
__host__ __device__ std::uint64_t bits_of(float low, float high) {
  const auto bits = [](float value) { return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(value); };
  return std::uint64_t{bits(high)} << 32 | bits(low);
}

/// Counts a visit to its own place in the grid, and to that of each block that it cancels.
__global__ void take_over(int* visits, int* blocks_started) {
  namespace ptx = cuda::ptx;
  __shared__ uint4 response;
  __shared__ std::uint64_t barrier;
  ptx::mbarrier_init(&barrier, 1);
  atomicAdd(blocks_started, 1);
  uint3 at = blockIdx;
  for (unsigned phase = 0;; phase ^= 1) {
    atomicAdd(&visits[(at.z * gridDim.y + at.y) * gridDim.x + at.x], 1);
    ptx::fence_proxy_async(ptx::space_shared);
    ptx::clusterlaunchcontrol_try_cancel(&response, &barrier);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &barrier, sizeof(response));
    while (!ptx::mbarrier_try_wait_parity(&barrier, phase)) {
    }
    if (!ptx::clusterlaunchcontrol_query_cancel_is_canceled(response)) return;
    at = {ptx::clusterlaunchcontrol_query_cancel_get_first_ctaid_x<unsigned>(response),
          ptx::clusterlaunchcontrol_query_cancel_get_first_ctaid_y<unsigned>(response),
          ptx::clusterlaunchcontrol_query_cancel_get_first_ctaid_z<unsigned>(response)};
  }
}

}  // namespace

TEST_CASE("4- and 6-bit values round and widen as in NVIDIA's host code") {
  compare(ThroughFp4{});
  compare(ThroughFp6<__NV_E2M3>{});
  compare(ThroughFp6<__NV_E3M2>{});
}

TEST_CASE("block scales round and widen as in NVIDIA's host code") {
  compare(ThroughScales<__NV_SATFINITE, cudaRoundPosInf>{});
  compare(ThroughScales<__NV_NOSAT, cudaRoundPosInf>{});
  compare(ThroughScales<__NV_SATFINITE, cudaRoundZero>{});
  compare(ThroughScales<__NV_NOSAT, cudaRoundZero>{});
}

TEST_CASE("arithmetic on pairs of floats is that on each") {
  compare(
      [] __device__(float x, float y) {
        const float2 result = __ffma2_rn(__fadd2_rn({x, y}, {y, 1}), __fmul2_rn({x, 3}, {y, y}), {y, x});
        return bits_of(result.x, result.y);
      },
      [](float x, float y) { return bits_of(std::fma(x + y, x * y, y), std::fma(y + 1, 3 * y, x)); });
}

TEST_CASE("every block's work is done once, and some by a block that cancelled it") {
  const dim3 grid(30, 20, 17);  // More than a card runs at once.
  const int blocks = static_cast<int>(grid.x * grid.y * grid.z);
  const DeviceArray<int> visits{std::vector<int>(blocks)}, started{std::vector<int>(1)};
  take_over<<<grid, 1>>>(visits.get(), started.get());
  CHECK(std::ranges::count(visits.read(), 1) == blocks);
  CHECK(started.read()[0] < blocks);
}
