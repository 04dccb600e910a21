#include "cli/commands/classroom.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/install.hpp"

int main(int argc, char** argv) {
  using namespace tw::cli;
  const auto in_class_program = [argv](const auto& /*options*/) { return run_class_program(argv); };
  return report_errors([&] {
    std::vector<Command> commands = {
        // In the order of the help.
        tour_command(),  list_command(),   check_command(), watch_command(),  hint_command(),     solution_command(),
        reset_command(), layout_command(), sim_command(),   review_command(), bench_command(),    tune_command(),
        book_command(),  doctor_command(), setup_command(), test_command(),   generate_command(), verify_command(),
    };
    commands.insert(commands.end(),
                    {install_command(), handout_command(in_class_program), grade_command(in_class_program)});
    adapt_to_handout(commands);
    adapt_to_installation(commands);
    commands.push_back(completion_command(commands));
    return run_command_line(commands, argc, argv);
  });
}
