#pragma once

#include "cli/command.hpp"

namespace tw::cli {

Command install_command();

/// In an installed program, takes the commands that need a checkout out of the help, and makes them say so.
void adapt_to_installation(std::vector<Command>& commands);

}  // namespace tw::cli
