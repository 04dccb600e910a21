#include "bench/sparse_contest.hpp"

#include <bit>
#include <cmath>
#include <random>
#include <stdexcept>
#include <vector>

#include "bench/gemm_contest.hpp"
#include "bench/kernels.hpp"
#include "bench/library_sparse.hpp"
#include "harness/gemm_fixture.hpp"

namespace tw::bench {
namespace {

struct InputSet {
  InputSet(const harness::GemmForm& form, const harness::GemmCase& problem)
      : fixture(form, problem), sparse(fixture.product()) {}

  harness::GemmFixture fixture;
  SparseProduct sparse;
};

// A copy on the host of a row-major bf16 matrix.
class HostMatrix {
 public:
  explicit HostMatrix(const harness::Matrix& matrix) : bits_(matrix.span()), ld_(matrix.ld) {
    harness::require_cuda(cudaMemcpy(bits_.data(), matrix.data, matrix.bytes(), cudaMemcpyDeviceToHost),
                          "read a matrix");
  }
  double operator()(int row, int column) const {
    return std::bit_cast<float>(std::uint32_t{bits_[row * ld_ + column]} << 16);
  }

 private:
  std::vector<std::uint16_t> bits_;
  std::int64_t ld_;
};

// The norm of C's difference from fp64 over that of the fp64 result, in the same sample of elements every time.
double sampled_error(const harness::Product& product) {
  constexpr int kSamples = 1 << 15;
  const HostMatrix a(product.a), b(product.b), c(product.c);
  std::mt19937 random(0);
  double squared_error = 0;
  double squared_norm = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const auto row = static_cast<int>(random() % product.c.rows);
    const auto column = static_cast<int>(random() % product.c.columns);
    double expected = 0;
    for (int k = 0; k < product.a.columns; ++k) expected += a(row, k) * b(column, k);
    squared_error += std::pow(c(row, column) - expected, 2);
    squared_norm += expected * expected;
  }
  return std::sqrt(squared_error / squared_norm);
}

}  // namespace

Outcome sparse_contest(int m, int n, int k) {
  const harness::GemmKernel dense = multistage_gemm();
  std::vector<InputSet> sets;
  do {
    sets.emplace_back(dense.form, harness::GemmCase{.m = m, .n = n, .k = k, .gaps = false, .seed = sets.size()});
  } while (std::ssize(sets) < sets_to_outlast_cache(sets[0].fixture.bytes() - sets[0].fixture.product().a.bytes() / 2));

  const Call ours = [&](int set, cudaStream_t stream) { require(sparse_gemm(sets[set].sparse.arguments, {}, stream)); };
  const Call peer = [&](int set, cudaStream_t stream) { require(dense.launch(sets[set].fixture.product(), stream)); };
  const auto fault_of = [&](const Call& call) {
    sets[0].fixture.reset_output();
    call(0, nullptr);
    return sets[0].fixture.fault();
  };
  if (const std::string fault = fault_of(peer); !fault.empty()) {
    throw std::runtime_error("the dense kernel is wrong, so there is nothing to compare with: " + fault);
  }
  Outcome outcome{.fault = fault_of(ours), .ours = {}, .peer = {}, .flops = 2.0 * m * n * k};
  if (!outcome.fault.empty()) return outcome;

  const harness::Product& first = sets[0].fixture.product();
  outcome.ours_error = sampled_error(first);
  const Algorithm cublas = cublaslt_algorithms(first).front();
  sets[0].fixture.reset_output();
  cublas(first, nullptr);
  outcome.cublaslt_error = sampled_error(first);

  const std::vector<Timing> timings = time_in_turns({ours, peer}, static_cast<int>(sets.size()), kRounds);
  outcome.ours = timings[0];
  outcome.peer = timings[1];
  return outcome;
}

}  // namespace tw::bench
