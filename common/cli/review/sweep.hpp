#pragma once

#include <string>

#include "cli/review/installation.hpp"
#include "cli/review/run.hpp"

namespace tw::cli::review {

/// Runs each problem that tw-sweep has for the adapter in `module`, in a process of its own so that a crash or a sticky
/// error spoils no other, and then our capstone on the first. `operation` is "gemm" or "attention".
void sweep(Review& review, const Installation& installation, const fs::path& module, const std::string& operation,
           const RunOptions& options);

/// An adapter to start from.
std::string adapter_template(const std::string& operation);

}  // namespace tw::cli::review
