#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "tw/layout/value/layout.hpp"

/// Small layouts from a fixed seed.
class RandomLayouts {
 public:
  using Layout = tw::value::Layout;
  using Mode = tw::value::Mode;

  int between(int lowest, int highest) { return lowest + static_cast<int>(engine_() % (highest - lowest + 1)); }

  /// Any strides: overlapping, zero or negative.
  Layout any() {
    std::vector<Mode> modes = extents();
    for (Mode& mode : modes) {
      constexpr std::int64_t kStrides[] = {0, 1, 1, 2, 2, 3, 4, 4, 5, 6, 8, 12, 16, 24};
      mode.stride = kStrides[between(0, 13)];
      if (between(0, 9) == 0) mode.stride = -mode.stride;
    }
    return nest(modes);
  }

  /// No offset twice, and each stride a multiple of the span below it.
  Layout injective() {
    std::vector<Mode> modes = extents();
    std::int64_t span = 1;
    for (Mode& mode : modes) {
      mode.stride = span * (between(0, 2) == 0 ? between(2, 3) : 1);
      span = mode.stride * mode.extent;
    }
    for (int i = 1; i < std::ssize(modes); ++i) std::swap(modes[i], modes[between(0, i)]);
    return nest(modes);
  }

  Layout either() { return between(0, 1) == 0 ? any() : injective(); }

 private:
  std::vector<Mode> extents() {
    constexpr std::int64_t kExtents[] = {1, 2, 2, 2, 3, 4, 4, 6};
    std::vector<Mode> modes(between(1, 3));
    for (Mode& mode : modes) mode.extent = kExtents[between(0, 7)];
    return modes;
  }

  Layout nest(const std::vector<Mode>& modes) {
    if (modes.size() == 1 && between(0, 2) > 0) return modes[0];
    Layout result;
    for (std::size_t i = 0; i < modes.size(); ++i) {
      if (i + 1 < modes.size() && between(0, 3) == 0) {
        result.append({modes[i], modes[i + 1]});
        ++i;
      } else {
        result.append(modes[i]);
      }
    }
    return result;
  }

  std::mt19937 engine_{2024};
};

/// Every offset, index by index.
template <class L>
std::vector<std::int64_t> offsets_of(const L& layout) {
  std::vector<std::int64_t> offsets(size(layout));
  for (std::int64_t i = 0; i < std::ssize(offsets); ++i) offsets[i] = layout(i);
  return offsets;
}

/// The result of `operation`, or nothing if it refuses.
template <class Operation>
auto attempt(Operation operation) -> std::optional<decltype(operation())> {
  try {
    return operation();
  } catch (const tw::LayoutError&) {
    return std::nullopt;
  }
}
