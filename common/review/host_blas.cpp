// Most GEMM programs check themselves against cuBLAS, which runs only on a GPU. `tw review` links them to this instead:
// cuBLAS's products as plain loops on the host, summed in fp64.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace {

/// A column-major matrix in device memory, as cuBLAS is given it.
struct Operand {
  const void* data;
  cudaDataType type;
  int ld;
  long long batch_stride = 0;  // NOLINT(google-runtime-int): cuBLAS's type.
  cublasOperation_t operation = CUBLAS_OP_N;
};

struct Product {
  int m, n, k;
  double alpha, beta;
  Operand a, b, c;
  int batch = 1;
};

/// Calls `action` with a value of the C++ type; false if the type is not one of the real, floating-point ones.
template <class Action>
bool with_type(cudaDataType type, Action action) {
  switch (type) {
    case CUDA_R_16F: return action(__half{});
    case CUDA_R_16BF: return action(__nv_bfloat16{});
    case CUDA_R_32F: return action(float{});
    case CUDA_R_64F: return action(double{});
    default: return false;
  }
}

/// Reads the `rows` x `columns` that lie in memory, and packs them by columns, or with `transposes` by rows.
bool read(const Operand& matrix, int item, std::size_t rows, std::size_t columns, bool transposes,
          std::vector<double>& values) {
  values.assign(rows * columns, 0);
  if (values.empty()) return true;
  return with_type(matrix.type, [&]<class T>(T) {
    std::vector<T> stored(values.size());
    if (cudaMemcpy2D(stored.data(), rows * sizeof(T), static_cast<const T*>(matrix.data) + item * matrix.batch_stride,
                     matrix.ld * sizeof(T), rows * sizeof(T), columns, cudaMemcpyDefault) != cudaSuccess)
      return false;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const auto value = static_cast<std::conditional_t<sizeof(T) == 8, double, float>>(stored[i]);
      values[transposes ? i % rows * columns + i / rows : i] = value;
    }
    return true;
  });
}

bool write(const Operand& matrix, int item, std::size_t rows, const std::vector<double>& values) {
  return values.empty() || with_type(matrix.type, [&]<class T>(T) {
           const std::vector<T> stored(values.begin(), values.end());
           return cudaMemcpy2D(static_cast<T*>(const_cast<void*>(matrix.data)) + item * matrix.batch_stride,
                               matrix.ld * sizeof(T), stored.data(), rows * sizeof(T), rows * sizeof(T),
                               values.size() / rows, cudaMemcpyDefault) == cudaSuccess;
         });
}

cublasStatus_t multiply(const Product& p) {
  const bool a_is_plain = p.a.operation == CUBLAS_OP_N, b_is_plain = p.b.operation == CUBLAS_OP_N;
  const int a_rows = a_is_plain ? p.m : p.k, b_rows = b_is_plain ? p.k : p.n;
  if (std::min({p.m, p.n, p.k, p.batch}) < 0 || p.a.ld < a_rows || p.b.ld < b_rows || p.c.ld < p.m)
    return CUBLAS_STATUS_INVALID_VALUE;
  for (const Operand& operand : {p.a, p.b, p.c}) {
    if (!with_type(operand.type, [](auto) { return true; })) return CUBLAS_STATUS_NOT_SUPPORTED;
  }
  const std::size_t m = p.m, n = p.n, k = p.k;
  for (int item = 0; item < p.batch; ++item) {
    std::vector<double> a, b, c(m * n);  // K is contiguous in both factors.
    if (!read(p.a, item, a_rows, a_is_plain ? k : m, a_is_plain, a) ||
        !read(p.b, item, b_rows, b_is_plain ? n : k, !b_is_plain, b) ||
        (p.beta != 0 && !read(p.c, item, m, n, false, c)))
      return CUBLAS_STATUS_EXECUTION_FAILED;
    for (std::size_t i = 0; i < c.size(); ++i) {
      const double* row = a.data() + i % m * k;
      c[i] = p.alpha * std::inner_product(row, row + k, b.data() + i / m * k, 0.0) + p.beta * c[i];
    }
    if (!write(p.c, item, m, c)) return CUBLAS_STATUS_EXECUTION_FAILED;
  }
  return CUBLAS_STATUS_SUCCESS;
}

double scalar(const void* value, cublasComputeType_t type) {
  if (type == CUBLAS_COMPUTE_16F || type == CUBLAS_COMPUTE_16F_PEDANTIC)
    return __half2float(*static_cast<const __half*>(value));
  if (type == CUBLAS_COMPUTE_64F || type == CUBLAS_COMPUTE_64F_PEDANTIC) return *static_cast<const double*>(value);
  return *static_cast<const float*>(value);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, google-runtime-int): NVIDIA's signatures.
extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static char context = 0;
  *handle = reinterpret_cast<cublasHandle_t>(&context);
  return CUBLAS_STATUS_SUCCESS;
}

// The simulator runs all streams' work at once, and these loops have one mode and no workspace.
cublasStatus_t cublasDestroy_v2(cublasHandle_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t, void*, size_t) { return CUBLAS_STATUS_SUCCESS; }

cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t* mode) {
  *mode = CUBLAS_DEFAULT_MATH;
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusName(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
    case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "CUBLAS_STATUS_NOT_SUPPORTED";
    default: return "CUBLAS_STATUS_EXECUTION_FAILED";
  }
}

const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n,
                                          int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                                          long long a_stride, const void* b, cudaDataType b_type, int ldb,
                                          long long b_stride, const void* beta, void* c, cudaDataType c_type, int ldc,
                                          long long c_stride, int batch, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  return multiply({m,
                   n,
                   k,
                   scalar(alpha, compute),
                   scalar(beta, compute),
                   {a, a_type, lda, a_stride, a_op},
                   {b, b_type, ldb, b_stride, b_op},
                   {c, c_type, ldc, c_stride},
                   batch});
}

cublasStatus_t cublasGemmEx(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                            cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t) {
  return multiply({m,
                   n,
                   k,
                   scalar(alpha, compute),
                   scalar(beta, compute),
                   {a, a_type, lda, 0, a_op},
                   {b, b_type, ldb, 0, b_op},
                   {c, c_type, ldc}});
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n,
                                         int k, const float* alpha, const float* a, int lda, long long a_stride,
                                         const float* b, int ldb, long long b_stride, const float* beta, float* c,
                                         int ldc, long long c_stride, int batch) {
  return multiply({m,
                   n,
                   k,
                   *alpha,
                   *beta,
                   {a, CUDA_R_32F, lda, a_stride, a_op},
                   {b, CUDA_R_32F, ldb, b_stride, b_op},
                   {c, CUDA_R_32F, ldc, c_stride},
                   batch});
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k,
                              const float* alpha, const float* a, int lda, const float* b, int ldb, const float* beta,
                              float* c, int ldc) {
  return multiply(
      {m, n, k, *alpha, *beta, {a, CUDA_R_32F, lda, 0, a_op}, {b, CUDA_R_32F, ldb, 0, b_op}, {c, CUDA_R_32F, ldc}});
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k,
                              const double* alpha, const double* a, int lda, const double* b, int ldb,
                              const double* beta, double* c, int ldc) {
  return multiply(
      {m, n, k, *alpha, *beta, {a, CUDA_R_64F, lda, 0, a_op}, {b, CUDA_R_64F, ldb, 0, b_op}, {c, CUDA_R_64F, ldc}});
}

cublasStatus_t cublasHgemm(cublasHandle_t, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k,
                           const __half* alpha, const __half* a, int lda, const __half* b, int ldb, const __half* beta,
                           __half* c, int ldc) {
  return multiply({m,
                   n,
                   k,
                   __half2float(*alpha),
                   __half2float(*beta),
                   {a, CUDA_R_16F, lda, 0, a_op},
                   {b, CUDA_R_16F, ldb, 0, b_op},
                   {c, CUDA_R_16F, ldc}});
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, google-runtime-int)
