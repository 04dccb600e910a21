#include "bench/gemm_contest.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "bench/cublaslt_gemm.hpp"
#include "harness/gemm_fixture.hpp"

namespace tw::bench {
namespace {

using harness::GemmFixture;

constexpr int kRoundsToChoosePeer = 3;

std::vector<GemmFixture> make_input_sets(const harness::GemmForm& form, harness::GemmCase problem) {
  std::vector<GemmFixture> sets;
  do {
    problem.seed = sets.size();
    sets.emplace_back(form, problem);
  } while (std::ssize(sets) < sets_to_outlast_cache(sets.front().bytes()));
  return sets;
}

std::string fault_of(const Call& call, const GemmFixture& first_set) {
  first_set.reset_output();
  try {
    call(0, nullptr);
  } catch (const std::runtime_error& refusal) {
    return refusal.what();
  }
  return first_set.fault();
}

Call fastest_algorithm(const Peer& peer, const std::vector<GemmFixture>& sets) {
  std::vector<Call> candidates;
  for (const Algorithm& algorithm : peer(sets[0].product())) {
    candidates.emplace_back([&, algorithm](int set, cudaStream_t stream) { algorithm(sets[set].product(), stream); });
  }
  return candidates[index_of_fastest(candidates, static_cast<int>(sets.size()))];
}

}  // namespace

std::ptrdiff_t index_of_fastest(const std::vector<Call>& calls, int sets) {
  for (const Call& call : calls) call(0, nullptr);  // Loads its code, which cannot be done while a graph is captured.
  const std::vector<Timing> timings = time_in_turns(calls, sets, kRoundsToChoosePeer);
  return std::ranges::min_element(timings, {}, &Timing::median) - timings.begin();
}

std::vector<Algorithm> cublaslt_algorithms(const harness::Product& model) {
  const auto cublas = std::make_shared<const CublasLtGemm>(model);
  std::vector<Algorithm> algorithms(cublas->algorithms());
  for (int i = 0; i < cublas->algorithms(); ++i) {
    algorithms[i] = [=](const harness::Product& product, cudaStream_t stream) { cublas->launch(i, product, stream); };
  }
  return algorithms;
}

std::vector<Algorithm> cublaslt_by_group(const harness::Product& model) {
  std::vector<Algorithm> fastest(model.batch.count);
  for (int group = 0; group < model.batch.count; ++group) {
    const harness::Product item = model.item(group);
    if (item.c.rows == 0) continue;
    const std::vector<Algorithm> algorithms = cublaslt_algorithms(item);
    std::vector<Call> calls;
    calls.reserve(algorithms.size());
    for (const Algorithm& algorithm : algorithms) {
      calls.emplace_back([&](int /*set*/, cudaStream_t stream) { algorithm(item, stream); });
    }
    fastest[group] = algorithms[index_of_fastest(calls, 1)];
  }
  return {[fastest](const harness::Product& product, cudaStream_t stream) {
    for (int group = 0; group < product.batch.count; ++group) {
      if (fastest[group]) fastest[group](product.item(group), stream);
    }
  }};
}

std::vector<Outcome> contest(const std::vector<harness::GemmKernel>& kernels, const harness::GemmCase& problem,
                             const Peer& peer, const Progress& progress) {
  std::vector<Launcher> launchers(kernels.size());
  std::ranges::transform(kernels, launchers.begin(), &harness::GemmKernel::launch);
  return contest(kernels.at(0).form, launchers, problem, peer, kRounds, progress);
}

std::vector<Outcome> contest(const harness::GemmForm& form, const std::vector<Launcher>& kernels,
                             const harness::GemmCase& problem, const Peer& peer, int rounds, const Progress& progress,
                             const Preparation& prepare) {
  const std::vector<GemmFixture> sets = make_input_sets(form, problem);
  if (prepare) {
    for (const GemmFixture& set : sets) prepare(set.product());
  }
  const double flops = 2.0 * problem.m * problem.n * problem.k * problem.batch;
  std::vector<Outcome> outcomes;
  std::vector<Call> calls;
  for (const Launcher& kernel : kernels) {
    const Call call = [&](int set, cudaStream_t stream) { require(kernel(sets[set].product(), stream)); };
    outcomes.push_back({.fault = fault_of(call, sets[0]), .ours = {}, .peer = {}, .flops = flops});
    if (outcomes.back().fault.empty()) calls.push_back(call);
    if (progress) progress("checking", static_cast<int>(outcomes.size()), static_cast<int>(kernels.size()));
  }
  if (calls.empty()) return outcomes;

  calls.push_back(fastest_algorithm(peer, sets));
  if (const std::string fault = fault_of(calls.back(), sets[0]); !fault.empty()) {
    throw std::runtime_error("the peer computes something else, so there is nothing to compare with: " + fault);
  }

  const std::vector<Timing> timings = time_in_turns(calls, static_cast<int>(sets.size()), rounds, progress);
  auto next = timings.begin();
  for (Outcome& outcome : outcomes) {
    if (!outcome.fault.empty()) continue;
    outcome.ours = *next++;
    outcome.peer = timings.back();
  }
  return outcomes;
}

std::vector<Outcome> gemm_contest(const std::vector<harness::GemmKernel>& kernels, int m, int n, int k) {
  return contest(kernels, {.m = m, .n = n, .k = k, .gaps = false}, cublaslt_algorithms);
}

}  // namespace tw::bench
