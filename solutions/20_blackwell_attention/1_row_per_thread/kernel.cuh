// The first half of attention on tcgen05: the scores of 128 queries, and each query's log-sum-exp.
#pragma once

#include <cmath>
#include <cstdint>

#include "tw/arch/fast_math.cuh"
#include "tw/atom/tmem_atoms.cuh"
#include "tw/atom/umma_atoms.cuh"
#include "tw/tensor/elementwise.hpp"

namespace tw::ch20 {

constexpr int kKeys = 128;  // In one step.

// Returns log(sum of exp(scale * score)) over all keys, for query number thread_index(). The block's 128 threads call
// this. `sQ` is (query, feature) and `sK` is (key, feature, step); both have arrived. The block has 128 columns of
// tensor memory at `address`, and `done` is a new barrier that expects one arrival.
template <AnyTensor Queries, AnyTensor Keys>
TW_DEVICE float log_sum_exp(const Queries& sQ, const Keys& sK, float scale, std::uint32_t address, Mbarrier& done) {
  using T = ValueOf<Queries>;
  const Tensor tS = make_tmem_tensor<float, kKeys>(address);  // (query, key)
  const float scale_log2 = scale * kLog2E;
  float greatest = -INFINITY, sum = 0;  // The sum is of exp2((score - greatest) * scale_log2).

  TW_NO_UNROLL
  for (int step = 0; step < size_v<Keys, 2>; ++step) {
    // @solution step
    //| // TODO: multiply sQ by sK(_, _, step) into tS, read this thread's row, and bring `greatest` and `sum` up to date.
    //| // The next step needs the same columns.
    if (thread_index() == 0) {
      gemm(SM100_MMA_SS<kKeys, T>::accumulate(false), sQ, sK(_, _, step), tS);
      umma_arrive(done);
    }
    done.wait(step % 2);
    tcgen05_after_thread_sync();
    Tensor row = make_tensor<float>(Shape<Int<kKeys>>{});
    copy(SM100_TMEM_LOAD_32dp32b<32>{}, partition_tmem_row<kKeys>(tS)(_, 0), row);
    tmem_load_wait();
    tcgen05_before_thread_sync();
    __syncthreads();
    tcgen05_after_thread_sync();

    const float before = greatest;
    for_each_index(row, [&](int key) { greatest = fmaxf(greatest, row(key)); });
    sum *= fast_exp2((before - greatest) * scale_log2);
    for_each_index(row, [&](int key) { sum += fast_exp2((row(key) - greatest) * scale_log2); });
    // @end
  }
  return greatest * scale + logf(sum);
}

}  // namespace tw::ch20
