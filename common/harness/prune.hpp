/// @file
/// Making a matrix 2:4 sparse.
#pragma once

#include "harness/matrix.hpp"

namespace tw::harness {

/// In each row of a 16-bit matrix, zeroes two of every four neighbours. Which two depends only on the place, and all
/// six choices occur. It waits for the device.
void prune(const Matrix& matrix);

}  // namespace tw::harness
