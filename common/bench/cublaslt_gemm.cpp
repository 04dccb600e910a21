#include "bench/cublaslt_gemm.hpp"

#include <stdexcept>
#include <string>

namespace tw::bench {
namespace {

using harness::Element;

constexpr std::size_t kWorkspaceBytes = std::size_t{32} << 20;
constexpr int kHeuristics = 8;

void require(cublasStatus_t status, const char* doing) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLASLt could not ") + doing + ": " + cublasLtGetStatusString(status));
  }
}

cudaDataType data_type(Element element) {
  if (element == Element::kF16) return CUDA_R_16F;
  return element == Element::kBf16 ? CUDA_R_16BF : CUDA_R_32F;
}

cublasLtEpilogue_t epilogue_of(const harness::Product& product) {
  const bool bias = product.bias.rows > 0;
  switch (product.activation) {
    case harness::Activation::kRelu: return bias ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_RELU;
    case harness::Activation::kGelu: return bias ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_GELU;
    default: return bias ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT;
  }
}

template <class Value>
void set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t attribute, Value value, const char* doing) {
  require(cublasLtMatmulDescSetAttribute(operation, attribute, static_cast<const void*>(&value), sizeof(Value)), doing);
}

void point_at_bias(cublasLtMatmulDesc_t operation, const harness::Product& product) {
  if (product.bias.rows > 0) set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, product.bias.data, "take the bias");
}

void point_at_scales(cublasLtMatmulDesc_t operation, const void* of_a, const void* of_b) {
  set(operation, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, of_b, "take the scales");
  set(operation, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, of_a, "take the scales");
}

cudaDataType data_type(harness::Narrow format) {
  return format == harness::Narrow::kNvfp4 ? CUDA_R_4F_E2M1 : CUDA_R_8F_E4M3;
}

}  // namespace

// cuBLAS is column-major, so it sees a row-major matrix as its transpose.
CublasLtGemm::Owned<cublasLtMatrixLayout_t> CublasLtGemm::describe(cudaDataType type, int row_length, int rows,
                                                                   std::int64_t ld) {
  cublasLtMatrixLayout_t layout = nullptr;
  require(cublasLtMatrixLayoutCreate(&layout, type, row_length, rows, ld), "describe a matrix");
  return {layout, cublasLtMatrixLayoutDestroy};
}

CublasLtGemm::Owned<cublasLtMatrixLayout_t> CublasLtGemm::describe(const harness::Matrix& matrix, int count,
                                                                   std::int64_t stride) {
  auto owner = describe(data_type(matrix.element), matrix.row_major ? matrix.columns : matrix.rows,
                        matrix.row_major ? matrix.rows : matrix.columns, matrix.ld);
  cublasLtMatrixLayout_t layout = owner.get();
  if (count == 1) return owner;
  require(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof(count)),
          "take the batch");
  require(
      cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof(stride)),
      "take the batch's stride");
  return owner;
}

CublasLtGemm::CublasLtGemm(const harness::Product& model)
    : workspace_(kWorkspaceBytes),
      a_(describe(model.a, model.batch.count, model.batch.stride_a)),
      b_(describe(model.b, model.batch.count, model.batch.stride_b)),
      c_(describe(model.c, model.batch.count, model.batch.stride_c)) {
  start(model.a.element == Element::kTf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F, model.a.row_major,
        model.b.row_major);
  set(operation_.get(), CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue_of(model), "fuse the bias and activation");
  point_at_bias(operation_.get(), model);
  find_algorithms();
}

CublasLtGemm::CublasLtGemm(const harness::Fp8Form& form, const harness::Fp8Product& model)
    : workspace_(kWorkspaceBytes),
      a_(describe(CUDA_R_8F_E4M3, model.k, model.c.rows, model.a.ld)),
      b_(describe(CUDA_R_8F_E4M3, model.k, model.c.columns, model.b.ld)),
      c_(describe(model.c, 1, 0)) {
  start(CUBLAS_COMPUTE_32F, true, true);
  cublasLtMatmulDesc_t operation = operation_.get();
  if (form.block_scales) {
    set(operation, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F, "scale by blocks");
    set(operation, CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F, "scale by blocks");
  }
  if (!form.promotes) set(operation, CUBLASLT_MATMUL_DESC_FAST_ACCUM, std::int8_t{1}, "accumulate fast");
  point_at_scales(operation, model.a.scales, model.b.scales);
  find_algorithms();
}

CublasLtGemm::CublasLtGemm(harness::Narrow format, const harness::Product& model, const harness::NarrowMatrix& a,
                           const harness::NarrowMatrix& b)
    : workspace_(kWorkspaceBytes),
      a_(describe(data_type(format), model.a.columns, model.a.rows, model.a.ld)),
      b_(describe(data_type(format), model.b.columns, model.b.rows, model.b.ld)),
      c_(describe(model.c, 1, 0)) {
  start(CUBLAS_COMPUTE_32F, true, true);
  const cublasLtMatmulMatrixScale_t mode = format == harness::Narrow::kNvfp4 ? CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3
                                                                             : CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
  set(operation_.get(), CUBLASLT_MATMUL_DESC_A_SCALE_MODE, mode, "scale by blocks");
  set(operation_.get(), CUBLASLT_MATMUL_DESC_B_SCALE_MODE, mode, "scale by blocks");
  point_at_scales(operation_.get(), a.scales(), b.scales());
  find_algorithms();
}

// It is asked for the transpose of C, which is B (N,K) times the transpose of A (M,K). So its A is our B.
void CublasLtGemm::start(cublasComputeType_t sums, bool a_k_major, bool b_k_major) {
  cublasLtHandle_t handle = nullptr;
  require(cublasLtCreate(&handle), "start");
  handle_.reset(handle, cublasLtDestroy);

  cublasLtMatmulDesc_t operation = nullptr;
  require(cublasLtMatmulDescCreate(&operation, sums, CUDA_R_32F), "describe the product");
  operation_.reset(operation, cublasLtMatmulDescDestroy);
  set(operation, CUBLASLT_MATMUL_DESC_TRANSA, b_k_major ? CUBLAS_OP_T : CUBLAS_OP_N, "transpose an operand");
  set(operation, CUBLASLT_MATMUL_DESC_TRANSB, a_k_major ? CUBLAS_OP_N : CUBLAS_OP_T, "transpose an operand");
}

void CublasLtGemm::find_algorithms() {
  cublasLtMatmulPreference_t preference = nullptr;
  require(cublasLtMatmulPreferenceCreate(&preference), "describe the search");
  const Owned<cublasLtMatmulPreference_t> owner(preference, cublasLtMatmulPreferenceDestroy);
  require(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &kWorkspaceBytes,
                                               sizeof(kWorkspaceBytes)),
          "offer the workspace");
  int found = 0;
  heuristics_.resize(kHeuristics);
  require(cublasLtMatmulAlgoGetHeuristic(handle_.get(), operation_.get(), b_.get(), a_.get(), c_.get(), c_.get(),
                                         preference, kHeuristics, heuristics_.data(), &found),
          "propose algorithms");
  if (found == 0) throw std::runtime_error("cuBLASLt has no algorithm for this problem");
  heuristics_.resize(found);
}

template <class Product>
void CublasLtGemm::multiply(int algorithm, const Product& product, cudaStream_t stream) const {
  require(cublasLtMatmul(handle_.get(), operation_.get(), &product.alpha, product.b.data, b_.get(), product.a.data,
                         a_.get(), &product.beta, product.c.data, c_.get(), product.c.data, c_.get(),
                         &heuristics_.at(algorithm).algo, workspace_.data(), workspace_.bytes(), stream),
          "multiply");
}

void CublasLtGemm::launch(int algorithm, const harness::Product& product, cudaStream_t stream) const {
  point_at_bias(operation_.get(), product);
  multiply(algorithm, product, stream);
}

void CublasLtGemm::launch(int algorithm, const harness::Fp8Product& product, cudaStream_t stream) const {
  point_at_scales(operation_.get(), product.a.scales, product.b.scales);
  multiply(algorithm, product, stream);
}

void CublasLtGemm::launch(int algorithm, harness::Product product, const harness::NarrowMatrix& a,
                          const harness::NarrowMatrix& b, cudaStream_t stream) const {
  product.a.data = const_cast<void*>(a.values());
  product.b.data = const_cast<void*>(b.values());
  point_at_scales(operation_.get(), a.scales(), b.scales());
  multiply(algorithm, product, stream);
}

}  // namespace tw::bench
