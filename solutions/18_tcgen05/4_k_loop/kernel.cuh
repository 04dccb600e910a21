// A whole GEMM on tcgen05, with one stage: a single thread loads and multiplies in turn.
#pragma once

#include "tw/collective/row_epilogue.cuh"
#include "tw/collective/tmem_allocation.cuh"
#include "tw/collective/umma_config.cuh"

namespace tw::ch18::k_loop {

using Config = UmmaConfig<GemmProblem<bfloat16_t>, 1, RowEpilogue>;

// The descriptor of the first 16 of a tile's 64 columns. Its rows have 128 bytes, and the 128-byte swizzle.
template <AnyTensor Tile>
TW_DEVICE MatrixDescriptor first_operand(const Tile& tile) {
  return make_umma_desc<Major::K>(local_tile(tile, make_shape(size<0>(tile), _16{}), make_coord(_0{}, _0{})));
}

// One thread calls this, and returns when the block's whole product lies in the columns at `sums`.
TW_DEVICE void multiply_tile(const Config::Params& p, Config::Shared& shared, std::uint32_t sums) {
  constexpr std::uint32_t kInstruction = Config::Mma::kInstruction;  // Exercise 18.3's, for 128 x 256.
  const MatrixDescriptor a = first_operand(shared.a.tensor()(_, _, 0));
  const MatrixDescriptor b = first_operand(shared.b.tensor()(_, _, 0));
  Mbarrier& full = shared.barriers.full[0];
  Mbarrier& empty = shared.barriers.empty[0];  // It expects one arrival in each phase.
  for (int k = 0; k < p.k_steps; ++k) {
    full.arrive_and_expect_tx(Config::kStageBytes);
    Config::load_stage(p, shared, k, 0, full);
    full.wait(k % 2);
    // @solution step
    //| // TODO: add all 64 of the stage's K to the sums. This multiplies the first 16, and only for k = 0.
    //| umma<UmmaKind<2>>(sums, a.bits(), b.bits(), kInstruction, false);
    //| umma_arrive(empty);
    //| empty.wait(0);
    //| return;
    TW_UNROLL
    for (int along = 0; along < 128; along += 32) {
      const bool keep = k > 0 || along > 0;
      umma<UmmaKind<2>>(sums, a.advanced(along).bits(), b.advanced(along).bits(), kInstruction, keep);
    }
    umma_arrive(empty);
    empty.wait(k % 2);
    // @end
  }
}

static __global__ void __launch_bounds__(kTmemLanes) gemm_kernel(const __grid_constant__ Config::Params p) {
  auto& shared = shared_storage<Config::Shared>();
  if (thread_index() == 0) {
    shared.barriers.full[0].init(1);
    shared.barriers.empty[0].init(1);
  }
  // @region kernel
  const TmemAllocation<Config::kBN> columns(shared.tmem);
  if (warp_index() == 0 && elect_one_sync()) multiply_tile(p, shared, columns.address());
  __syncthreads();
  tcgen05_after_thread_sync();
  Config::Epilogue(p.c, shared.c).store(make_tmem_tensor<float, Config::kBN>(columns.address()), Config::corner(p));
  columns.free();
  // @end
}

inline Status gemm(const Config::Problem& problem, cudaStream_t stream = nullptr) {
  return launch_umma_gemm<Config>(gemm_kernel, kTmemLanes, problem, stream);
}

}  // namespace tw::ch18::k_loop
