#pragma once

#include <string>

#include "cli/review/review.hpp"

namespace tw::cli::review {

/// Adds the kernels of one source file, and findings for the compiler's warnings, spills and ptxas's notes. `output` is
/// what `nvcc -Xptxas -v` printed, and `ptx` what it compiled, through which notes find their source lines.
void read_compiler_output(Review& review, const std::string& output, const std::string& ptx);

}  // namespace tw::cli::review
