// Chapter 15's kernel on e4m3, or chapter 17's, for the form that TW_OUTPUT and TW_ACCUMULATION name.
#include "15_warp_specialisation/6_capstone/kernel.cuh"
#include "17_narrow_operands/5_capstone/kernel.cuh"
#include "fp8/kernels.hpp"
#include "gemm/menu.hpp"
#include "gemm/typed_call.cuh"

namespace tw::library {
namespace {

// A K step must be one block of scales deep.
constexpr std::array kPromotedMenu = {kLarge, Variant{.tile_m = 128, .tile_n = 128, .cluster_m = 2},
                                      Variant{.tile_m = 64, .tile_n = 128}};

template <class Output, Accumulation kAccumulation, Variant kVariant>
struct Entry {
  static constexpr bool kFast = kAccumulation == Accumulation::kFast;
  using Plain = GemmProblem<float_e4m3_t, Output>;
  using Tile = Shape<Int<kVariant.tile_m>, Int<kVariant.tile_n>, Int<kVariant.step_bytes>>;
  using Cluster = Shape<Int<kVariant.cluster_m>, Int<kVariant.cluster_n>>;
  using Cfg = std::conditional_t<
      kFast, ch15::Config<TensorScaledProblem<float_e4m3_t, Output>, Tile, Cluster, false, RuntimeEpilogue<Output>>,
      ch17::Config<BlockScaledProblem<float_e4m3_t, Output>, kVariant.tile_m, kVariant.tile_n, kVariant.cluster_m,
                   RuntimeEpilogue<Output>>>;

  static Status count_clusters(int& clusters) {
    if constexpr (kFast) {
      return resident_clusters(ch15::gemm_kernel<Cfg>, ch15::kShape<Cfg>, clusters);
    } else {
      return resident_clusters(ch17::gemm_kernel<Cfg>, Cfg::kShape, clusters);
    }
  }

  static typename Cfg::Problem scaled_problem(const Fp8Call& call) {
    const Plain plain{call.m,    call.n,
                      call.k,    static_cast<const float_e4m3_t*>(call.a.data),
                      call.a.ld, static_cast<const float_e4m3_t*>(call.b.data),
                      call.b.ld, static_cast<Output*>(call.c),
                      call.ldc,  call.alpha,
                      call.beta};
    if constexpr (kFast) {
      return {plain, call.scales_a, call.scales_b};
    } else {
      return {plain,
              {call.scales_a, call.grid_a.row_stride, call.grid_a.column_stride},
              {call.scales_b, call.grid_b.row_stride, call.grid_b.column_stride}};
    }
  }

  static Status run(const Call& call, Split split, int clusters, float* partial_sums, cudaStream_t stream) {
    decltype(Cfg::Params::job) job{
        scaled_problem(static_cast<const Fp8Call&>(call)), {}, epilogue_of<Output>(call), {split}, partial_sums};
    TW_TRY(job.schedule.cover(call.m, call.n, call.k, 1, clusters));
    if constexpr (kFast) {
      TW_TRY(ch15::run<Cfg>(job, stream));
    } else {
      TW_TRY(ch17::run<Cfg>(job, stream));
    }
    return finish_partial_sums(job, stream);
  }
};

}  // namespace

template <DataType kOutput, Accumulation kAccumulation>
std::span<const HopperKernel> fp8_kernels() {
  static constexpr auto kMenu = kAccumulation == Accumulation::kFast ? kShortMenu : kPromotedMenu;
  static constexpr auto kKernels = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{HopperKernel{kMenu[I], Entry<ElementOf<kOutput>, kAccumulation, kMenu[I]>::count_clusters,
                                   Entry<ElementOf<kOutput>, kAccumulation, kMenu[I]>::run}...};
  }(std::make_index_sequence<kMenu.size()>{});
  return kKernels;
}

template std::span<const HopperKernel> fp8_kernels<DataType::TW_OUTPUT, Accumulation::TW_ACCUMULATION>();

}  // namespace tw::library
