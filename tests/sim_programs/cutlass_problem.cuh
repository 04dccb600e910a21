// A ragged GEMM on small whole numbers, so that any order of summation gives the same result.
#pragma once

#include <cutlass/cutlass.h>
#include <cutlass/half.h>
#include <doctest/doctest.h>

#include <random>

#include "ordinary_program.cuh"

/// D = 2 A B - C. C and D are row-major.
struct Problem {
  using Half = cutlass::half_t;
  static constexpr int kM = 392, kN = 264, kK = 456;
  static constexpr float kAlpha = 2, kBeta = -1;

  static std::vector<Half> small_numbers(int count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Half> values(count);
    for (Half& value : values) value = Half(static_cast<float>(random() % 5) - 2);
    return values;
  }

  DeviceArray<Half> a{small_numbers(kM * kK, 1)};
  DeviceArray<Half> b{small_numbers(kN * kK, 2)};
  DeviceArray<Half> c{small_numbers(kM * kN, 3)};
  DeviceArray<Half> d{kM * kN};

  void check(bool k_major) const {
    const auto as_floats = [](const std::vector<Half>& halves) {
      return std::vector<float>(halves.begin(), halves.end());
    };
    const auto host_a = as_floats(a.read()), host_b = as_floats(b.read()), host_c = as_floats(c.read()),
               host_d = as_floats(d.read());
    int wrong = 0;
    for (int m = 0; m < kM; ++m) {
      for (int n = 0; n < kN; ++n) {
        float sum = 0;
        for (int k = 0; k < kK; ++k)
          sum += host_a[k_major ? m * kK + k : k * kM + m] * host_b[k_major ? n * kK + k : k * kN + n];
        wrong += host_d[m * kN + n] != kAlpha * sum + kBeta * host_c[m * kN + n];
      }
    }
    CHECK(wrong == 0);
  }
};
