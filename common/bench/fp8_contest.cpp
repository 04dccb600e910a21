#include "bench/fp8_contest.hpp"

#include "bench/cublaslt_gemm.hpp"
#include "bench/gemm_contest.hpp"
#include "bench/library_fp8.hpp"

namespace tw::bench {
namespace {

using harness::Fp8Fixture;
using harness::Fp8Judgement;

Outcome fp8_contest(const harness::Fp8Form& form, int side) {
  std::vector<Fp8Fixture> sets;
  do {
    sets.emplace_back(form, harness::Fp8Case{.m = side, .n = side, .k = side, .gaps = false, .seed = sets.size()});
  } while (std::ssize(sets) < sets_to_outlast_cache(sets.front().bytes()));
  const auto count = static_cast<int>(sets.size());
  const auto judge = [&](const Call& call) {
    sets[0].reset_output();
    call(0, nullptr);
    return sets[0].judge();
  };

  const harness::Fp8Kernel kernel = library_fp8(form);
  const Call ours = [&](int set, cudaStream_t stream) { require(kernel.launch(sets[set].product(), stream)); };
  const Fp8Judgement of_ours = judge(ours);
  Outcome outcome{.fault = of_ours.fault, .ours = {}, .peer = {}, .flops = 2.0 * side * side * side};
  if (!outcome.fault.empty()) return outcome;

  const CublasLtGemm cublas(form, sets[0].product());
  std::vector<Call> algorithms(cublas.algorithms());
  for (int i = 0; i < cublas.algorithms(); ++i) {
    algorithms[i] = [&, i](int set, cudaStream_t stream) { cublas.launch(i, sets[set].product(), stream); };
  }
  const Call& peer = algorithms[index_of_fastest(algorithms, count)];
  const Fp8Judgement of_peer = judge(peer);
  if (!of_peer.fault.empty()) throw std::runtime_error("cuBLASLt computes something else: " + of_peer.fault);

  const std::vector<Timing> timings = time_in_turns({ours, peer}, count, kRounds);
  outcome.ours = timings[0];
  outcome.peer = timings[1];
  outcome.ours_error = of_ours.error;
  outcome.cublaslt_error = of_peer.error;
  return outcome;
}

}  // namespace

std::vector<Row> fp8_rows() {
  const auto row = [](const char* id, const char* work, harness::Fp8Form form, int side, Aim aim) {
    return Row{id, work, "cuBLASLt", Needs::kSm90a, aim, [=] { return fp8_contest(form, side); }};
  };
  return {row("fp8", "e4m3 8192^3, fast sums", {}, 8192, {0.93, 1.05, 1478}),
          row("fp8_promoted", "e4m3 8192^3, promoted sums", {.promotes = true}, 8192, {}),
          row("fp8_blockwise", "e4m3 4096^3, block scales", {.block_scales = true, .promotes = true}, 4096,
              {0.95, 1.15, 1173})};
}

}  // namespace tw::bench
