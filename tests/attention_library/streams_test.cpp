// Graphs, threads, chains of calls, and results that repeat.
#include <thread>
#include <utility>

#include "calling.hpp"

using namespace tw;
using namespace tw::test;
using harness::simulated;

namespace {

// Split keys, and so two kernels and a workspace.
struct Decoding : Trial {
  explicit Decoding(AttentionFamily family, int keys = 300)
      : Trial({.heads = 4, .kv_heads = 2, .queries = 1, .keys = keys, .key_lengths = {keys}}, family, 3),
        workspace(plan_of(arguments).workspace_bytes) {}

  Status enqueue(cudaStream_t stream) const {
    return attention(arguments, {workspace.data(), workspace.bytes()}, stream);
  }

  harness::DeviceBuffer workspace;
};

}  // namespace

TEST_SUITE("streams") {
  TEST_CASE("a captured call runs only when the graph does, repeats bit for bit, and reads the lengths each time") {
    for (const AttentionFamily family : families()) {
      const Decoding decoding(family);
      const auto untouched = output_of(decoding.arguments);
      const Graph graph =
          capture(cudaStreamPerThread, [&] { harness::require_ok(decoding.enqueue(cudaStreamPerThread)); });
      CHECK((output_of(decoding.arguments) == untouched));
      const auto replay = [&] {
        decoding.workspace.poison();
        REQUIRE(cudaGraphLaunch(graph.get(), cudaStreamPerThread) == cudaSuccess);
        CHECK(decoding.fixture.fault() == "");
        return output_of(decoding.arguments);
      };
      const auto first = replay();
      for (int repeat = 0; repeat < (simulated() ? 1 : 50); ++repeat) CHECK((replay() == first));

      const int shorter = 100;
      REQUIRE(cudaMemcpy(const_cast<int*>(decoding.arguments.key_lengths), &shorter, sizeof(int), cudaMemcpyDefault) ==
              cudaSuccess);
      CHECK((replay() != first));
    }
  }

  TEST_CASE("threads may call at once, each on its own stream") {
    std::vector<Decoding> calls;
    for (const AttentionFamily family : families()) {
      for (const int keys : {200, 300}) calls.emplace_back(family, keys);
    }
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    std::vector<Status> statuses(calls.size());
    std::vector<std::thread> threads(calls.size());
    for (std::size_t i = 0; i < calls.size(); ++i) {
      threads[i] = std::thread([&call = calls[i], &status = statuses[i]] {
        for (int left = simulated() ? 1 : 100; left > 0 && status.ok(); --left)
          status = call.enqueue(cudaStreamPerThread);
        cudaStreamSynchronize(cudaStreamPerThread);
      });
    }
    for (std::thread& thread : threads) thread.join();
    for (const Status& status : statuses) harness::require_ok(status);
    for (const Decoding& call : calls) CHECK(call.fixture.fault() == "");
  }

  // A kernel may start before the last has ended. It must still read what that one wrote, and leave its workspace
  // alone.
  TEST_CASE("each call of a chain sees the one before") {
    const int length = simulated() ? 40 : 700;
    const auto run_chain = [&](AttentionFamily family, bool wait) {
      Trial trial({.heads = 2, .queries = length, .keys = 200, .scale = 2, .packed = true}, family, 3);
      AttentionArguments& p = trial.arguments;
      const harness::DeviceBuffer workspace(plan_of(p).workspace_bytes);
      for (int link = 0; link < (simulated() ? 3 : 100); ++link) {
        if (link > 0) p.q.data = std::exchange(p.o.data, const_cast<void*>(p.q.data));
        p.key_splits = link % 3 == 2 ? 1 : 3;
        harness::require_ok(attention(p, {workspace.data(), workspace.bytes()}));
        if (wait) REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
      }
      return output_of(p);
    };
    for (const AttentionFamily family : families()) CHECK((run_chain(family, false) == run_chain(family, true)));
  }
}
