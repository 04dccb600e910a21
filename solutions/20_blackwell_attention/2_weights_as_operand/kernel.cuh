// The second half of attention on tcgen05: scores become weights, and multiply V without leaving tensor memory.
#pragma once

#include <cmath>
#include <cstdint>

#include "tw/arch/fast_math.cuh"
#include "tw/atom/tmem_atoms.cuh"
#include "tw/atom/umma_atoms.cuh"
#include "tw/tensor/elementwise.hpp"

namespace tw::ch20 {

constexpr int kKeys = 128, kHead = 128;
constexpr int kPiece = 32;  // Scores that a thread has in registers at a time.

// Starts `O = P * V`, where P is exp(scale * (score - greatest)), rounded to V's type. Returns the sum of row
// thread_index() of P. The block's 128 threads call this, each with the `greatest` score of its row.
//
// The block has 256 columns of tensor memory at `address`: the finished scores, and then room for O. `sVt` is
// (feature, key), with features contiguous. The caller waits on `done`, which expects one arrival, and then reads O.
template <AnyTensor Values>
TW_DEVICE float multiply_values(const Values& sVt, float scale, float greatest, std::uint32_t address, Mbarrier& done) {
  using T = ValueOf<Values>;
  const Tensor tS = make_tmem_tensor<float, kKeys>(address);          // (query, key)
  const Tensor tO = make_tmem_tensor<float, kHead>(address + kKeys);  // (query, feature)
  float sum = 0;
  // @solution weights
  //| // TODO: choose the columns of P. Fill them piece by piece, hand them to one thread, and let it multiply.
  //| if (thread_index() == 0) umma_arrive(done);
  const Tensor tP = make_tmem_tensor<T, kKeys>(address);
  TW_UNROLL
  for (int piece = 0; piece < kKeys / kPiece; ++piece) {
    Tensor scores = make_tensor<float>(Shape<Int<kPiece>>{});
    Tensor weights = make_tensor<T>(Shape<Int<kPiece>>{});
    copy(SM100_TMEM_LOAD_32dp32b<kPiece>{}, partition_tmem_row<kPiece>(tS)(_, piece), scores);
    tmem_load_wait();
    for_each_index(scores, [&](int key) {
      const float weight = fast_exp2((scores(key) - greatest) * (scale * kLog2E));
      sum += weight;
      weights(key) = static_cast<T>(weight);
    });
    copy(SM100_TMEM_STORE_32dp32b<kPiece / 2>{}, weights, partition_tmem_row<kPiece>(tP)(_, piece));
  }
  tmem_store_wait();
  tcgen05_before_thread_sync();
  __syncthreads();
  if (thread_index() == 0) {
    tcgen05_after_thread_sync();
    gemm(SM100_MMA_TS<kHead, T, Major::MN>::accumulate(false), tP, sVt, tO);
    umma_arrive(done);
  }
  // @end
  return sum;
}

}  // namespace tw::ch20
