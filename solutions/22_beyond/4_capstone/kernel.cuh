// Chapter 15's GEMM, assembled by CUTLASS from a description.
#pragma once

// clang-format off: CUTLASS's headers depend on their order.
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
// clang-format on

#include "tw/arch/number_types.cuh"
#include "tw/collective/gemm_problem.hpp"

// Not inside namespace tw, whose names would hide CuTe's.
namespace ch22 {

using namespace cute;
using cutlass::arch::OpClassTensorOp, cutlass::arch::Sm90, cutlass::layout::ColumnMajor, cutlass::layout::RowMajor;

using Problem = tw::GemmProblem<tw::bfloat16_t>;  // A and B are K-major, and C is row-major.
using T = cutlass::bfloat16_t;

inline tw::Status to_status(cutlass::Status status) {
  if (status == cutlass::Status::kSuccess) return {};
  return tw::Status::failure("CUTLASS: %s", cutlassGetStatusString(status));
}

// @solution types
//| // TODO: build the Epilogue, the Mainloop, the Kernel and the Gemm, in that order.
using TileShape = Shape<_128, _256, _64>;
using ClusterShape = Shape<_2, _1, _1>;
constexpr int kAlignment = 16 / sizeof(T);

using Epilogue =
    cutlass::epilogue::collective::CollectiveBuilder<Sm90, OpClassTensorOp, TileShape, ClusterShape,
                                                     cutlass::epilogue::collective::EpilogueTileAuto, float,
                                                     float,                    // The sums, and the arithmetic on them.
                                                     T, RowMajor, kAlignment,  // C, which is read.
                                                     T, RowMajor, kAlignment,  // D, which is written.
                                                     cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;

using Mainloop = cutlass::gemm::collective::CollectiveBuilder<
    Sm90, OpClassTensorOp,       // wgmma.
    T, RowMajor, kAlignment,     // A, as M x K.
    T, ColumnMajor, kAlignment,  // B, as K x N.
    float, TileShape, ClusterShape, cutlass::gemm::collective::StageCountAutoCarveout<sizeof(Epilogue::SharedStorage)>,
    cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;

using Kernel =
    cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int>, Mainloop, Epilogue, cutlass::gemm::PersistentScheduler>;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<Kernel>;
// @end

inline tw::Status gemm(const Problem& p, cudaStream_t stream) {
  TW_TRY(p.validate(16, 16));
  if (p.m == 0 || p.n == 0) return {};
  if (p.k == 0) return tw::Status::failure("k is 0, and TMA cannot describe an empty matrix");
  const auto* a = reinterpret_cast<const T*>(p.a);
  const auto* b = reinterpret_cast<const T*>(p.b);
  auto* c = reinterpret_cast<T*>(p.c);
  // @solution launch
  //| // TODO: fill in Gemm::Arguments, ask whether CUTLASS can implement them, and run.
  //| return tw::Status::failure("no Gemm has been built yet");
  const auto strides = [](int64_t ld) { return make_stride(ld, _1{}, int64_t{0}); };  // (M or N, K or N, batch)
  Gemm::Arguments arguments{cutlass::gemm::GemmUniversalMode::kGemm,
                            {p.m, p.n, p.k},
                            {a, strides(p.lda), b, strides(p.ldb)},
                            {{p.alpha, p.beta}, c, strides(p.ldc), c, strides(p.ldc)}};
  arguments.scheduler.max_swizzle_size = 8;
  TW_TRY(to_status(Gemm::can_implement(arguments)));
  return to_status(Gemm().run(arguments, nullptr, stream));  // Whole tiles need no workspace.
  // @end
}

}  // namespace ch22
