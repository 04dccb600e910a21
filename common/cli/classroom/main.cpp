#include "cli/classroom/grade.hpp"
#include "cli/classroom/handout.hpp"

int main(int argc, char** argv) {
  using namespace tw::cli;
  return report_errors(
      [&] { return run_command_line({handout_command(make_handout), grade_command(grade)}, argc, argv); });
}
