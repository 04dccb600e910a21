// The counters of the kernels in counted.cuh, against counts made by hand.
#include <doctest/doctest.h>

#include <algorithm>

#include "cli/support/text.hpp"
#include "simulated_run.hpp"

namespace tw::cli {
namespace {

void check_counters(const char* kernel, const char* variant, const SimulatedRun::Counters& expected,
                    const char* program = TW_HAZARDS) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const SimulatedRun run({program, kernel, variant}, {.seed = seed});
    INFO(std::string(kernel), " ", std::string(variant), " with seed ", seed);
    CHECK(run.findings.empty());
    for (const auto& entry : expected) CHECK_MESSAGE(run.counters.at(entry.first) == entry.second, entry.first);
  }
}

TEST_CASE("requests, wavefronts, sectors and widths") {
  // One warp loads 512 bytes and writes a column. Two read that, and store words 16 bytes apart.
  check_counters("transposed_reads", "sound",
                 {{"global_load_requests", 1},
                  {"global_load_width_16", 1},
                  {"global_load_sectors", 16},
                  {"global_load_bytes", 512},
                  {"global_store_requests", 2},
                  {"global_store_width_4", 2},
                  {"global_store_sectors", 32},
                  {"global_store_bytes", 256},
                  {"shared_store_requests", 1},
                  {"shared_store_wavefronts", 1},
                  {"shared_store_conflicts", 0},
                  {"shared_store_bytes", 128},
                  {"shared_load_requests", 2},
                  {"shared_load_wavefronts", 2},
                  {"shared_load_conflicts", 0},
                  {"shared_load_width_4", 2},
                  {"block_barriers", 2},
                  {"fma_flops", 64},
                  {"atomics", 6},
                  {"local_load_bytes", 0}});
  check_counters("transposed_reads", "faulty",
                 {{"shared_store_wavefronts", 32},
                  {"shared_store_conflicts", 31},
                  {"shared_load_wavefronts", 64},
                  {"shared_load_conflicts", 62}});
  check_counters("past_a_local_array", "sound", {{"local_store_bytes", 64 * 256}, {"local_load_bytes", 64 * 4}});
}

TEST_CASE("cp.async beside mma.sync") {
  check_counters("copies_beside_mma", "sound",
                 {{"mma_instructions", 4},
                  {"mma_flops", 4 * 2 * 16 * 8 * 8},
                  {"async_copies", 4},
                  {"async_copy_bytes", 2048},
                  {"async_copies_overlapping_mma", 4},
                  {"mma_with_copy_in_flight", 4},
                  {"max_copy_groups_in_flight", 2},
                  {"mma_by_copying_warps", 4}});
  check_counters(
      "copies_beside_mma", "faulty",
      {{"async_copies_overlapping_mma", 0}, {"mma_with_copy_in_flight", 0}, {"max_copy_groups_in_flight", 0}});
}

TEST_CASE("TMA beside wgmma") {
  check_counters("tma_beside_wgmma", "sound",
                 {{"mma_instructions", 3},
                  {"mma_flops", 3 * 2 * 64 * 8 * 16},
                  {"global_load_bytes", 1024},
                  {"global_load_requests", 0},
                  {"global_store_bytes", 64},
                  {"async_copies_overlapping_mma", 1},
                  {"mma_with_copy_in_flight", 3},
                  {"max_mma_groups_in_flight", 2},
                  {"mma_by_copying_warps", 3},
                  {"async_stores_overlapping_mma", 1}});
  check_counters("tma_beside_wgmma", "faulty",
                 {{"async_copies_overlapping_mma", 0},
                  {"mma_with_copy_in_flight", 0},
                  {"max_mma_groups_in_flight", 1},
                  {"async_stores_overlapping_mma", 0}});
}

TEST_CASE("exponentials and releases beside wgmma") {
  check_counters("softmax_beside_wgmma", "sound",
                 {{"exponentials", 256},
                  {"exponentials_under_own_mma", 256},
                  {"exponentials_overlapping_mma", 256},
                  {"max_mma_waits_per_arrival", 1}});
  check_counters(
      "softmax_beside_wgmma", "faulty",
      {{"exponentials_under_own_mma", 0}, {"exponentials_overlapping_mma", 0}, {"max_mma_waits_per_arrival", 2}});
}

TEST_CASE("an epilogue beside tcgen05") {
  check_counters("epilogue_beside_mma", "sound",
                 {{"mma_instructions", 2},
                  {"mma_flops", 2 * 2 * 128 * 16 * 16},
                  {"mma_issuing_threads", 1},
                  {"mma_from_tmem", 0},
                  {"mma_after_drain", 0},
                  {"max_mma_groups_in_flight", 2},
                  {"max_tmem_columns", 32},
                  {"tmem_load_requests", 2},
                  {"tmem_load_bytes", 256},
                  {"tmem_loads_overlapping_mma", 1},
                  {"exponentials_overlapping_mma", 32}},
                 TW_HAZARDS_SM100);
  check_counters("epilogue_beside_mma", "faulty",
                 {{"mma_after_drain", 1},
                  {"max_mma_groups_in_flight", 1},
                  {"tmem_loads_overlapping_mma", 0},
                  {"exponentials_overlapping_mma", 0}},
                 TW_HAZARDS_SM100);
  check_counters("own_store_read_back_early", "sound", {{"tmem_store_requests", 1}, {"tmem_store_bytes", 128}},
                 TW_HAZARDS_SM100);
}

TEST_CASE("conflicts are charged to their source line, and opcodes are counted") {
  const SimulatedRun run({TW_HAZARDS, "transposed_reads", "faulty"}, {});
  const auto line = std::ranges::find_if(
      run.counters_by_line, [](const auto& entry) { return entry.second.contains("shared_load_conflicts"); });
  REQUIRE(line != run.counters_by_line.end());
  CHECK(line->second.at("shared_load_conflicts") == 62);
  CHECK(contains(split_lines(read_file(line->first.path())).at(line->first.line - 1), "= tile[lane * pitch]"));
  CHECK(run.instructions.at("bar.sync") == 2);
}

TEST_CASE("the manual defines every counter") {
  const std::string manual = read_file(checkout_root() / "docs/simulator.md");
  const SimulatedRun run({TW_HAZARDS, "transposed_reads", "sound"}, {});
  REQUIRE_FALSE(run.counters.empty());
  for (const auto& entry : run.counters) {
    std::string name = entry.first;
    for (const std::string operation : {"_load_", "_store_"}) {
      if (contains(name, operation)) name.replace(name.find(operation), operation.size(), "_OP_");
    }
    if (contains(name, "_width_")) name.replace(name.rfind('_'), std::string::npos, "_N");
    CHECK_MESSAGE(contains(manual, "`" + name + "`"), name);
  }
}

}  // namespace
}  // namespace tw::cli
