#include "check/tally.hpp"

#include <string>

#include "check/source_lines.hpp"
#include "check/waits.hpp"
#include "exec/program.hpp"

namespace tw::sim {
namespace {

// In the order of the enumeration.
constexpr std::array kCounterNames = {"warp_instructions",
                                      "thread_instructions",
                                      "shared_load_requests",
                                      "shared_load_wavefronts",
                                      "shared_load_conflicts",
                                      "shared_load_bytes",
                                      "shared_store_requests",
                                      "shared_store_wavefronts",
                                      "shared_store_conflicts",
                                      "shared_store_bytes",
                                      "global_load_requests",
                                      "global_load_sectors",
                                      "global_load_bytes",
                                      "global_store_requests",
                                      "global_store_sectors",
                                      "global_store_bytes",
                                      "local_load_bytes",
                                      "local_store_bytes",
                                      "atomics",
                                      "block_barriers",
                                      "fma_flops",
                                      "mma_instructions",
                                      "mma_flops",
                                      "async_copies",
                                      "async_copy_bytes",
                                      "async_copies_overlapping_mma",
                                      "mma_with_copy_in_flight",
                                      "mma_by_copying_warps",
                                      "async_stores_overlapping_mma",
                                      "exponentials",
                                      "exponentials_under_own_mma",
                                      "exponentials_overlapping_mma",
                                      "tmem_load_requests",
                                      "tmem_load_bytes",
                                      "tmem_store_requests",
                                      "tmem_store_bytes",
                                      "tmem_loads_overlapping_mma",
                                      "mma_issuing_threads",
                                      "mma_from_tmem",
                                      "mma_after_drain",
                                      "cancel_requests",
                                      "clusters_cancelled",
                                      "max_copy_groups_in_flight",
                                      "max_tmem_columns",
                                      "max_mma_waits_per_arrival",
                                      "max_mma_groups_in_flight"};
static_assert(kCounterNames.size() == kCounterCount);

constexpr std::array kRequestNames = {"shared_load", "shared_store", "global_load", "global_store"};

}  // namespace

Tally::Tally(const Program& program)
    : program_(program), executions_(program.code.size()), lines_(program.lines.size()) {}

void Tally::summarise(LaunchResult& result) {
  for (const Instruction& in : program_.code) {
    const auto [warps, lanes] = executions_[in.index];
    if (warps == 0 || in.has(Instruction::kHidden)) continue;
    add(in.line, Counter::kWarpInstructions, warps);
    add(in.line, Counter::kThreadInstructions, lanes);
    add(in.line, in.lane_counter, lanes * in.lane_count);
    const ptx::Statement& statement = *program_.origins[in.index].statement;
    const std::string& opcode = statement.opcode;
    result.lines[program_.lines[in.line]].instructions[opcode] += warps;
    result.total.instructions[opcode] += warps;
    if (!is_wait(statement)) continue;
    for (const SourceLine& line : calling_lines(inline_chain(*program_.module, statement)))
      result.waits[line].insert(opcode);
  }

  const auto publish = [&](const std::string& name, auto count_of) {
    uint64_t& total = result.total.counters[name];
    for (size_t line = 0; line < lines_.size(); ++line) {
      const uint64_t count = count_of(lines_[line]);
      if (count == 0) continue;
      result.lines[program_.lines[line]].counters[name] = count;
      total = name.starts_with("max_") ? std::max(total, count) : total + count;
    }
  };
  for (size_t counter = 0; counter < kCounterCount; ++counter) {
    publish(kCounterNames[counter], [counter](const Line& line) { return line.counts[counter]; });
  }
  for (size_t request = 0; request < kRequestNames.size(); ++request) {
    for (size_t width = 0; width < 6; ++width) {
      publish(std::string(kRequestNames[request]) + "_width_" + std::to_string(1U << width),
              [=](const Line& line) { return line.widths[request][width]; });
    }
  }
}

}  // namespace tw::sim
