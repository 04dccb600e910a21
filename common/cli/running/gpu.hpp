#pragma once

#include <optional>
#include <string>

namespace tw::cli {

struct Gpu {
  std::string name;
  int capability = 0;  ///< 90 for an H100.

  /// Whether code for an exercise's `arch` runs on it. Code for an `a` target runs on that one generation alone.
  bool can_run(const std::string& arch) const;
};

struct GpuSearch {
  std::optional<Gpu> gpu;
  std::string why_none;
};

/// Asks the driver, once, about the first visible card; with a launcher, the driver of the node that it gives us.
const GpuSearch& find_gpu();

/// The line with which `tw doctor --card` answers that question from the node.
std::string card_line(const GpuSearch& search);

}  // namespace tw::cli
