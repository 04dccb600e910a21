#pragma once

#include <optional>

#include "cli/review/flags.hpp"
#include "cli/review/installation.hpp"
#include "cli/review/review.hpp"

namespace tw::cli::review {

/// What is made of the reviewed files.
enum class Product : std::uint8_t {
  kProgram,
  kModule,  ///< A shared library for tw-sweep to load, in which a `main` is just a function.
};

/// Builds the files in `folder` for the simulator, and fills in the review's target, card and kernels. `card` may be
/// empty. Returns the program or module, or else adds a finding that says why there is none.
std::optional<fs::path> build(Review& review, const Installation& installation, const Flags& flags,
                              const std::string& card, Product product, const fs::path& folder);

}  // namespace tw::cli::review
