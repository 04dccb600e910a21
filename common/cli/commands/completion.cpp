#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/course/course.hpp"
#include "cli/support/installed.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

// Where none of the words fits, `-o default` lets the shell complete a path.
constexpr const char* kScript = R"(_tilewright() {{
  local words
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}'; fi
  COMPREPLY=($(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}"))
}}
complete -o default -F _tilewright ./tw tw
)";

/// The arms of the script's `case` for one command: after an option its values, and otherwise its options and ids.
std::string arms_for(const Command& command, const Course& course) {
  std::string arms;
  std::vector<std::string> words;
  for (const Option& option : command.options) {
    if (!option.name.starts_with('-')) {
      words.insert(words.end(), option.choices.begin(), option.choices.end());
      if (option.name != "ID") continue;
      for (const Chapter& chapter : course.chapters()) words.push_back(chapter.number);
      for (const Exercise* exercise : course.all()) words.push_back(exercise->id);
      continue;
    }
    words.push_back(option.name);
    if (std::holds_alternative<bool*>(option.value)) continue;
    arms += fmt::format("    '{} {}') words='{}' ;;\n", command.name, option.name, join(option.choices, " "));
  }
  return arms + fmt::format("    '{} '*) words='{} --help' ;;\n", command.name, join(words, " "));
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  return {"completion",
          "Print a script for tab completion: source <(./tw completion bash)",
          {{"SHELL", shell.get(), "Your shell", "", {"bash", "zsh"}, true}},
          [shell, &commands] {
            const Course course(course_root());
            std::string arms;
            std::vector<std::string> names;
            for (const Command& command : commands) {
              if (command.summary.empty()) continue;
              arms += arms_for(command, course);
              names.push_back(command.name);
            }
            if (*shell == "zsh")
              fmt::print("autoload -U +X compinit bashcompinit\n(($+functions[compdef])) || compinit\nbashcompinit\n");
            fmt::print(kScript, arms, join(names, " "));
            return kGood;
          }};
}

}  // namespace tw::cli
