/// @file
/// The benchmark's results, as a table and as JSON.
#pragma once

#include <string>
#include <vector>

#include "bench/rows.hpp"

namespace tw::bench {

/// A row that was run.
struct Result {
  Row row;          ///< What was asked.
  Outcome outcome;  ///< What was found.
};

/// Where and on what the results were measured.
struct Provenance {
  std::string gpu;     ///< The card's name.
  std::string cuda;    ///< The runtime's version.
  std::string date;    ///< In UTC.
  std::string commit;  ///< The source that was built.

  /// Whether the rows' aims apply to this card.
  [[nodiscard]] bool is_h100() const { return gpu.find("H100") != std::string::npos; }
};

/// One line for each result, and a note for each that misses its floor or its goal, or whose peer seems too slow.
std::string format_table(const Provenance& provenance, const std::vector<Result>& results);

/// The format of docs/results/h100.json. Rows that were not timed are left out.
std::string format_json(const Provenance& provenance, const std::vector<Result>& results);

}  // namespace tw::bench
