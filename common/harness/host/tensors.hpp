/// @file
/// Where a tensor's elements lie. Flat indices do the work, so that a tensor of the wrong rank still compiles.
#pragma once

#include <cstdint>

#include "harness/host/grid.hpp"
#include "tw/tensor/tensor.hpp"

namespace tw::host {

/// The offsets from `memory` of the elements of `view`, with mode 0 down the rows unless it is the only mode.
/// Fails, naming `call`, if the view does not start within `reach` elements of `memory`.
template <class View>
Grid offsets_in(const std::string& call, const float* memory, std::int64_t reach, const View& view) {
  expect(position(view.data(), memory, reach) != "?", call,
         " does not point into its parent's memory. It must be a view, not a copy.");
  const std::int64_t rows = rank_v<View> == 1 ? 1 : size<0>(view);
  const std::int64_t start = view.data() - memory;
  return {rows, rows == 0 ? 0 : size(view) / rows,
          [&](int row, int col) { return start + view.layout()(row + rows * col); }};
}

}  // namespace tw::host
