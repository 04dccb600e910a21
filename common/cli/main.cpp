#include <cstdio>
#include <exception>

#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace tw::cli;
  try {
    std::vector<Command> commands = {
        // In the order of the help.
        tour_command(),  list_command(),   check_command(), watch_command(),  hint_command(),     solution_command(),
        reset_command(), layout_command(), sim_command(),   review_command(), bench_command(),    tune_command(),
        book_command(),  doctor_command(), setup_command(), test_command(),   generate_command(), verify_command(),
    };
    commands.push_back(completion_command(commands));
    return run_command_line(commands, argc, argv);
  } catch (const Error& error) {
    if (*error.what() != '\0') std::fprintf(stderr, "tw: %s\n", error.what());
    return error.code();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tw: %s\n", error.what());
    return kBadUsage;
  }
}
