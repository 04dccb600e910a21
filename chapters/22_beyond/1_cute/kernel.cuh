// Chapter 09's multistage GEMM on NVIDIA's CuTe. Only the problem and the launch come from this book's library.
#pragma once

#include <cute/tensor.hpp>

#include "tw/arch/launch.cuh"
#include "tw/arch/number_types.cuh"
#include "tw/collective/gemm_problem.hpp"

// Not inside namespace tw, whose names would hide CuTe's.
namespace ch22 {

using namespace cute;

using Problem = tw::GemmProblem<tw::bfloat16_t, float>;  // A and B are K-major.
using T = cute::bfloat16_t;                              // The same bits as CUDA's type, but another class.
using TileMNK = Shape<_128, _128, _64>;
constexpr int kThreads = 128;
constexpr int kStages = 3;

// TODO: these are slow. Name the instructions and the swizzle of chapter 09.
using LoadAtom = Copy_Atom<UniversalCopy<uint128_t>, T>;   // Global to shared memory.
using ReadAtom = Copy_Atom<UniversalCopy<uint32_t>, T>;    // Shared memory to registers.
using SmemAtom = Layout<Shape<_8, _64>, Stride<_64, _1>>;  // Eight rows of a stage.

using Load = decltype(make_tiled_copy(LoadAtom{}, Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{}));
using Mma = TiledMMA<MMA_Atom<SM80_16x8x16_F32BF16BF16F32_TN>, Layout<Shape<_2, _2, _1>>, Tile<_32, _32, _16>>;
using Ring = decltype(tile_to_shape(SmemAtom{}, Shape<_128, _64, Int<kStages>>{}));  // (BM or BN,BK,STAGE)

struct Shared {
  ArrayEngine<T, cosize_v<Ring>> a, b;
};

// Starts this thread's part of the copy of one tile of `matrix`, which is (M or N, K), to `stage`. It is the tile in
// row `block` that the main loop multiplies in turn number `turn`. There are `k_tiles` turns, but the loop asks for
// more.
template <class Matrix, class Stage>
CUTE_DEVICE void load_tile(const Matrix& matrix, int block, int turn, int k_tiles, Stage stage) {
  const ThrCopy mine = Load{}.get_slice(threadIdx.x);
  const auto my_part = [&](const auto& whole, int tile) {  // (CPY,CPY_M,CPY_K)
    return mine.partition_S(local_tile(whole, select<0, 2>(TileMNK{}), make_coord(block, tile)));
  };
  // TODO: take the tiles in the order of chapter 09, and put zeros for whatever lies outside the matrix.
  if (turn < k_tiles) copy(Load{}, my_part(matrix, turn), mine.partition_D(stage));
}

template <class Element>
CUTE_DEVICE auto row_major(Element* data, int rows, int columns, int64_t ld) {
  return make_tensor(make_gmem_ptr(data), make_shape(rows, columns), make_stride(ld, _1{}));
}

__global__ static void __launch_bounds__(kThreads) gemm_kernel([[maybe_unused]] const Problem p) {
#if defined(__CUDA_ARCH__) || !defined(__NVCC__)  // nvcc's pass for the host would spend a third of the time here.
  extern __shared__ Shared shared[];
  const int m = static_cast<int>(blockIdx.x), n = static_cast<int>(blockIdx.y);
  Tensor mA = row_major(reinterpret_cast<const T*>(p.a), p.m, p.k, p.lda);
  Tensor mB = row_major(reinterpret_cast<const T*>(p.b), p.n, p.k, p.ldb);
  Tensor mC = row_major(p.c, p.m, p.n, p.ldc);
  Tensor sA = make_tensor(make_smem_ptr(shared->a.begin()), Ring{});
  Tensor sB = make_tensor(make_smem_ptr(shared->b.begin()), Ring{});

  const ThrMMA mma = Mma{}.get_slice(threadIdx.x);
  Tensor tCrA = mma.partition_fragment_A(sA(_, _, 0));                 // (MMA,MMA_M,MMA_K)
  Tensor tCrB = mma.partition_fragment_B(sB(_, _, 0));                 // (MMA,MMA_N,MMA_K)
  Tensor tCrC = partition_fragment_C(Mma{}, select<0, 1>(TileMNK{}));  // (MMA,MMA_M,MMA_N)
  const auto read = [&](int stage, int step) {
    const auto read_one = [&](auto tiled, const auto& ring, auto& fragment) {
      const ThrCopy mine = tiled.get_slice(threadIdx.x);
      copy(tiled, mine.partition_S(ring)(_, _, step, stage), mine.retile_D(fragment)(_, _, step));
    };
    read_one(make_tiled_copy_A(ReadAtom{}, Mma{}), sA, tCrA);
    read_one(make_tiled_copy_B(ReadAtom{}, Mma{}), sB, tCrB);
  };
  const int k_tiles = ceil_div(p.k, size<2>(TileMNK{}));
  const auto load = [&](int turn) {
    load_tile(mA, m, turn, k_tiles, sA(_, _, turn % kStages));
    load_tile(mB, n, turn, k_tiles, sB(_, _, turn % kStages));
    cp_async_fence();
  };

  CUTE_NO_UNROLL
  for (int turn = 0; turn < kStages - 1; ++turn) load(turn);
  clear(tCrC);
  cp_async_wait<kStages - 2>();
  __syncthreads();
  read(0, 0);

  constexpr int kSteps = decltype(size<2>(tCrA))::value;
  CUTE_NO_UNROLL
  for (int turn = 0; turn < k_tiles; ++turn) {
    CUTE_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      if (step + 1 < kSteps) {
        read(turn % kStages, step + 1);
      } else {
        cp_async_wait<kStages - 2>();
        __syncthreads();
        read((turn + 1) % kStages, 0);
      }
      if (step == 0) load(turn + kStages - 1);
      gemm(Mma{}, tCrA(_, _, step), tCrB(_, _, step), tCrC);
    }
  }

  const auto my_part = [&](const auto& whole) {
    return mma.partition_C(local_tile(whole, select<0, 1>(TileMNK{}), make_coord(m, n)));
  };
  Tensor inside =
      lazy::transform(my_part(make_identity_tensor(shape(mC))), [&](auto at) { return elem_less(at, shape(mC)); });
  axpby(p.alpha, tCrC, p.beta, my_part(mC), inside);
#endif
}

inline tw::Status gemm(const Problem& p, cudaStream_t stream) {
  TW_TRY(p.validate(16));
  // One predicate covers a whole instruction, so no vector may straddle the end of a row.
  if (p.k % 8 != 0) return tw::Status::failure("k is %d, but this kernel needs a multiple of 8", p.k);
  const dim3 grid(ceil_div(p.m, size<0>(TileMNK{})), ceil_div(p.n, size<1>(TileMNK{})));
  return tw::launch(gemm_kernel, {.grid = grid, .threads = kThreads, .shared_bytes = sizeof(Shared), .stream = stream},
                    p);
}

}  // namespace ch22
