// Graphs, threads, chains of calls, and results that repeat.
#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "../support/library_calls.hpp"
#include "bench/library_gemm.hpp"
#include "harness/device_vector.hpp"
#include "harness/gemm_fixture.hpp"

using namespace tw::harness;

namespace {

// Repacked, split along K and finished: every kind of launch that a call can make.
struct SplitProduct {
  explicit SplitProduct(std::uint64_t seed = 0)
      : fixture({Element::kF16, Element::kF16}, {.m = 33, .n = 70, .k = 2049, .seed = seed}),
        arguments(tw::bench::arguments_of(fixture.product())) {
    std::vector<tw::GemmPlan> plans;
    require_ok(tw::gemm_plans(arguments, plans));
    const auto split = std::ranges::find_if(plans, [](const auto& plan) { return plan.description.ends_with("-K"); });
    if (split != plans.end()) arguments.plan = static_cast<int>(split - plans.begin());
    workspace = DeviceBuffer(plans.at(arguments.plan).workspace_bytes);
  }
  tw::Status enqueue(cudaStream_t stream) const {
    return tw::gemm(arguments, {workspace.data(), workspace.bytes()}, stream);
  }

  GemmFixture fixture;
  tw::GemmArguments arguments;
  DeviceBuffer workspace;
};

}  // namespace

TEST_SUITE("streams") {
  TEST_CASE("a first call can be captured, runs only when the graph does, and repeats bit for bit") {
    const SplitProduct product;
    const std::uint64_t untouched = product.fixture.digest();
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
    const tw::test::Graph graph = tw::test::capture(stream, [&] { require_ok(product.enqueue(stream)); });
    CHECK(product.fixture.digest() == untouched);

    REQUIRE(cudaGraphLaunch(graph.get(), stream) == cudaSuccess);
    CHECK(product.fixture.fault() == "");
    const std::uint64_t first = product.fixture.digest();
    for (int repeat = 0; repeat < (simulated() ? 1 : 50); ++repeat) {
      product.fixture.reset_output();
      product.workspace.poison();
      REQUIRE(cudaGraphLaunch(graph.get(), stream) == cudaSuccess);
      CHECK(product.fixture.digest() == first);
    }
    cudaStreamDestroy(stream);
  }

  TEST_CASE("threads may call at once, each on its own stream") {
    constexpr int kThreads = 4;
    std::vector<SplitProduct> products;
    products.reserve(kThreads);
    for (int i = 0; i < kThreads; ++i) products.emplace_back(i);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    std::vector<tw::Status> statuses(kThreads);
    {
      std::vector<std::jthread> threads;
      threads.reserve(kThreads);
      for (int i = 0; i < kThreads; ++i) {
        threads.emplace_back([&, i] {
          for (int repeat = 0; repeat < (simulated() ? 1 : 100) && statuses[i].ok(); ++repeat) {
            statuses[i] = products[i].enqueue(cudaStreamPerThread);
          }
          cudaStreamSynchronize(cudaStreamPerThread);
        });
      }
    }
    for (int i = 0; i < kThreads; ++i) {
      require_ok(statuses[i]);
      CHECK(products[i].fixture.fault() == "");
    }
  }

  // Each kernel starts before the last has ended, and must still read what that one wrote.
  TEST_CASE("each product of a chain sees the one before") {
    const int size = simulated() ? 64 : 1024;
    const int links = simulated() ? 3 : 201;
    std::vector<float> start(size * size), shift(size * size);
    for (int i = 0; i < size * size; ++i) start[i] = static_cast<float>(i % 1021);
    for (int i = 0; i < size; ++i) shift[(i + 1) % size * size + i] = 1;  // Moves every column one to the right.
    const DeviceVector<float> matrices[] = {DeviceVector<float>(start), DeviceVector<float>(start.size())};
    const DeviceVector<float> b(shift);
    const DeviceBuffer workspace(simulated() ? 1 << 20 : 64 << 20);
    for (int link = 0; link < links; ++link) {
      require_ok(tw::gemm({.type = tw::DataType::kTf32,
                           .m = size,
                           .n = size,
                           .k = size,
                           .a = {matrices[link % 2].data(), size},
                           .b = {b.data(), 1, size},
                           .c = {matrices[1 - link % 2].data(), size},
                           .plan = link % 3},
                          {workspace.data(), workspace.bytes()}));
    }
    for (auto row = start.begin(); row != start.end(); row += size) std::rotate(row, row + size - links, row + size);
    CHECK((matrices[links % 2].to_host() == start));
  }
}
