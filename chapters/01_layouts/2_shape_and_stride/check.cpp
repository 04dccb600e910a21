#include <doctest/doctest.h>

#include <cstdint>

#include "harness/host/grid.hpp"

// The file under test: yours, or the solution.
#include <kernel.hpp>

namespace tw::host {
namespace {

constexpr int kMemory = 128;

/// A 3 x 4 matrix, and the strides to try it with: column-major, row-major, and neither.
constexpr int kRows = 3, kCols = 4;
constexpr int kStrides[][2] = {{1, 5}, {6, 1}, {2, 9}};

/// The offsets, from m.data, of the elements of `make_view(m)`. Fails if that moves or copies any.
template <class MakeView>
Grid offsets(const std::string& call, int down, int across, const MakeView& make_view) {
  float memory[kMemory];
  for (int i = 0; i < kMemory; ++i) memory[i] = static_cast<float>(i);
  const View view = make_view(View{memory, kRows, kCols, down, across});
  for (int i = 0; i < kMemory; ++i) {
    expect(memory[i] == static_cast<float>(i), call, " changed the memory at offset ", i, ". A view moves no data.");
  }
  expect(position(view.data, memory, kMemory) != "?", call, " points outside m's memory. A view copies no data.");
  expect(view.rows >= 0 && view.cols >= 0 && view.rows <= kMemory && view.cols <= kMemory, call, " has the shape (",
         view.rows, ",", view.cols, "). The members are: data, rows, cols, row_stride, col_stride.");
  return {view.rows, view.cols,
          [&](int row, int col) { return (view.data - memory) + row * view.row_stride + col * view.col_stride; }};
}

std::string heading(const char* call, int down, int across) {
  return text("The offsets of ", call, ", for m = (3,4):(", down, ",", across, "):");
}

}  // namespace

TEST_CASE("transposed exchanges the two modes") {
  for (const auto& [down, across] : kStrides) {
    expect_same(
        heading("transposed(m)", down, across), strided(0, kCols, kRows, across, down),
        offsets("transposed(m)", down, across, [](View m) { return transposed(m); }),
        {{strided(0, kRows, kCols, down, across), "That is m itself."},
         {strided(0, kCols, kRows, down, across), "The extents changed places, but their strides stayed behind."},
         {strided(0, kRows, kCols, across, down), "The strides changed places, but their extents stayed behind."}});
  }
}

TEST_CASE("a submatrix steps as its parent does") {
  for (const auto& [down, across] : kStrides) {
    const int corner = down + 2 * across;
    const char* call = "submatrix(m, 1, 2, 2, 2)";
    expect_same(
        heading(call, down, across), strided(corner, 2, 2, down, across),
        offsets(call, down, across, [](View m) { return submatrix(m, 1, 2, 2, 2); }),
        {{strided(0, 2, 2, down, across), "It starts at m(0, 0). A layout has no offset: move the pointer."},
         {strided(corner, 2, 2, 1, 2), "Those are the strides of a packed 2 x 2 matrix, but nothing has moved."}});
    call = "submatrix(m, 2, 0, 1, 3)";
    expect_same(heading(call, down, across), strided(2 * down, 1, 3, down, across),
                offsets(call, down, across, [](View m) { return submatrix(m, 2, 0, 1, 3); }));
  }
}

TEST_CASE("a broadcast row is the same memory again and again") {
  for (const auto& [down, across] : kStrides) {
    const char* call = "broadcast_row(m, 1, 5)";
    expect_same(
        heading(call, down, across), strided(down, 5, kCols, 0, across),
        offsets(call, down, across, [](View m) { return broadcast_row(m, 1, 5); }),
        {{strided(0, 5, kCols, 0, across), "That repeats row 0, whichever row is asked for."},
         {strided(down, 5, kCols, down, 0), "That repeats a column. The step that goes nowhere is the one down."},
         {strided(down, 5, kCols, 0, 1), "A row's elements are neighbours only if m is row-major."}});
  }
}

TEST_CASE("upside_down walks the rows backwards") {
  for (const auto& [down, across] : kStrides) {
    expect_same(heading("upside_down(m)", down, across), strided(2 * down, kRows, kCols, -down, across),
                offsets("upside_down(m)", down, across, [](View m) { return upside_down(m); }),
                {{strided(0, kRows, kCols, -down, across), "It walks backwards out of m. Start from the last row."},
                 {strided(3 * down, kRows, kCols, -down, across), "It starts one row past the end of m."}});
  }
}

}  // namespace tw::host
