/// @file
/// The harness's products as tw::sparse_gemm takes them.
#pragma once

#include "harness/device.hpp"
#include "harness/matrix.hpp"
#include "tilewright/sparse.hpp"

namespace tw::bench {

/// A product whose A has been made 2:4, and a compressed copy of that.
struct SparseProduct {
  /// Prunes `product.a` where it lies, so that the reference multiplies the same matrix. Throws if the library refuses.
  explicit SparseProduct(const harness::Product& product);

  harness::DeviceBuffer compressed;  ///< A.
  SparseGemmArguments arguments;     ///< These compute the product, less any bias.
};

}  // namespace tw::bench
