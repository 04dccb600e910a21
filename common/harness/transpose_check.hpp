/// @file
/// The check of a transposing kernel's result, for doctest test cases.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/seed.hpp"
#include "harness/transposed.hpp"

namespace tw::harness {

/// Launches `transpose` once on a `rows` by `columns` matrix of scrambled bits, and fails the test case unless the
/// output is right. The two leading dimensions have different gaps, of whole sectors.
template <class T>
void check_transpose(Status (*transpose)(const TransposeProblem<T>&, cudaStream_t), int rows, int columns) {
  const std::int64_t ld_in = columns + 32;
  const std::int64_t ld_out = rows + 96;
  std::vector<T> in((rows - 1) * ld_in + columns);
  auto* bytes = reinterpret_cast<unsigned char*>(in.data());
  std::uint64_t state = 1 + class_seed();
  for (std::size_t i = 0; i < in.size() * sizeof(T); ++i) {
    state = state * 6364136223846793005 + 1;
    bytes[i] = state >> 57;  // Never 0xff, which the output starts as.
  }
  const DeviceVector<T> source(in);
  const DeviceVector<T> target((columns - 1) * ld_out + rows);
  require_ok(transpose({rows, columns, source.data(), ld_in, target.data(), ld_out}, nullptr));
  std::vector<T> out = target.to_host();
  require_no_fault(transpose_fault<T>({rows, columns, in.data(), ld_in, out.data(), ld_out}));
  const auto* stored = reinterpret_cast<const unsigned char*>(out.data());
  const std::size_t untouched = std::count(stored, stored + out.size() * sizeof(T), 0xff);
  const bool gaps_are_whole = untouched == (columns - 1) * (ld_out - rows) * sizeof(T);
  REQUIRE_MESSAGE(gaps_are_whole, "The kernel wrote between the rows of the output.");
}

}  // namespace tw::harness
