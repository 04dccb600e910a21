/// @file
/// GEMM kernels against cuBLASLt, or against another peer.
#pragma once

#include <functional>
#include <vector>

#include "bench/contest.hpp"
#include "harness/gemm_kernel.hpp"

namespace tw::bench {

/// One of a peer's ways to compute a product.
using Algorithm = std::function<void(const harness::Product&, cudaStream_t)>;

/// Gives a library's algorithms for products with the shape, types and strides of a model.
using Peer = std::function<std::vector<Algorithm>(const harness::Product& model)>;

/// Which of `calls` is the fastest in a few rounds over `sets` input sets.
std::ptrdiff_t index_of_fastest(const std::vector<Call>& calls, int sets);

/// cuBLASLt, as a Peer.
std::vector<Algorithm> cublaslt_algorithms(const harness::Product& model);

/// cuBLASLt as the Peer of a grouped GEMM: one call for each group, with the algorithm that is fastest for it.
std::vector<Algorithm> cublaslt_by_group(const harness::Product& model);

/// Checks each of `kernels`, which all have the same form, on `problem`, and times those that are right in turns with
/// the fastest of the peer's algorithms.
std::vector<Outcome> contest(const std::vector<harness::GemmKernel>& kernels, const harness::GemmCase& problem,
                             const Peer& peer, const Progress& progress = {});

/// Enqueues one of our kernels.
using Launcher = std::function<Status(const harness::Product&, cudaStream_t)>;

/// Is given each set of inputs before anything runs on it, and may change them.
using Preparation = std::function<void(const harness::Product&)>;

/// As above, for kernels that have state, and with a choice of the number of `rounds`.
std::vector<Outcome> contest(const harness::GemmForm& form, const std::vector<Launcher>& kernels,
                             const harness::GemmCase& problem, const Peer& peer, int rounds = kRounds,
                             const Progress& progress = {}, const Preparation& prepare = {});

/// The contest() with cuBLASLt on a packed `m` x `n` x `k` problem.
std::vector<Outcome> gemm_contest(const std::vector<harness::GemmKernel>& kernels, int m, int n, int k);

}  // namespace tw::bench
