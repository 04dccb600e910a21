#include "cli/layout/wavefronts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/layout/evaluator.hpp"
#include "cli/layout/syntax.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::calculator {
namespace {

using InstructionKind = Instruction::Kind;
using Addresses = std::vector<std::int64_t>;

/// Whether all lanes i and i ^ `distance` share an address. An idle lane matches any.
bool partners_match(const Addresses& addresses, std::size_t distance) {
  for (std::size_t lane = 0; lane < addresses.size(); ++lane) {
    if ((lane ^ distance) >= addresses.size()) continue;
    const std::int64_t mine = addresses[lane];
    const std::int64_t other = addresses[lane ^ distance];
    if (mine != other && mine != kIdleLane && other != kIdleLane) return false;
  }
  return true;
}

/// The warp is served in groups of lanes, and a group costs its busiest bank's number of distinct words.
Cost shared_cost(const Instruction& instruction, const Addresses& addresses) {
  std::size_t group = kBanks * kBankBytes / std::max(instruction.width, kBankBytes);
  if (instruction.kind == InstructionKind::kSharedLoad &&
      (partners_match(addresses, 1) || partners_match(addresses, 2))) {
    group *= 2;
  }
  Cost cost;
  for (std::size_t first = 0; first < addresses.size(); first += group) {
    std::set<std::int64_t> words;
    for (std::size_t lane = first; lane < std::min(first + group, addresses.size()); ++lane) {
      if (addresses[lane] == kIdleLane) continue;
      for (int byte = 0; byte < instruction.width; ++byte) words.insert((addresses[lane] + byte) / kBankBytes);
    }
    int load[kBanks] = {};
    for (const std::int64_t word : words) ++load[word % kBanks];
    cost.actual += std::ranges::max(load);
    cost.best += words.empty() ? 0 : 1;
  }
  return cost;
}

Cost global_cost(const Instruction& instruction, const Addresses& addresses) {
  std::set<std::int64_t> distinct(addresses.begin(), addresses.end());
  distinct.erase(kIdleLane);
  std::set<std::int64_t> sectors;
  for (const std::int64_t address : distinct) sectors.insert(address / kSectorBytes);
  const int bytes = static_cast<int>(distinct.size()) * instruction.width;
  return {static_cast<int>(sectors.size()), (bytes + kSectorBytes - 1) / kSectorBytes};
}

/// Where each lane starts, as flat indices, when the lanes' vectors of `height` by `width` cover the tile in turn.
std::vector<std::int64_t> sweep(std::int64_t rows, std::int64_t columns, int height, int width, bool down) {
  const std::int64_t vector_rows = rows / height;
  const std::int64_t vector_columns = columns / width;
  std::vector<std::int64_t> starts;
  for (int lane = 0; lane < kWarpSize && lane < vector_rows * vector_columns; ++lane) {
    const std::int64_t row = down ? lane % vector_rows : lane / vector_columns;
    const std::int64_t column = down ? lane / vector_rows : lane % vector_columns;
    starts.push_back((row * height) + (column * width * rows));
  }
  return starts;
}

std::vector<std::int64_t> chosen_starts(const std::string& lanes, std::int64_t elements) {
  const Mapping chosen = as_mapping(calculate(lanes));
  std::vector<std::int64_t> starts;
  for (std::int64_t lane = 0; lane < kWarpSize && lane < size(chosen.layout); ++lane) {
    starts.push_back(chosen(lane));
    if (starts.back() < 0 || starts.back() >= elements) {
      throw Refusal(fmt::format("lane {} starts at index {}, outside the layout", lane, starts.back()));
    }
  }
  return starts;
}

/// The flat indices of a lane's vector, which must lie side by side in memory.
std::vector<std::int64_t> vector_at(const Mapping& tile, std::int64_t start, int length, std::int64_t step) {
  std::vector<std::int64_t> indices;
  for (int i = 0; i < length; ++i) {
    indices.push_back(value::plus(start, value::times(i, step)));
    if (indices.back() >= size(tile.layout) || tile(indices.back()) - i != tile(start)) {
      throw Refusal(fmt::format("the {} elements that one lane moves from index {} are not side by side in memory",
                                length, start));
    }
  }
  return indices;
}

}  // namespace

Instruction parse_instruction(const std::string& name) {
  const auto has = [&](std::string_view word) { return contains(name + ".", fmt::format(".{}.", word)); };
  if (name.starts_with("ldmatrix") || name.starts_with("stmatrix")) {
    for (const int count : {1, 2, 4}) {
      if (has(fmt::format("x{}", count))) return {name, InstructionKind::kMatrix, 16, 8 * count};
    }
    throw Refusal("say how many matrices: ldmatrix.x1, .x2 or .x4");
  }
  const bool load = name.starts_with("ld.");
  int width = 0;
  for (const int bits : {8, 16, 32, 64, 128}) {
    for (const char type : {'b', 'u', 's', 'f'}) width = has(fmt::format("{}{}", type, bits)) ? bits / 8 : width;
  }
  for (const int count : {2, 4, 8}) width *= has(fmt::format("v{}", count)) ? count : 1;
  if ((!load && !name.starts_with("st.")) || has("shared") == has("global") || width == 0 || width > 16) {
    throw Refusal(
        "--access takes ld.shared, st.shared, ld.global or st.global with .b8 to .b128, or ldmatrix or "
        "stmatrix with .x1, .x2 or .x4");
  }
  if (has("global")) return {name, InstructionKind::kGlobal, width};
  return {name, load ? InstructionKind::kSharedLoad : InstructionKind::kSharedStore, width};
}

Cost cost_of(const Instruction& instruction, const Addresses& addresses) {
  return instruction.kind == InstructionKind::kGlobal ? global_cost(instruction, addresses)
                                                      : shared_cost(instruction, addresses);
}

Access plan_access(const Mapping& tile, const Instruction& instruction, int element_bytes, const std::string& lanes) {
  if (instruction.width < element_bytes) {
    throw Refusal(fmt::format("{} moves less than one {}-byte element: set --bytes", instruction.name, element_bytes));
  }
  value::require_not_empty(tile.layout);
  // A layout of one mode lists the lanes' first elements, and says nothing of the rest of their vectors.
  const int length = tile.layout.rank() == 1 ? 1 : instruction.width / element_bytes;
  const std::int64_t elements = size(tile.layout);
  const std::int64_t rows = size(tile.layout[0]);
  const bool along_rows = rows < elements && value::evaluate(tile.layout, rows) == 1;
  const bool down = lanes == "down" || (lanes.empty() && (along_rows || instruction.kind != InstructionKind::kMatrix));
  std::vector<std::int64_t> starts =
      lanes.empty() || lanes == "down" || lanes == "across"
          ? sweep(rows, elements / rows, along_rows ? 1 : length, along_rows ? length : 1, down)
          : chosen_starts(lanes, elements);
  const std::size_t needed = instruction.kind == InstructionKind::kMatrix ? instruction.lanes : 1;
  if (starts.size() < needed) {
    throw Refusal(fmt::format("{} needs {} of {} bytes, but the layout has {}", instruction.name,
                              count_of(needed, "run"), instruction.width, starts.size()));
  }
  starts.resize(std::min<std::size_t>(starts.size(), instruction.lanes));

  Access access{instruction, element_bytes, {}, {}};
  Addresses addresses;
  for (const std::int64_t start : starts) {
    access.indices.push_back(vector_at(tile, start, length, along_rows ? rows : 1));
    const std::int64_t address = value::times(tile(start), element_bytes);
    if (address < 0 || address % instruction.width != 0) {
      throw Refusal(fmt::format("lane {} starts at byte {}, but {} needs 0, {}, {} and so on", addresses.size(),
                                address, instruction.name, instruction.width, 2 * instruction.width));
    }
    addresses.push_back(address);
  }
  access.cost = cost_of(instruction, addresses);
  return access;
}

std::string summary_of(const Access& access) {
  const std::string_view unit = access.instruction.kind == InstructionKind::kGlobal ? "sector" : "wavefront";
  return fmt::format("{} on {}-byte elements: {} ({} at best)", access.instruction.name, access.element_bytes,
                     count_of(access.cost.actual, unit), access.cost.best);
}

}  // namespace tw::cli::calculator
