// A GEMM and a causal attention through tilewright::kernels, each compared with plain loops.
#include <cuda_bf16.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <tilewright/attention.hpp>
#include <tilewright/gemm.hpp>

namespace {

using Number = __nv_bfloat16;

[[noreturn]] void fail(const char* message) {
  std::fprintf(stderr, "layers: %s\n", message);
  std::exit(1);
}

void require(cudaError_t error) {
  if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

void require(const tw::Status& status) {
  if (!status.ok()) fail(status.message());
}

/// A row-major matrix of random numbers, in memory that both the host and the device reach.
class Matrix {
 public:
  Matrix(int rows, int columns) : columns_(columns) {
    static std::mt19937 generator;
    std::uniform_real_distribution<float> uniform(-1, 1);
    require(cudaMallocManaged(reinterpret_cast<void**>(&data_), sizeof(Number) * rows * columns));
    for (int i = 0; i < rows * columns; ++i) data_[i] = uniform(generator);
  }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() { cudaFree(data_); }

  Number* data() const { return data_; }
  double operator()(int row, int column) const { return static_cast<float>(data_[row * columns_ + column]); }

  double dot(int row, const Matrix& other, int other_row) const {
    double sum = 0;
    for (int i = 0; i < columns_; ++i) sum += (*this)(row, i) * other(other_row, i);
    return sum;
  }

 private:
  Number* data_ = nullptr;
  int columns_;
};

/// Gives a call the workspace that it asks for, and waits for its result.
template <class Arguments>
void run(auto workspace_bytes, auto call, const Arguments& arguments) {
  tw::Workspace workspace;
  require(workspace_bytes(arguments, workspace.bytes));
  require(cudaMalloc(&workspace.data, workspace.bytes));
  require(call(arguments, workspace, nullptr));
  require(cudaDeviceSynchronize());
  require(cudaFree(workspace.data));
}

/// Within a few roundings of bfloat16, and not NaN.
bool is_close(double found, double expected) { return std::abs(found - expected) <= (1 + std::abs(expected)) / 128; }

void linear_layer() {
  constexpr int kTokens = 100, kOutputs = 136, kInputs = 200;
  const Matrix x(kTokens, kInputs), w(kOutputs, kInputs), y(kTokens, kOutputs);
  run(tw::gemm_workspace_bytes, tw::gemm,
      tw::GemmArguments{.m = kTokens,
                        .n = kOutputs,
                        .k = kInputs,
                        .a = {x.data(), kInputs, 1},
                        .b = {w.data(), 1, kInputs},
                        .c = {y.data(), kOutputs, 1}});
  for (int token = 0; token < kTokens; ++token) {
    for (int output = 0; output < kOutputs; ++output) {
      if (!is_close(y(token, output), x.dot(token, w, output))) fail("the GEMM is wrong");
    }
  }
  std::puts("the GEMM is right");
}

void causal_attention() {
  constexpr int kTokens = 150, kFeatures = 64;
  const Matrix q(kTokens, kFeatures), k(kTokens, kFeatures), v(kTokens, kFeatures), o(kTokens, kFeatures);
  run(tw::attention_workspace_bytes, tw::attention,
      tw::AttentionArguments{.queries = kTokens,
                             .keys = kTokens,
                             .head_size = kFeatures,
                             .q = {.data = q.data(), .row_stride = kFeatures},
                             .k = {.data = k.data(), .row_stride = kFeatures},
                             .v = {.data = v.data(), .row_stride = kFeatures},
                             .o = {.data = o.data(), .row_stride = kFeatures},
                             .scale = 1,
                             .causal = true});
  for (int query = 0; query < kTokens; ++query) {
    double total = 0, sums[kFeatures] = {};
    for (int key = 0; key <= query; ++key) {
      const double weight = std::exp(q.dot(query, k, key));
      total += weight;
      for (int feature = 0; feature < kFeatures; ++feature) sums[feature] += weight * v(key, feature);
    }
    for (int feature = 0; feature < kFeatures; ++feature) {
      if (!is_close(o(query, feature), sums[feature] / total)) fail("the attention is wrong");
    }
  }
  std::puts("the attention is right");
}

}  // namespace

int main() {
  linear_layer();
  causal_attention();
}
