/// @file
/// Small maps of values, compared cell by cell and printed side by side.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "harness/host/expect.hpp"

namespace tw::host {

/// A table of short labels.
class Grid {
 public:
  /// The table with `cell(row, col)` in each place.
  template <class Cell>
  Grid(std::int64_t rows, std::int64_t cols, const Cell& cell)
      : rows_(static_cast<int>(rows)), cols_(static_cast<int>(cols)) {
    for (int row = 0; row < rows_; ++row) {
      for (int col = 0; col < cols_; ++col) add(show(cell(row, col)));
    }
  }

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  /// The label in one cell.
  std::string operator()(int row, int col) const;
  bool operator==(const Grid&) const = default;

 private:
  void add(std::string label);

  int rows_;
  int cols_;
  std::string cells_;  // Row by row, each label padded to the same width.
};

/// A known mistake: what it gives, and what to tell a learner whose answer is exactly that.
struct Mistake {
  Grid gives;
  std::string advice;
};

/// The grid with numbered rows and columns, cut down if it is large.
std::string draw(const Grid& grid);

/// Fails unless the grids are equal. The report is `what`, both grids around their first difference, and the advice of
/// the mistake that matches (or `otherwise`).
void expect_same(const std::string& what, const Grid& expected, const Grid& yours,
                 std::initializer_list<Mistake> mistakes = {}, const std::string& otherwise = "");

/// How far `element` lies from `start`, or "?" if it is not within `reach` elements of it.
std::string position(const float* element, const float* start, std::int64_t reach);

/// A small whole number as its digits, NaN as ".", and anything else as "?".
std::string label(float value);

/// The offsets of a matrix that starts at `start`.
inline Grid strided(int start, int rows, int cols, int row_stride, int col_stride) {
  return {rows, cols, [=](int row, int col) { return start + row * row_stride + col * col_stride; }};
}

}  // namespace tw::host
