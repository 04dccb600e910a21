#include "cli/commands/install.hpp"

#include <fmt/format.h>

#include <memory>
#include <set>

#include "cli/running/build.hpp"
#include "cli/support/installed.hpp"
#include "cli/support/process.hpp"

namespace tw::cli {
namespace {

struct InstallOptions {
  std::string folder;
  bool archive = false;
};

/// Fails now, and not after a build of many minutes.
fs::path writable_folder(const std::string& name) {
  if (name.empty()) throw Error("name the folder to install in, such as ~/.local");
  fs::path folder = fs::weakly_canonical(fs::absolute(name));
  for (const char* part : {"chapters", "common", "docs", "solutions"}) {
    if (is_within(folder, checkout_root() / part))
      throw Error(fmt::format("{}/ is itself installed, so the installation cannot be inside it", part));
  }
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot create {}: {}", display_path(folder), error.message()));
  const TemporaryFolder trial(folder);
  return folder;
}

void run_or_throw(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(fmt::format("{} failed:\n{}", command.front(), result.output));
}

void write_archive(const fs::path& folder) {
  const TemporaryFolder work;
  run_or_throw(
      {cmake_setting("CMAKE_CPACK_COMMAND"), "--config", build_folder() / "CPackConfig.cmake", "-B", work.path()});
  for (const fs::directory_entry& entry : fs::directory_iterator(work.path())) {
    if (!entry.is_regular_file()) continue;
    const fs::path archive = folder / entry.path().filename();
    fs::copy_file(entry.path(), archive, fs::copy_options::overwrite_existing);
    fmt::print("{}\n", display_path(archive));
  }
}

int install(const InstallOptions& options) {
  const fs::path folder = writable_folder(options.folder);
  set_up({"cuda", "zip"}, {"tw_package"});
  if (options.archive) {
    write_archive(folder);
  } else {
    run_or_throw({cmake_setting("CMAKE_COMMAND"), "--install", build_folder(), "--prefix", folder});
    fmt::print("Installed in {}: give that to CMAKE_PREFIX_PATH, and put its bin/ on PATH.\n", folder.string());
  }
  return kGood;
}

}  // namespace

Command install_command() {
  const auto options = std::make_shared<InstallOptions>();
  return {"install",
          "Install the libraries, their CMake package and tw, for use outside this checkout",
          {{.name = "DIR", .value = &options->folder, .help = "The prefix, such as ~/.local", .required = true},
           {"--archive", &options->archive, "Write them into DIR as one .tar.gz, which can be unpacked anywhere"}},
          [options] { return install(*options); }};
}

void adapt_to_installation(std::vector<Command>& commands) {
  if (!is_installed()) return;
  const std::set<std::string> present = {"layout", "sim", "review", "handout"};
  for (Command& command : commands) {
    if (present.contains(command.name)) continue;
    command.summary.clear();
    // The old function owns the variables that the options are parsed into.
    command.run = [name = command.name, owner = command.run]() -> int {
      throw Error(fmt::format("an installed tw has layout, sim, review and handout. Run ./tw {} in a checkout.", name));
    };
  }
}

}  // namespace tw::cli
