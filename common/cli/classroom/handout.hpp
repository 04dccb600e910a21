#pragma once

#include "cli/commands/classroom.hpp"

namespace tw::cli {

/// `./tw handout`.
int make_handout(const HandoutOptions& options);

}  // namespace tw::cli
