// From a description to a launch, through CUTLASS's CollectiveBuilder.
#pragma once

// clang-format off: CUTLASS's headers depend on their order.
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
// clang-format on

#include "cutlass_gemms.hpp"

namespace cutlass_gemms {

template <int... kExtents>
using Shape = cute::Shape<cute::Int<kExtents>...>;

/// What a description need not say.
struct Defaults {
  using OpClass = cutlass::arch::OpClassTensorOp;
  static constexpr bool kAKMajor = true, kBKMajor = true;
  static constexpr int kAlignment = 8;     ///< Of A and B, in elements.
  static constexpr int kOutputBytes = 16;  ///< The alignment of C and D.
};

template <class Stride>
Stride dense_stride(int first, int second) {
  Stride stride{};
  if constexpr (cute::is_static_v<decltype(cute::get<1>(Stride{}))>) {
    cute::get<0>(stride) = second;
  } else {
    cute::get<1>(stride) = first;
  }
  return stride;
}

/// Spares the passes for the host, nvcc's and clang-tidy's, from instantiating the kernel's body.
template <class Kernel>
struct DeviceOnly : Kernel {
  CUTLASS_DEVICE void operator()([[maybe_unused]] const typename Kernel::Params& params,
                                 [[maybe_unused]] char* shared) {
#ifdef __CUDA_ARCH__
    Kernel::operator()(params, shared);
#endif
  }
};

template <class Description>
bool run(const Call& call) {
  using cutlass::layout::ColumnMajor, cutlass::layout::RowMajor;
  using Arch = cutlass::arch::Sm100;
  using Output = typename Description::Output;
  using Tile = typename Description::Tile;
  using Cluster = typename Description::Cluster;
  constexpr int kOutputAlignment = Description::kOutputBytes / sizeof(Output);

  using Epilogue = typename cutlass::epilogue::collective::CollectiveBuilder<
      Arch, typename Description::OpClass, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto, float, float,
      Output, RowMajor, kOutputAlignment, Output, RowMajor, kOutputAlignment,
      typename Description::EpilogueSchedule>::CollectiveOp;
  using Mainloop = typename cutlass::gemm::collective::CollectiveBuilder<
      Arch, typename Description::OpClass, typename Description::A,
      std::conditional_t<Description::kAKMajor, RowMajor, ColumnMajor>, Description::kAlignment,
      typename Description::B, std::conditional_t<Description::kBKMajor, ColumnMajor, RowMajor>,
      Description::kAlignment, float, Tile, Cluster,
      cutlass::gemm::collective::StageCountAutoCarveout<sizeof(typename Epilogue::SharedStorage)>,
      typename Description::Schedule>::CollectiveOp;
  // The default scheduler is the one that uses cluster launch control.
  using Kernel = cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, Mainloop, Epilogue>;
  using Gemm = cutlass::gemm::device::GemmUniversalAdapter<DeviceOnly<Kernel>>;

  typename Gemm::Arguments arguments{cutlass::gemm::GemmUniversalMode::kGemm, {call.m, call.n, call.k, 1}};
  auto& operands = arguments.mainloop;
  operands.ptr_A = static_cast<decltype(operands.ptr_A)>(call.a);
  operands.ptr_B = static_cast<decltype(operands.ptr_B)>(call.b);
  operands.dA = dense_stride<decltype(operands.dA)>(call.m, call.k);
  operands.dB = dense_stride<decltype(operands.dB)>(call.n, call.k);
  if constexpr (std::is_same_v<typename Description::OpClass, cutlass::arch::OpClassBlockScaledTensorOp>) {
    operands.ptr_SFA = static_cast<decltype(operands.ptr_SFA)>(call.a_scales);
    operands.ptr_SFB = static_cast<decltype(operands.ptr_SFB)>(call.b_scales);
    operands.layout_SFA = Mainloop::Sm1xxBlkScaledConfig::tile_atom_to_shape_SFA(arguments.problem_shape);
    operands.layout_SFB = Mainloop::Sm1xxBlkScaledConfig::tile_atom_to_shape_SFB(arguments.problem_shape);
  }
  const auto output_stride = dense_stride<typename Kernel::StrideD>(call.m, call.n);
  arguments.epilogue = {{call.alpha, call.beta},
                        static_cast<const Output*>(call.c),
                        output_stride,
                        static_cast<Output*>(call.d),
                        output_stride};

  return Gemm::can_implement(arguments) == cutlass::Status::kSuccess && Gemm::get_workspace_size(arguments) == 0 &&
         Gemm().run(arguments) == cutlass::Status::kSuccess;
}

}  // namespace cutlass_gemms
