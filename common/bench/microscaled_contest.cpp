#include "bench/microscaled_contest.hpp"

#include <map>
#include <memory>

#include "bench/cublaslt_gemm.hpp"
#include "bench/gemm_contest.hpp"
#include "bench/kernels_sm100a.hpp"

namespace tw::bench {
namespace {

using harness::Narrow;
using harness::NarrowMatrix;
using harness::Product;

constexpr int kSide = 8192;

Outcome microscaled_contest(Narrow format) {
  std::map<const void*, NarrowMatrix> copies;  // By their originals.
  const auto narrow = [&](const Product& p) {
    for (const harness::Matrix& operand : {p.a, p.b}) copies.try_emplace(operand.data, operand, format);
  };
  const Launcher ours = [&](const Product& p, cudaStream_t stream) {
    return microscaled_gemm(format, p, copies.at(p.a.data), copies.at(p.b.data), stream);
  };
  const Peer peer = [&](const Product& model) {
    const auto cublas =
        std::make_shared<const CublasLtGemm>(format, model, copies.at(model.a.data), copies.at(model.b.data));
    std::vector<Algorithm> algorithms(cublas->algorithms());
    for (int i = 0; i < cublas->algorithms(); ++i) {
      algorithms[i] = [&copies, cublas, i](const Product& p, cudaStream_t stream) {
        cublas->launch(i, p, copies.at(p.a.data), copies.at(p.b.data), stream);
      };
    }
    return algorithms;
  };
  return contest({harness::Element::kBf16, harness::Element::kBf16}, {ours},
                 {.m = kSide, .n = kSide, .k = kSide, .gaps = false}, peer, kRounds, {}, narrow)[0];
}

}  // namespace

std::vector<Row> microscaled_rows() {
  const auto row = [](const char* id, const char* work, Narrow format) {
    return Row{id, work, "cuBLASLt", Needs::kSm100a, {}, [=] { return microscaled_contest(format); }};
  };
  return {row("gemm_mxfp8", "MXFP8 8192^3", Narrow::kMxfp8), row("gemm_nvfp4", "NVFP4 8192^3", Narrow::kNvfp4)};
}

}  // namespace tw::bench
