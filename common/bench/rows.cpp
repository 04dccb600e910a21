#include "bench/rows.hpp"

#include <fmt/format.h>

#include "bench/cudnn_convolution.hpp"
#include "bench/gemm_contest.hpp"
#include "bench/kernels.hpp"
#include "bench/kernels_sm100a.hpp"

namespace tw::bench {
namespace {

Row gemm_row(const char* id, const harness::GemmKernel& kernel, Needs needs, int m, int n, int k, Aim aim) {
  const char* type = kernel.form.input == harness::Element::kBf16 ? "bf16" : "fp32";
  return {id,  fmt::format("{} {}x{}x{}", type, m, n, k),         "cuBLASLt", needs,
          aim, [=] { return gemm_contest({kernel}, m, n, k)[0]; }};
}

Outcome time_convolution() {
  constexpr harness::Slide kAxis{.size = 56, .taps = 3, .padding = 1};
  constexpr harness::Window kLayer{.images = 64, .channels = 256, .height = kAxis, .width = kAxis};
  return contest({convolution()}, harness::convolution_case(kLayer, 256), cudnn_convolutions)[0];
}

Outcome time_scheduled() {
  static constexpr int kExperts[] = {208, 1024, 64, 2048, 512, 2304, 16, 2016};
  const harness::GemmCase problem{.m = 8192, .n = 4096, .k = 4096, .gaps = false, .groups = kExperts};
  return contest({scheduled_gemm()}, problem, cublaslt_by_group)[0];
}

}  // namespace

std::vector<Row> chapter_rows() {
  return {
      gemm_row("sgemm_naive", naive_sgemm(), Needs::kSm80, 4096, 4096, 4096, {0, 0, 49.9}),
      gemm_row("sgemm_shared", shared_sgemm(), Needs::kSm80, 4096, 4096, 4096, {0, 0, 49.9}),
      {"transpose", "bf16 16384x8192", "device copy", Needs::kSm80, Aim{0.85, 0.97, 2906},
       [] { return copy_contest(wide_transpose(16384, 8192)); }},
      gemm_row("sgemm_registers", register_sgemm(), Needs::kSm80, 4096, 4096, 4096, {0, 0, 49.9}),
      gemm_row("sgemm", ragged_sgemm(), Needs::kSm80, 4096, 4096, 4096, {0.85, 1.0, 49.9}),
      gemm_row("gemm_mma", mma_gemm(), Needs::kSm80, 4096, 4096, 4096, {0, 0, 781}),
      gemm_row("gemm_sm80", multistage_gemm(), Needs::kSm80, 4096, 4096, 4096, {0.57, 0.66, 781}),
      {"gemm_sm80_fused", "bf16 4096^3, bias, GELU", "cuBLASLt", Needs::kSm80, Aim{0, 0, 766},
       [] { return gemm_contest({fused_gemm()}, 4096, 4096, 4096)[0]; }},
      {"conv", "bf16 3x3, 64x56x56x256", "cuDNN", Needs::kSm80, Aim{0.45, 0.62, 784}, time_convolution},
      {"softmax", "bf16 16384x8192", "device copy", Needs::kSm80, Aim{0.85, 0.97, 2906},
       [] { return copy_contest(row_softmax(16384, 8192)); }},
      {"layernorm", "bf16 16384x8192", "device copy", Needs::kSm80, Aim{0.85, 0.97, 2906},
       [] { return copy_contest(row_layer_norm(16384, 8192)); }},
      {"gemm_scheduled", "bf16 8 groups, 8192x4096x4096", "cuBLASLt", Needs::kSm80, Aim{}, time_scheduled},
      gemm_row("gemm_tma", tma_gemm(), Needs::kSm90, 4096, 4096, 4096, {0, 0, 781}),
      gemm_row("gemm_wgmma", wgmma_gemm(), Needs::kSm90a, 4096, 4096, 4096, {0, 0, 781}),
      gemm_row("gemm_hopper", hopper_gemm(), Needs::kSm90a, 4096, 4096, 4096, {0, 0, 781}),
      gemm_row("gemm_blackwell", blackwell_gemm(), Needs::kSm100a, 8192, 8192, 8192, {}),
  };
}

}  // namespace tw::bench
