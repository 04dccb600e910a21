// One thread, one instruction: C (128 x 32) = A (128 x 16) * B (32 x 16).
#pragma once

#include "tw/arch/launch.cuh"
#include "tw/arch/tma.cuh"
#include "tw/atom/tmem_atoms.cuh"
#include "tw/atom/umma_atoms.cuh"
#include "tw/collective/gemm_problem.hpp"
#include "tw/collective/tmem_allocation.cuh"
#include "tw/tensor/elementwise.hpp"
#include "tw/tensor/shared_array.cuh"

namespace tw::ch18::one_mma {

using Problem = GemmProblem<bfloat16_t, float>;
constexpr int kM = 128, kN = 32, kK = 16;

// The instruction descriptor of an m x n x 16 product with fp32 sums. A and B are both bf16, or else both fp16.
TW_HD constexpr std::uint32_t describe(int m, int n, bool bf16, Major major_a, Major major_b) {
  return 0;  // TODO: the lesson has the table of fields.
}

// Every thread calls this when it has written its part of the tiles, whose descriptors are `a` and `b`. On return it
// may load the product from `sums`. The barrier `done` is new, and expects one arrival.
TW_DEVICE void multiply(std::uint32_t sums, std::uint64_t a, std::uint64_t b, Mbarrier& done) {
  constexpr std::uint32_t kInstruction = describe(kM, kN, true, Major::K, Major::K);
  // TODO: show the tiles to the tensor core, start the MMA, and wait until it has finished.
}

// Fills a tile in shared memory from `matrix`, and returns its descriptor.
template <AnyTensor Matrix, AnyTensor Tile>
TW_DEVICE std::uint64_t fill(const Matrix& matrix, const Tile& tile) {
  for (int i = thread_index(); i < size(tile); i += kM) tile(i) = matrix(i);
  return make_umma_desc<Major::K>(tile).bits();
}

static __global__ void __launch_bounds__(kM) gemm_kernel(const Problem p) {
  __shared__ SharedArray<bfloat16_t, SmemLayout<bfloat16_t, Major::K, kM, kK, 1>> a;
  __shared__ SharedArray<bfloat16_t, SmemLayout<bfloat16_t, Major::K, kN, kK, 1>> b;
  __shared__ Mbarrier done;
  __shared__ std::uint32_t slot;
  if (thread_index() == 0) done.init(1);
  const TmemAllocation<kN> columns(slot);
  multiply(columns.address(), fill(p.tensor_a(), a.tensor()(_, _, 0)), fill(p.tensor_b(), b.tensor()(_, _, 0)), done);

  const Tensor tC = make_tmem_tensor<float, kN>(columns.address());  // (128,N)
  Tensor row = make_tensor<float>(Shape<Int<kN>>{});
  copy(SM100_TMEM_LOAD_32dp32b<kN>{}, partition_tmem_row<kN>(tC)(_, 0), row);
  tmem_load_wait();
  for_each_index(row, [&](int n) { p.tensor_c()(tmem_row_index(), n) = row(n); });
  columns.free();
}

inline Status gemm(const Problem& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate());
  const bool fits = problem.m == kM && problem.n == kN && problem.k == kK && problem.alpha == 1 && problem.beta == 0;
  if (!fits) return Status::failure("this kernel computes only a plain 128 x 32 x 16 product");
  return launch(gemm_kernel, {.grid = dim3(1), .threads = kM, .stream = stream}, problem);
}

}  // namespace tw::ch18::one_mma
