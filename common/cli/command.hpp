#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace tw::cli {

/// What every command returns to the shell.
enum ExitCode : int {
  kGood = 0,
  kFailed = 1,      ///< A check failed, the kernel has errors, or the simulated program failed.
  kBadUsage = 2,    ///< Also input that is malformed or too large.
  kCannotTell = 3,  ///< Unsupported PTX, or a limit of the simulator. Never a pass.
};

/// Ends the command with one message on stderr; with none, if the message is empty.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ExitCode code = kBadUsage) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// A flag, an option or a positional argument, and the variable that receives it.
struct Option {
  std::string name;  ///< "--json" for an option, "ID" for a positional argument.
  std::variant<bool*, std::string*, std::optional<std::uint64_t>*, std::vector<std::string>*> value;
  std::string help;
  std::string value_name = {};  ///< Shown in the help, such as "FILE".
  std::vector<std::string> choices = {};
  bool required = false;
};

/// One command, described as data so that help and shell completion come from one place, and only one source file
/// has to compile CLI11.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<int()> run;  ///< Keeps the options' variables alive, usually through a shared_ptr.
  /// For a command that also takes another program's flags: keeps those, and returns the words that are its own.
  std::function<std::vector<std::string>(const std::vector<std::string>&)> sift = {};
};

/// Returns what `work` returns, or else prints what it throws and returns the exit code for that.
int report_errors(const std::function<int()>& work);

/// Parses the arguments, runs the command that they name and returns its exit code.
int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace tw::cli
