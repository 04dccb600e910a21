// A plain GEMM on e4m3 with one scale for each matrix. A warpgroup computes a tile, one stage at a time.
#pragma once

#include "tw/arch/cp_async.cuh"
#include "tw/arch/tma.cuh"
#include "tw/atom/wgmma_atoms.cuh"
#include "tw/collective/scaled_problem.cuh"
#include "tw/collective/tile_order.hpp"
#include "tw/tensor/shared_array.cuh"
#include "tw/tensor/tiling.hpp"

namespace tw::ch17::tensor_scales {

using Problem = TensorScaledProblem<float_e4m3_t, bfloat16_t>;

// What shared memory holds and the tensor cores multiply, and how many of those make a stage's row of 128 bytes.
using Operand = half_t;  // TODO: this widens every element on its way in. Keep them as they are.
constexpr int kBK = 64;

constexpr int kBM = 64, kBN = 128;
using Mma = TiledMma<SM90_64xNxK_SS<kBN, Operand>>;

struct Shared {
  SharedArray<Operand, SmemLayout<Operand, Major::K, kBM, kBK, 1>> a;
  SharedArray<Operand, SmemLayout<Operand, Major::K, kBN, kBK, 1>> b;
};

// Fills `stage`, which is (rows,kBK), from `matrix`, starting at its element (first_row, first_k). What lies outside
// the matrix becomes 0. The matrix's rows start on 16-byte boundaries. All threads of the block call this.
template <class Matrix, class Stage>
TW_DEVICE void fetch(const Matrix& matrix, int first_row, int first_k, const Stage& stage) {
  // TODO: once there is nothing to convert, move 16 elements at a time.
  for (int i = thread_index(); i < size(stage); i += Mma::kThreads) {
    const int row = i / kBK, k = i % kBK;
    const bool inside = first_row + row < size<0>(matrix) && first_k + k < size<1>(matrix);
    stage(row, k) = inside ? Operand(matrix(first_row + row, first_k + k)) : Operand{};
  }
}

// Turns this thread's finished sums of codes' values into sums of the values that the codes stand for.
template <AnyTensor Sums>
TW_DEVICE void apply_scales(const Problem& problem, Sums& sums) {
  // TODO: problem.scale_a and problem.scale_b each point to a float in device memory.
}

struct Params {
  Problem problem;
  TileOrder tiles;
};

__global__ static void __launch_bounds__(Mma::kThreads) gemm_kernel(const __grid_constant__ Params p) {
  auto& shared = shared_storage<Shared>();
  const Tensor sA = shared.a.tensor()(_, _, 0);  // (BM,BK)
  const Tensor sB = shared.b.tensor()(_, _, 0);  // (BN,BK)
  const auto [m, n] = p.tiles[static_cast<int>(blockIdx.x)];
  const auto mma = Mma::get_slice(thread_index());
  constexpr Shape<Int<kBM>, Int<kBN>> kTileMN;
  Tensor tCrC = partition_fragment_C(mma, kTileMN);
  for (int k = 0; k < p.problem.k; k += kBK) {
    fetch(p.problem.tensor_a(), m * kBM, k, sA);
    fetch(p.problem.tensor_b(), n * kBN, k, sB);
    cp_async_fence();  // In case fetch() uses cp.async.
    cp_async_wait<0>();
    fence_view_async_shared();
    __syncthreads();
    warpgroup_arrive();
    gemm(mma.accumulate(k > 0), mma.partition_A(sA), mma.partition_B(sB), tCrC);
    warpgroup_commit_batch();
    warpgroup_wait<0>(tCrC);
    __syncthreads();
  }
  apply_scales(p.problem, tCrC);

  const Problem::GemmProblem& unscaled = p.problem;
  const Tensor mC = unscaled.tensor_c();
  const Tensor coords = mma.partition_C(local_tile(make_identity_tensor(mC.shape()), kTileMN, make_coord(m, n)));
  apply_alpha_beta(unscaled, tCrC, coords);
  store_sums(mC, tCrC, coords);
}

inline Status gemm(const Problem& problem, cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate(16));
  if (problem.m == 0 || problem.n == 0) return {};
  if (problem.k == 0) return scale_output(problem, stream);
  Params params{problem, {}};
  TW_TRY(params.tiles.cover(problem.m, problem.n, kBM, kBN));
  const dim3 grid(params.tiles.count());
  return launch(gemm_kernel, {.grid = grid, .threads = Mma::kThreads, .shared_bytes = sizeof(Shared), .stream = stream},
                params);
}

}  // namespace tw::ch17::tensor_scales
