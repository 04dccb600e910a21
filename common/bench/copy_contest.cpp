#include "bench/copy_contest.hpp"

#include <vector>

#include "harness/device.hpp"

namespace tw::bench {
namespace {

using harness::DeviceBuffer;

struct Buffers {
  DeviceBuffer in;
  DeviceBuffer out;
};

std::string fault_of(const MatrixPass& pass, const Buffers& set) {
  set.out.poison();
  if (const Status status = pass.launch(set.in.data(), set.out.data(), nullptr); !status.ok()) return status.message();
  std::vector<char> in(set.in.bytes());
  std::vector<char> out(set.out.bytes());
  set.in.download(in.data());
  set.out.download(out.data());
  return pass.fault(in.data(), out.data());
}

}  // namespace

Outcome copy_contest(const MatrixPass& pass) {
  harness::Matrix input{.element = pass.element, .rows = pass.rows, .columns = pass.columns, .ld = pass.columns};
  const std::size_t bytes = input.bytes();
  std::vector<Buffers> sets(sets_to_outlast_cache(2 * bytes));
  std::uint64_t seed = 0;
  for (Buffers& set : sets) {
    set = {DeviceBuffer(bytes), DeviceBuffer(bytes)};
    input.data = set.in.data();
    harness::fill(input, {.seed = seed++});
  }

  Outcome outcome;
  outcome.bytes = 2.0 * static_cast<double>(bytes);
  outcome.fault = fault_of(pass, sets[0]);
  if (!outcome.fault.empty()) return outcome;

  const Call ours = [&](int set, cudaStream_t stream) {
    require(pass.launch(sets[set].in.data(), sets[set].out.data(), stream));
  };
  const Call peer = [&](int set, cudaStream_t stream) {
    harness::require_cuda(
        cudaMemcpyAsync(sets[set].out.data(), sets[set].in.data(), bytes, cudaMemcpyDeviceToDevice, stream), "copy");
  };
  const std::vector<Timing> timings = time_in_turns({ours, peer}, static_cast<int>(sets.size()), kRounds);
  outcome.ours = timings[0];
  outcome.peer = timings[1];
  return outcome;
}

}  // namespace tw::bench
