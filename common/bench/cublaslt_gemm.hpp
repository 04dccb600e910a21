/// @file
/// cuBLASLt as the peer of a GEMM.
#pragma once

#include <cublasLt.h>

#include <memory>
#include <type_traits>
#include <vector>

#include "harness/device.hpp"
#include "harness/fp8_fixture.hpp"
#include "harness/matrix.hpp"
#include "harness/narrow_matrix.hpp"

namespace tw::bench {

/// The algorithms that cuBLASLt proposes for one shape: its first eight heuristics, with a 32 MiB workspace.
class CublasLtGemm {
 public:
  /// For products with the shape, types and strides of `model`. Throws if cuBLASLt has no algorithm for them.
  explicit CublasLtGemm(const harness::Product& model);
  /// The same on e4m3. Block scales must be laid out as harness::Fp8Case::cublas_scales says.
  CublasLtGemm(const harness::Fp8Form& form, const harness::Fp8Product& model);
  /// The same on MXFP8 or NVFP4, where `a` and `b` are copies of the K-major operands of `model`.
  CublasLtGemm(harness::Narrow format, const harness::Product& model, const harness::NarrowMatrix& a,
               const harness::NarrowMatrix& b);

  /// The number of algorithms.
  [[nodiscard]] int algorithms() const { return static_cast<int>(heuristics_.size()); }
  /// Enqueues `product` with algorithm number `algorithm`.
  void launch(int algorithm, const harness::Product& product, cudaStream_t stream) const;
  /// As above, on e4m3.
  void launch(int algorithm, const harness::Fp8Product& product, cudaStream_t stream) const;
  /// As above, on the block-scaled copies `a` and `b` of its operands.
  void launch(int algorithm, harness::Product product, const harness::NarrowMatrix& a, const harness::NarrowMatrix& b,
              cudaStream_t stream) const;

 private:
  template <class Handle>
  using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;
  static Owned<cublasLtMatrixLayout_t> describe(const harness::Matrix& matrix, int count, std::int64_t stride);
  static Owned<cublasLtMatrixLayout_t> describe(cudaDataType type, int row_length, int rows, std::int64_t ld);
  void start(cublasComputeType_t sums, bool a_k_major, bool b_k_major);
  void find_algorithms();
  template <class Product>
  void multiply(int algorithm, const Product& product, cudaStream_t stream) const;

  harness::DeviceBuffer workspace_;
  Owned<cublasLtHandle_t> handle_;
  Owned<cublasLtMatmulDesc_t> operation_;
  Owned<cublasLtMatrixLayout_t> a_;
  Owned<cublasLtMatrixLayout_t> b_;
  Owned<cublasLtMatrixLayout_t> c_;
  std::vector<cublasLtMatmulHeuristicResult_t> heuristics_;
};

}  // namespace tw::bench
