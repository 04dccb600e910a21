/// @file
/// Contests with peers that exist only in PyTorch.
#pragma once

#include <string>
#include <vector>

#include "bench/contest.hpp"

namespace tw::bench {

/// Runs `torch_contest.py ARGUMENT...`, which calls our C API and the peer in one Python process. The interpreter is
/// `$PYTHON`, or else python3. Throws MissingPeer if that has no PyTorch for CUDA.
Outcome torch_contest(const std::vector<std::string>& arguments);

/// The same for a row of attention_contest.py. All such rows share one process, since PyTorch takes seconds to start.
Outcome attention_contest(const std::string& row);

}  // namespace tw::bench
