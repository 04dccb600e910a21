#include "cli/classroom/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/classroom/clean_tree.hpp"
#include "cli/command.hpp"
#include "cli/running/build.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Words = std::vector<std::string>;

const Workshop kAnyWorkshop{"/<workshop>"};
const std::string kNotesFlag = "-DTW_PTXAS_NOTES=";

/// The words of the last command that makes a target of the build; none if there is no such target.
Words final_command(const std::string& target) {
  const ProcessResult ninja =
      run_process({cmake_setting("CMAKE_MAKE_PROGRAM"), "-C", build_folder(), "-t", "commands", target});
  const Words lines = split_lines(ninja.output);
  if (ninja.status != 0 || lines.empty()) return {};
  const std::string command = replace_all(replace_all(lines.back(), ": && ", ""), " && :", "");
  std::istringstream split(run_process({"sh", "-fc", "printf '%s\\0' " + command}).output);
  Words words;
  for (std::string word; std::getline(split, word, '\0');) words.push_back(word);
  return words;
}

Words in_workshop(Words words, const Workshop& workshop) {
  for (std::string& word : words) word = replace_all(word, kAnyWorkshop.folder.string(), workshop.folder.string());
  return words;
}

/// The folder of an option such as -I or -isystem, whether it is joined to the option or follows it.
std::string include_folder(const Words& words, std::size_t index) {
  for (const std::string option : {"-I", "-isystem="}) {
    if (words[index].starts_with(option)) return words[index].substr(option.size());
  }
  return words[index - 1] == "-isystem" ? words[index] : "";
}

bool holds_sources(const fs::path& folder) {
  const Words parts = {"common", "chapters", "solutions"};
  return std::ranges::any_of(parts, [&](const std::string& part) { return is_within(folder, checkout_root() / part); });
}

}  // namespace

Recipe::Recipe(const Exercise& exercise, bool for_gpu) {
  const Words link = final_command(check_target(exercise, Subject::kLearner).name);
  const std::string ending = exercise.check_file.filename().string() + ".o";
  const auto object = std::ranges::find_if(link, [&](const std::string& word) { return word.ends_with(ending); });
  if (object == link.end()) {
    throw Error(fmt::format("the build has no check for {0}. ./tw check {0} says what it lacks.", exercise.id));
  }
  tools_ = {build_folder() / "bin/lib", build_folder() / "bin/cuda", build_folder() / "sim"};
  for (const char* setting : {"CMAKE_CXX_COMPILER", "CMAKE_CUDA_COMPILER", "CMAKE_NM"}) {
    const fs::path tool = cmake_setting(setting);
    if (!fs::exists(tool)) continue;
    tools_.insert(tools_.end(), {tool.parent_path().parent_path(), fs::canonical(tool).parent_path().parent_path()});
  }
  adopt_compile(final_command(*object), exercise, for_gpu);
  adopt_link(link);
}

void Recipe::adopt_compile(const Words& words, const Exercise& exercise, bool for_gpu) {
  const bool machine_code =
      for_gpu || std::ranges::any_of(words, [](const std::string& word) { return word.starts_with(kNotesFlag); });
  const auto in_tree = [](const fs::path& path) {
    return (kAnyWorkshop.tree() / path.lexically_relative(checkout_root())).string();
  };
  const std::string compiler = cmake_setting(exercise.on_host() ? "CMAKE_CXX_COMPILER" : "CMAKE_CUDA_COMPILER");
  compile_ = {compiler};  // What stands before it, such as ccache, is left out.
  for (auto index = static_cast<std::size_t>(std::ranges::find(words, compiler) - words.begin()) + 1;
       index < words.size(); ++index) {
    std::string word = words[index];
    const fs::path folder = include_folder(words, index);
    if (Paths{"-MT", "-MF", "-o", "-c"}.contains(word)) ++index;
    if (Paths{"-MT", "-MF", "-o", "-c", "-MD"}.contains(word) || word.starts_with("-O")) continue;
    if (folder == exercise.learner_file.parent_path()) {
      word = "-I" + (kAnyWorkshop.tree() / kGuardFolder).string();
    } else if (holds_sources(folder)) {
      word = replace_all(word, folder.string(), in_tree(folder));
    } else if (!folder.empty()) {
      tools_.push_back(folder);
    } else if (word.starts_with(kNotesFlag)) {
      word = fmt::format("{}\"{}\"", kNotesFlag, kAnyWorkshop.ptxas_notes().string());
    } else if (word.starts_with("--generate-code=") && !machine_code) {
      word = fmt::format("--generate-code=arch=compute_{0},code=compute_{0}", exercise.arch);
    }
    compile_.push_back(word);
  }
  // Device code is optimised regardless, and the host's heavy work is in the libraries.
  compile_.insert(compile_.end(), {"-O0", "-c", in_tree(exercise.check_file), "-o", kAnyWorkshop.object()});
}

void Recipe::adopt_link(const Words& words) {
  link_ = {words.front(), "-s", "-Wl,--wrap=main", "-o", kAnyWorkshop.program(), kAnyWorkshop.object()};
  for (const char* folder : {"bin/cuda", "bin/lib"})
    link_.insert(link_.end(), {"-Xlinker", "-rpath", "-Xlinker", build_folder() / folder});
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (word == "-o" || words[index - 1] == "-o" || contains(word, "/check.c") || contains(word, "--dependency-file"))
      continue;
    if (word.starts_with('-')) {
      link_.push_back(word);
      continue;
    }
    if (fs::path(word).is_relative()) libraries_.insert(word);
    link_.push_back(build_folder() / word);
    tools_.push_back(build_folder() / word);
  }
}

Words Recipe::compile(const Workshop& workshop) const { return in_workshop(compile_, workshop); }

Words Recipe::link(const Workshop& workshop, const fs::path& receipt) const {
  Words words = in_workshop(link_, workshop);
  words.insert(words.begin() + 1, receipt);
  return words;
}

}  // namespace tw::cli
