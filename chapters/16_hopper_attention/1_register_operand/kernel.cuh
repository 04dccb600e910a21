/// @file
/// The two products of attention on `wgmma`, for one warpgroup with 64 queries. All its threads make each call.
#pragma once

#include "tw/atom/wgmma_atoms.cuh"
#include "tw/collective/online_softmax.cuh"
#include "tw/collective/sums_as_operand.cuh"

namespace tw {

/// Starts `tSrS = Q * K^T` as one batch, for the shared tiles `sQ`, (query, feature), and `sK`, (key, feature).
template <AnyTensor Queries, AnyTensor Keys, AnyTensor Scores>
TW_DEVICE void start_scores(const Queries& sQ, const Keys& sK, Scores& tSrS) {
  using Atom = SM90_64xNxK_SS<size_v<Keys, 0>, ValueOf<Keys>>;
  const auto mma = TiledMma<Atom>::get_slice(thread_index() % kWarpgroupSize);
  warpgroup_arrive();
  gemm(mma.accumulate(false), mma.partition_A(sQ), mma.partition_B(sK), tSrS);
  warpgroup_commit_batch();
}

/// The accumulator `tSrS` of one `wgmma`, rounded to `T`, as the fragment (MMA,MMA_M,MMA_K) of A for the next.
template <class T, AnyTensor Scores>
TW_DEVICE auto wgmma_sums_as_operand(const Scores& tSrS) {
  // TODO: see the same registers as the accumulators of several mma.sync, and call sums_as_operand.
  Tensor tOrP = make_tensor<T>(Shape<_8, _1, Int<size_v<Scores> / 8>>{});
  clear(tOrP);
  return tOrP;
}

/// Starts `tOrO += P * V` as one batch, for the fragment `tOrP` and the shared tile `sV`, (key, feature). All three
/// belong to the tensor cores until that batch has been waited for.
template <AnyTensor Weights, AnyTensor Values, AnyTensor Sums>
TW_DEVICE void start_values(const Weights& tOrP, const Values& sV, Sums& tOrO) {
  // TODO: like start_scores, but A is in registers, and B is V seen as (feature, key).
}

/// Adds one tile of keys to `tOrO`, and has finished with `sK` and `sV` when it returns. `weigh(tSrS)` masks the scores
/// and turns them into weights, and returns each row's factor for the sums so far.
template <AnyTensor Queries, AnyTensor Keys, AnyTensor Values, AnyTensor Scores, AnyTensor Sums, class Weigh>
TW_DEVICE void attend_to_tile(const Queries& sQ, const Keys& sK, const Values& sV, Scores& tSrS, Sums& tOrO,
                              Weigh weigh) {
  // TODO: the scores, the weights and the second product, with the waits that they need.
}

}  // namespace tw
