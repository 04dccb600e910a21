#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/support/process.hpp"

/// Hands GPU runs to a cluster's scheduler, through a command such as `srun --gres=gpu:1`. The node must see our files
/// under the same paths.
namespace tw::cli {

/// The command's words, as a shell would read them; empty while GPU programs run on this machine.
std::string& launcher();

/// `--launcher`, which sets it.
Option launcher_option();

/// As run_process(), through the launcher if there is one. Time in the queue does not count towards the limit. Throws
/// Error if the launcher never starts the program.
ProcessResult run_beside_gpu(const std::vector<std::string>& command, const ProcessOptions& options = {});

/// As run_attached(), through the launcher if there is one.
int run_attached_beside_gpu(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace tw::cli
