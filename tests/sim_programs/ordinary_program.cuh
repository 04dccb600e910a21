// What the programs of this folder share.
#pragma once

#include <doctest/doctest.h>

#include <numeric>
#include <vector>

#include "../support/device_array.cuh"

#define REQUIRE_CUDA(...) REQUIRE(static_cast<int>(__VA_ARGS__) == 0)

using tw::test::DeviceArray;

/// `value(0)` to `value(count - 1)`.
template <class Function>
auto tabulate(int count, Function value) {
  std::vector<decltype(value(0))> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

/// Numbers below 1000 in no order.
inline std::vector<int> scrambled(int count) {
  return tabulate(count, [](int i) { return static_cast<int>((i * 2654435761U >> 7) % 1000); });
}

inline int sum_of(const std::vector<int>& values, int first, int count) {
  return std::accumulate(values.begin() + first, values.begin() + first + count, 0);
}
