#include <kernel.cuh>

#include "harness/attention_check.hpp"
#include "harness/tmem_block.cuh"
#include "tw/arch/launch.cuh"

using namespace tw;
using namespace tw::harness;
using ch20::kHead, ch20::kKeys;

namespace {

using T = bfloat16_t;

struct Shared {
  SharedArray<T, SmemLayout<T, Major::K, kKeys, kHead, 1>> q, k, v;
  TmemBlock<kKeys + kHead> block;
};

// Waits for a product, and returns this thread's row of it.
TW_DEVICE auto row_of(Mbarrier& done, std::uint32_t address) {
  done.wait(0);
  tcgen05_after_thread_sync();
  Tensor row = make_tensor<float>(Shape<Int<kKeys>>{});
  copy(SM100_TMEM_LOAD_32dp32b<32>{}, partition_tmem_row<kKeys>(make_tmem_tensor<float, kKeys>(address))(_, 0), row);
  tmem_load_wait();
  return row;
}

__global__ void __launch_bounds__(kTmemLanes) one_step_kernel(AttentionProblem<T> p) {
  auto& [q, k, v, block] = shared_storage<Shared>();
  fill_tiles(p.q.data, q.tensor());
  fill_tiles(p.k.data, k.tensor());
  fill_tiles(p.v.data, v.tensor());
  block.open();
  if (thread_index() == 0) {
    const Tensor sQ = q.tensor()(_, _, 0), sK = k.tensor()(_, _, 0);
    gemm(SM100_MMA_SS<kKeys, T>::accumulate(false), sQ, sK, make_tmem_tensor<float, kKeys>(block.address));
    gemm(SM100_MMA_SS<kKeys, T>::accumulate(false), sK, sQ,
         make_tmem_tensor<float, kHead>(block.address + kKeys));  // Litter.
    umma_arrive(block.barriers[0]);
  }
  const Tensor scores = row_of(block.barriers[0], block.address);
  float greatest = -INFINITY;
  for_each_index(scores, [&](int key) { greatest = fmaxf(greatest, scores(key)); });

  const Tensor sV = v.tensor()(_, _, 0);
  const float sum = ch20::multiply_values(make_tensor(sV.data(), select<1, 0>(sV.layout())), p.scale, greatest,
                                          block.address, block.barriers[1]);
  const Tensor output = row_of(block.barriers[1], block.address + kKeys);
  T* const out = p.o.row(0, 0, thread_index());
  for_each_index(output, [&](int feature) { out[feature] = static_cast<T>(__fdividef(output(feature), sum)); });
  block.close();
}

Status one_step(const AttentionProblem<T>& p, cudaStream_t /*stream*/) {
  return launch(one_step_kernel, {.grid = 1, .threads = kTmemLanes, .shared_bytes = sizeof(Shared)}, p);
}

void check_one_step(float scale) {
  check_attention<T>({one_step, kHead},
                     {.queries = kTmemLanes, .keys = kKeys, .scale = scale, .log_sum_exp = false, .packed = true});
}

}  // namespace

TEST_CASE("attends to one step of keys") { check_one_step(0.1f); }

TEST_CASE("stays finite on large scores") { check_one_step(4); }

TEST_CASE("multiplies the weights where they lie") {
  check_one_step(0.1f);
  require_at_least("mma_from_tmem", kKeys / 16, "Give the product its A in tensor memory: SM100_MMA_TS.");
}
