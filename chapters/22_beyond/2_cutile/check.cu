#include <algorithm>
#include <cmath>
#include <kernel.cuh>
#include <random>
#include <string>
#include <vector>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/seed.hpp"

using namespace tw;
using namespace tw::harness;

namespace {

// Small whole numbers, whose sums are exact.
std::vector<float> numbers(int count, int lowest, int highest) {
  static std::mt19937_64 random(class_seed());
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(std::uniform_int_distribution(lowest, highest)(random));
  return values;
}

struct Sizes {
  int m, n, k = 0;
};

std::vector<float> run(void (*kernel)(ch22::Arrays), dim3 grid, Sizes s, const std::vector<float>& a,
                       const std::vector<float>& b = {}) {
  const DeviceVector<float> device_a(a), device_b(b), c(s.m * s.n);
  require_ok(
      launch(kernel, {.grid = grid, .threads = 128}, {device_a.data(), device_b.data(), c.data(), s.m, s.n, s.k}));
  return c.to_host();
}

void expect(Sizes s, int row, int column, float actual, double expected, double tolerance, const std::string& advice) {
  if (std::fabs(actual - expected) <= tolerance) return;
  FAIL("With c of " << s.m << " x " << s.n << ", the element in row " << row << " and column " << column
                    << ", counting from 0, is " << actual << " and should be " << expected << ". "
                    << (std::isnan(actual) ? "It was never written, or computed from a NaN." : advice));
}

void check_matmul(Sizes s) {
  const std::vector<float> a = numbers(s.m * s.k, -3, 3), b = numbers(s.k * s.n, -3, 3);
  const std::vector<float> c = run(ch22::matmul, dim3(ceil_div(s.m, 32), ceil_div(s.n, 32)), s, a, b);
  for (int column = 0; column < s.n; ++column) {
    for (int row = 0; row < s.m; ++row) {
      double sum = 0;
      for (int k = 0; k < s.k; ++k) sum += a[row + k * s.m] * b[k + column * s.k];
      expect(s, row, column, c[row + column * s.m], sum, 0, "Julia's arrays are column-major, and it counts from 1.");
    }
  }
}

}  // namespace

TEST_CASE("add_transposed adds the transpose of b to a") {
  for (const Sizes s : {Sizes{8, 192}, {35, 79}, {1, 1}}) {
    const std::vector<float> a = numbers(s.m * s.n, -99, 99), b = numbers(s.n * s.m, -99, 99);
    const std::vector<float> c = run(ch22::add_transposed, dim3(ceil_div(s.m, 4), ceil_div(s.n, 64)), s, a, b);
    for (int row = 0; row < s.m; ++row) {
      for (int column = 0; column < s.n; ++column) {
        expect(s, row, column, c[row * s.n + column], a[row * s.n + column] + b[column * s.m + row], 0,
               "order=(1, 0) swaps the array's axes before it is cut into tiles.");
      }
    }
  }
}

TEST_CASE("softmax is right for rows that are shorter than the tile, and for scores of any size") {
  for (const Sizes s : {Sizes{8, 256}, {7, 79}, {1, 1}}) {
    for (const int lowest : {-4, -204, 196}) {
      const std::vector<float> a = numbers(s.m * s.n, lowest, lowest + 8);
      const std::vector<float> c = run(ch22::softmax, dim3(ceil_div(s.m, 4)), s, a);
      for (int row = 0; row < s.m; ++row) {
        double total = 0;
        for (int column = 0; column < s.n; ++column) total += std::exp(double{a[row * s.n + column]});
        for (int column = 0; column < s.n; ++column) {
          const double expected = std::exp(double{a[row * s.n + column]}) / total;
          expect(s, row, column, c[row * s.n + column], expected, 1e-5 * expected,
                 "The padding takes part in the maximum and in the sum.");
        }
      }
    }
  }
}

TEST_CASE("matmul multiplies column-major matrices of any size") {
  for (const Sizes s : {Sizes{64, 32, 96}, {35, 79, 19}, {1, 1, 1}}) check_matmul(s);
}

TEST_CASE("matmul's accesses are coalesced") {
  constexpr Sizes kSizes{32, 32, 64};
  check_matmul(kSizes);
  const char* advice = "A warp runs along a tile's second mode, and a Julia array is contiguous along its first.";
  require_at_most("global_load_sectors", (kSizes.m + kSizes.n) * kSizes.k / 8, advice);
  require_at_most("global_store_sectors", kSizes.m * kSizes.n / 8, advice);
}
