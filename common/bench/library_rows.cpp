#include "bench/library_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "bench/gemm_contest.hpp"
#include "bench/library_gemm.hpp"
#include "bench/sparse_contest.hpp"
#include "bench/torch_contest.hpp"

namespace tw::bench {

Row shape_row(const std::string& id, const GemmShape& shape, Aim aim, int rounds) {
  return {
      id,         describe(shape),
      "cuBLASLt", Needs::kSm80,
      aim,        [=] { return contest(shape.form, {LibraryGemm()}, shape.problem, cublaslt_algorithms, rounds)[0]; }};
}

std::vector<Row> library_rows() {
  const auto row = [](const char* id, const char* shape, Aim aim) { return shape_row(id, parse_shape(shape), aim); };
  GemmShape fused = parse_shape("4096x4096x4096");
  fused.form.bias = true;
  fused.form.activation = harness::Activation::kGelu;
  return {
      row("gemm_1024", "1024x1024x1024", {0.9, 1.1, 346}),
      row("gemm_2048", "2048x2048x2048", {0.93, 1.1, 668}),
      row("gemm_4096", "4096x4096x4096", {0.98, 1.1, 781}),
      row("gemm_8192", "8192x8192x8192", {0.98, 1.1, 788}),
      row("gemm_up", "4096x14336x4096", {0.97, 1.1, 717}),
      row("gemm_down", "4096x4096x14336", {0.97, 1.1, 734}),
      row("gemm_m16", "16x8192x8192", {0.93, 1.1, 40}),
      row("gemm_m128", "128x8192x8192", {0.93, 1.1, 308}),
      row("gemm_deep", "512x512x32768", {0.9, 1.1, 464}),
      row("gemm_ragged", "3000x5000x2056", {0.93, 1.1, 604}),
      row("unaligned", "4095x4097x4093", {2.5, 4, 135}),
      shape_row("fused", fused, {0.95, 1.05, 766}),
      row("batched", "512x512x512x64", {0.9, 1.1, 407}),
      {"grouped", "bf16 8192x4096x4096, 8 groups", "PyTorch grouped_mm", Needs::kSm90a, Aim{0.97, 1.15, 661},
       [] {
         return torch_contest({"grouped", "4096", "4096", "208", "1024", "64", "2048", "512", "2304", "16", "2016"});
       }},
      {"sparse", "bf16 4096^3, 2:4 A", "our gemm_sm80", Needs::kSm80, Aim{1.2, 1.6, 0},
       [] { return sparse_contest(4096, 4096, 4096); }},
  };
}

std::vector<Row> sweep_rows() {
  constexpr int kShapes = 50;
  constexpr int kFewRounds = 7;
  std::mt19937 random(50);  // Its sequence is fixed by the standard; those of the distributions are not.
  const auto extent = [&] { return static_cast<int>(std::exp2(7 + 7 * std::ldexp(random(), -32))) / 8 * 8; };
  std::vector<Row> rows;
  for (int i = 1; i <= kShapes; ++i) {
    GemmShape shape = parse_shape("1x1x1");
    for (int* mode : {&shape.problem.m, &shape.problem.n, &shape.problem.k}) *mode = extent();
    rows.push_back(shape_row(fmt::format("sweep_{:02}", i), shape, {}, kFewRounds));
  }
  return rows;
}

}  // namespace tw::bench
