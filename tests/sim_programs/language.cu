// CUDA C++ beyond straight-line kernels: variables, calls, local arrays, atomics and the WMMA API.
#include <mma.h>

#include <algorithm>

#include "ordinary_program.cuh"

namespace {

constexpr int kThreads = 64;

__constant__ int coefficients[3];
__constant__ int primes[] = {2, 3, 5, 7};
__device__ int launches = 10;
__device__ const int* chosen_prime = &primes[2];
__managed__ int managed_total = 1;

__global__ void use_variables(int* out) {
  const int x = static_cast<int>(threadIdx.x);
  out[x] = (coefficients[2] * x + coefficients[1]) * x + coefficients[0] + primes[x % 4] + *chosen_prime;
  if (x == 0) ++launches;
  atomicAdd(&managed_total, 1);
}

struct Summary {
  char lowest;
  double mean;
  short counts[3];
};

__host__ __device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__host__ __device__ __noinline__ int square(int n) { return n * n; }

__host__ __device__ __noinline__ Summary summarise(const int* values, int count) {
  Summary summary{127, 0, {}};
  for (int i = 0; i < count; ++i) {
    if (values[i] < summary.lowest) summary.lowest = static_cast<char>(values[i]);
    summary.mean += values[i] / 4.0;
    ++summary.counts[values[i] % 3];
  }
  return summary;
}

struct Shape {
  __host__ __device__ virtual int area(int side) const { return side * side; }
};
struct Triangle : Shape {
  __host__ __device__ int area(int side) const override { return side * side / 2; }
};
__host__ __device__ __noinline__ int area_of(const Shape& shape, int side) { return shape.area(side); }

/// The same code runs on the host, which gives the expected value.
__host__ __device__ int mix_calls(int x) {
  int local[12];
  for (int i = 0; i < 12; ++i) local[(i * 5 + x) % 12] = (x * 7 + i * i) % 100;
  const Summary summary = summarise(local, 1 + x % 12);
  int (*const functions[])(int) = {fibonacci, square};
  int result = functions[x % 2](x % 9) + summary.lowest + static_cast<int>(summary.mean) + summary.counts[x % 3];
  result += x % 3 == 0 ? area_of(Shape(), x) : area_of(Triangle(), x);
  switch (x % 7) {
    case 0: return result / (x + 1);
    case 1: return -result % 11;
    case 2: return static_cast<int>(0x123456789abcdefLL / (result + 1) % 1000);
    case 3: return fibonacci(result % 8);
    case 5: return result << x % 5;
    default: return result;
  }
}

__global__ void call_functions(int* out) { out[threadIdx.x] = mix_calls(static_cast<int>(threadIdx.x)); }

struct Totals {
  int most;
  unsigned wrapped;
  unsigned long long bits;
  float sum;
  double product;
  __half2 halves;
  int votes;
};

__global__ void use_atomics(Totals* totals) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMax(&totals->most, static_cast<int>(x * 37 % 101));
  atomicInc(&totals->wrapped, 9);
  atomicOr(&totals->bits, 1ULL << x % 60);
  atomicAdd(&totals->sum, 0.5F);
  atomicAdd(&totals->halves, __floats2half2_rn(1, -2));
  auto* const product = reinterpret_cast<unsigned long long*>(&totals->product);
  for (unsigned long long seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(product, expected, __double_as_longlong(2 * __longlong_as_double(expected)));
  }
  const int odd = __syncthreads_count(x % 2);
  if (threadIdx.x == 0) atomicAdd(&totals->votes, odd);
}

__global__ void multiply_with_wmma(const __half* a, const __half* b, float* c) {
  namespace wmma = nvcuda::wmma;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a_fragment;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b_fragment;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 1.0F);
  wmma::load_matrix_sync(a_fragment, a, 16);
  wmma::load_matrix_sync(b_fragment, b, 16);
  wmma::mma_sync(sum, a_fragment, b_fragment, sum);
  wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}

}  // namespace

TEST_CASE("__constant__, __device__ and __managed__ variables") {
  const int host_coefficients[] = {1, 2, 3};
  REQUIRE_CUDA(cudaMemcpyToSymbol(coefficients, host_coefficients, sizeof host_coefficients));
  managed_total += 100;
  const DeviceArray<int> out(kThreads);
  for (int i = 0; i < 2; ++i) use_variables<<<1, kThreads>>>(out.get());
  const int host_primes[] = {2, 3, 5, 7};
  CHECK(out.read() == tabulate(kThreads, [&](int x) { return 3 * x * x + 2 * x + 1 + host_primes[x % 4] + 5; }));
  int count = 0;
  REQUIRE_CUDA(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  CHECK(count == 12);
  const int total = managed_total;
  CHECK(total == 101 + 2 * kThreads);
}

TEST_CASE("recursive, indirect and virtual calls, structs by value, local arrays and switches") {
  const DeviceArray<int> out(kThreads);
  call_functions<<<1, kThreads>>>(out.get());
  CHECK(out.read() == tabulate(kThreads, mix_calls));
}

TEST_CASE("atomics of each width, and a compare-and-swap loop") {
  const DeviceArray<Totals> device(std::vector{Totals{0, 0, 0, 0, 1, __floats2half2_rn(0, 0), 0}});
  use_atomics<<<2, kThreads>>>(device.get());
  const Totals totals = device.read()[0];
  CHECK(totals.most == 100);
  CHECK(totals.wrapped == 8);
  CHECK(totals.bits == (1ULL << 60) - 1);
  CHECK(totals.sum == 64);
  CHECK(totals.product == 0x1p128);
  CHECK(__high2float(totals.halves) == -256);
  CHECK(totals.votes == kThreads);
}

TEST_CASE("the WMMA API") {
  const auto value = [](int i) { return static_cast<float>(i * 7 % 11 - 5); };
  const DeviceArray<__half> a(tabulate(256, [&](int i) { return __float2half(value(i)); }));
  const DeviceArray<__half> b(tabulate(256, [&](int i) { return __float2half(value(3 * i)); }));
  const DeviceArray<float> c(256);
  multiply_with_wmma<<<1, 32>>>(a.get(), b.get(), c.get());
  const auto expected = [&](int i) {
    float sum = 1;
    for (int k = 0; k < 16; ++k) sum += value(i / 16 * 16 + k) * value(3 * (k * 16 + i % 16));
    return sum;
  };
  CHECK(c.read() == tabulate(256, expected));
}
