#pragma once

#include "cli/commands/classroom.hpp"

namespace tw::cli {

/// `./tw grade`.
int grade(const GradeOptions& options);

}  // namespace tw::cli
