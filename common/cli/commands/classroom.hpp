#pragma once

#include "cli/command.hpp"

/// The instructor's commands. `tw` only describes them: their work is done by the program `tw-class`, which a learner
/// never waits for and a hand-out does not contain.
namespace tw::cli {

struct HandoutOptions {
  std::string folder;
  std::string chapters;
  std::string release;
  std::optional<std::uint64_t> hints;
  bool whole = false;
};

struct GradeOptions {
  std::vector<std::string> submissions;
  std::string chapters;
  std::string out = "marks";
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> jobs;
  std::optional<std::uint64_t> time_limit;
  std::optional<std::uint64_t> memory_limit;
  std::string sandbox = "auto";
  std::string user;
  std::string results;
  std::string autograder;
};

Command handout_command(const std::function<int(const HandoutOptions&)>& run);
Command grade_command(const std::function<int(const GradeOptions&)>& run);

/// Builds `tw-class` if need be, and becomes it, with this process's arguments.
int run_class_program(char** argv);

/// In a hand-out, makes the commands that need solutions or tests say so.
void adapt_to_handout(std::vector<Command>& commands);

}  // namespace tw::cli
