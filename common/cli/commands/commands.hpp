#pragma once

#include "cli/command.hpp"

namespace tw::cli {

// Each is defined in the file of its name.
Command bench_command();
Command book_command();
Command check_command();
Command doctor_command();
Command generate_command();
Command hint_command();
Command layout_command();
Command list_command();
Command reset_command();
Command review_command();
Command setup_command();
Command sim_command();
Command solution_command();
Command test_command();
Command tour_command();
Command tune_command();
Command verify_command();
Command watch_command();

/// Completes the words of `commands`, which must outlive it.
Command completion_command(const std::vector<Command>& commands);

}  // namespace tw::cli
