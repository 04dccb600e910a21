// C = A * B^T for Hopper, in bf16, for any M and K and any N that is a multiple of 8.
//
// One persistent block per SM. A producer thread feeds a ring of stages by TMA. Two consumer warpgroups each multiply
// 64 rows of a tile, with one wgmma batch always in flight, and send them off by TMA while they start on the next tile.
#pragma once

#include <algorithm>

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/thread.cuh"
#include "tw/arch/tma.cuh"
#include "tw/arch/wgmma.cuh"
#include "tw/atom/tensor_map.cuh"

namespace tw::ch21::capstone {

using bf16 = __nv_bfloat16;

constexpr int BM = 128, BN = 128, BK = 64, STAGES = 4;
constexpr int CONSUMERS = 2, THREADS = 128 * (1 + CONSUMERS);
constexpr int BOX = 64;  // C leaves in boxes of BOX x BOX.

struct Smem {
  bf16 a[STAGES][BM * BK];
  bf16 b[STAGES][BN * BK];
  bf16 c[CONSUMERS][BN / BOX][BOX * BOX];
  Mbarrier full[STAGES], empty[STAGES];
};

struct Params {
  CUtensorMap a, b, c;
  int tiles_m, tiles, k_steps;
};

__device__ inline uint32_t smem_u32(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// All tiles have rows of 128 bytes, with the 128-byte swizzle.
__device__ inline int swizzled(int row, int col) { return row * 64 + (col ^ row % 8 * 8); }
__device__ inline uint64_t make_desc(const bf16* tile) { return (smem_u32(tile) >> 4) + 0x4000004000010000; }

__device__ inline void producer(const Params& p, Smem& s) {
  // @solution producer
  //| for (int tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
  //|   for (int k = 0; k < p.k_steps; ++k) {
  //|     const int stage = k % STAGES, lap = k / STAGES;
  unsigned turn = 0;  // Counts the steps of all this block's tiles.
  for (int tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
    for (int k = 0; k < p.k_steps; ++k, ++turn) {
      const int stage = turn % STAGES, lap = turn / STAGES;
      // @end
      s.empty[stage].wait((lap + 1) % 2);
      s.full[stage].arrive_and_expect_tx((BM + BN) * BK * sizeof(bf16));
      tma_load<2>(p.a, {k * BK, tile % p.tiles_m * BM}, smem_u32(s.a[stage]), s.full[stage].address());
      tma_load<2>(p.b, {k * BK, tile / p.tiles_m * BN}, smem_u32(s.b[stage]), s.full[stage].address());
    }
  }
}

// Starts the products of one stage, as one batch.
__device__ inline void multiply(Smem& s, int stage, int me, float* acc, bool accumulate) {
  const uint64_t a = make_desc(s.a[stage] + me * 64 * BK), b = make_desc(s.b[stage]);
  warpgroup_arrive();
#pragma unroll
  for (int i = 0; i < BK / 16; ++i) {
    Wgmma<BN>::multiply<bf16, false, false>(acc, a + 2 * i, b + 2 * i, accumulate || i > 0);
  }
  warpgroup_commit_batch();
}

// Rounds a consumer's sums into its boxes.
__device__ inline void write_boxes(Smem& s, int me, float* acc) {
  const int warp = threadIdx.x / 32 % 4, lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < BN / 2; i += 2) {
    warpgroup_fence_operand(acc[i]), warpgroup_fence_operand(acc[i + 1]);
    const int row = 16 * warp + lane / 4 + i % 4 * 4, col = i / 4 * 8 + lane % 4 * 2;
    bf16* pair = &s.c[me][col / BOX][swizzled(row, col % BOX)];
    *reinterpret_cast<__nv_bfloat162*>(pair) = __floats2bfloat162_rn(acc[i], acc[i + 1]);
  }
}

__device__ inline void consumer(const Params& p, Smem& s, int me) {
  const bool leader = threadIdx.x % 128 == 0;
  const auto release = [&](int stage) {
    if (lane_index() == 0) s.empty[stage].arrive();
  };
  float acc[BN / 2] = {};
  int previous = 0;  // The stage of the step before.

  // @solution main_loop
  //| for (int tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
  //|   for (int k = 0; k < p.k_steps; ++k) {
  //|     const int stage = k % STAGES, lap = k / STAGES;
  //|     s.full[stage].wait(lap % 2);
  //|     multiply(s, stage, me, acc, k > 0);
  //|     if (k > 0) release(previous);
  //|     warpgroup_wait<1>();
  //|     previous = stage;
  //|   }
  //|   warpgroup_wait<0>();
  //|   release(previous);
  unsigned turn = 0;
  for (int tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
    for (int k = 0; k < p.k_steps; ++k, ++turn) {
      const int stage = turn % STAGES, lap = turn / STAGES;
      s.full[stage].wait(lap % 2);
      multiply(s, stage, me, acc, k > 0);
      warpgroup_wait<1>();
      if (k > 0) release(previous);  // Only now is its batch known to be over.
      previous = stage;
    }
    warpgroup_wait<0>();
    release(previous);
    // @end

    // @solution epilogue
    //| if (leader) tma_store_wait<0>();
    //| write_boxes(s, me, acc);
    //| named_barrier_sync(1 + me, 128);
    if (leader) tma_store_wait<0>();
    named_barrier_sync(1 + me, 128);  // The others learn that the boxes are free.
    write_boxes(s, me, acc);
    tma_store_fence();
    named_barrier_sync(1 + me, 128);  // The leader learns that they are full.
    // @end
    if (leader) {
      const int row = tile % p.tiles_m * BM + me * 64, col = tile / p.tiles_m * BN;
      for (int box = 0; box < BN / BOX; ++box) tma_store<2>(p.c, {col + box * BOX, row}, smem_u32(s.c[me][box]));
      tma_store_arrive();
    }
  }
  if (leader) tma_store_wait<0>();
}

__global__ void __launch_bounds__(THREADS, 1) gemm_kernel(const __grid_constant__ Params p) {
  extern __shared__ __align__(1024) Smem smem[];
  Smem& s = smem[0];
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < STAGES; ++stage) s.full[stage].init(1), s.empty[stage].init(4 * CONSUMERS);
  }
  __syncthreads();

  if (const int role = warpgroup_index(); role > 0) {
    consumer(p, s, role - 1);
  } else if (threadIdx.x == 0) {
    producer(p, s);
  }
}

inline Status gemm(int M, int N, int K, const bf16* A, int lda, const bf16* B, int ldb, bf16* C, int ldc) {
  if (N % 8 != 0) return Status::failure("N must be a multiple of 8");
  Params p{};
  TW_TRY(encode_tensor_map({A, sizeof(bf16), 2, {K, M}, {1, lda}, {BK, BM}, 128}, p.a));
  TW_TRY(encode_tensor_map({B, sizeof(bf16), 2, {K, N}, {1, ldb}, {BK, BN}, 128}, p.b));
  TW_TRY(encode_tensor_map({C, sizeof(bf16), 2, {N, M}, {1, ldc}, {BOX, BOX}, 128}, p.c));
  // @solution counts
  //| p.tiles_m = (M + BM - 1) / BM;
  //| p.tiles = p.tiles_m * ((N + BN - 1) / BN);
  //| p.k_steps = K / BK;
  p.tiles_m = (M + BM - 1) / BM;
  p.tiles = p.tiles_m * ((N + BN - 1) / BN);
  p.k_steps = (K + BK - 1) / BK;
  // @end

  LaunchShape shape{.threads = THREADS, .shared_bytes = sizeof(Smem)};
  int resident = 0;
  TW_TRY(resident_clusters(gemm_kernel, shape, resident));
  shape.grid = dim3(std::min(p.tiles, resident));
  return launch(gemm_kernel, shape, p);
}

}  // namespace tw::ch21::capstone
