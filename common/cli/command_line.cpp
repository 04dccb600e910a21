#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "cli/command.hpp"
#include "cli/support/installed.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

// CLI11 would read an argument such as "[a,b]" as a list of two, so it gets this in front while it is parsed.
constexpr char kVerbatim = '\x01';

std::string program_name() { return is_installed() ? "tw" : "./tw"; }

std::string without_marker(const std::string& word) { return word.starts_with(kVerbatim) ? word.substr(1) : word; }

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(option.name, *value, option.help);
        } else {
          return app.add_option(option.name, *value, option.help)
              ->type_name(option.value_name)
              ->transform(without_marker);
        }
      },
      option.value);
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  added->required(option.required);
}

void refuse_unknown_command(const std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == word) return;
    names.push_back(command.name);
  }
  const std::string meant = closest_match(word, names);
  throw Error("there is no command '" + word + "'. " +
              (meant.empty() ? program_name() + " --help lists them." : "Did you mean " + meant + "?"));
}

/// Throws if one of the words is an option of the command but for a typing mistake.
void suggest_option(const Command& command, const std::vector<std::string>& words) {
  std::vector<std::string> names(command.options.size());
  std::ranges::transform(command.options, names.begin(), &Option::name);
  for (const std::string& word : words) {
    const std::string meant = word.starts_with('-') ? closest_match(word, names) : "";
    if (!meant.empty()) throw Error(fmt::format("{} has no option {}. Did you mean {}?", command.name, word, meant));
  }
}

/// Last first, as CLI11 wants them.
std::vector<std::string> words_to_parse(const std::vector<Command>& commands, std::vector<std::string> words) {
  const auto command = words.empty() ? commands.end() : std::ranges::find(commands, words[0], &Command::name);
  if (command != commands.end() && command->sift) {
    words = command->sift({words.begin() + 1, words.end()});
    words.insert(words.begin(), command->name);
  }
  for (std::string& word : words) word.insert(0, word.starts_with('[') ? 1 : 0, kVerbatim);
  std::ranges::reverse(words);
  return words;
}

}  // namespace

int report_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (*error.what() != '\0') std::fprintf(stderr, "tw: %s\n", error.what());
    return error.code();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tw: %s\n", error.what());
    return kBadUsage;
  }
}

int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv) {
  if (argc > 1 && argv[1][0] != '-') refuse_unknown_command(commands, argv[1]);
  CLI::App app("Tilewright: from layout algebra to fast GEMM and attention kernels, with or without a GPU.",
               program_name());
  app.footer(fmt::format("{}For a command's options, run {} COMMAND --help.",
                         is_installed() ? "" : "Start with ./tw tour. ", program_name()));
  app.get_formatter()->column_width(24);
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary)->footer("");
    subcommand->group(command.summary.empty() ? "" : "COMMANDS");  // The help leaves out a group with no name.
    for (const Option& option : command.options) add_option(*subcommand, option);
  }
  try {
    std::vector<std::string> words = words_to_parse(commands, {argv + 1, argv + argc});
    app.parse(words);
  } catch (const CLI::ExtrasError& error) {
    for (const Command& command : commands) {
      if (app.got_subcommand(command.name)) suggest_option(command, app.remaining(true));
    }
    app.exit(error);
    return kBadUsage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kGood : kBadUsage;
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  std::cout << app.help();
  return kGood;
}

}  // namespace tw::cli
