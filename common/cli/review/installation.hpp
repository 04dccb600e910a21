#pragma once

#include <string>
#include <vector>

#include "cli/support/files.hpp"

namespace tw::cli::review {

/// Everything that a review needs besides the reviewed files. Nothing else in this folder knows where things lie.
struct Installation {
  std::string nvcc;
  std::string host_compiler;       ///< Empty for nvcc's choice.
  std::vector<fs::path> includes;  ///< Searched after the reviewed file's own: the tile library, `tw_review.hpp`.
  fs::path simulator;              ///< Holds libcudart.so.13.
  fs::path tools;                  ///< Holds tw-sweep, libtw_host_blas.so and the capstones' modules.
  fs::path chapters;               ///< The lessons that a report links to.
};

/// Those of the checkout that this program was built in, or those that were installed with it.
Installation find_installation();

}  // namespace tw::cli::review
