#include "cli/support/process.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <reproc++/drain.hpp>

#include "cli/command.hpp"

namespace tw::cli {
namespace {

constexpr std::size_t kKeptBytes = std::size_t{1} << 20;  // From each end of an output.

// reproc visits every possible descriptor before it starts a program, and containers allow up to a billion.
void limit_descriptors() {
  constexpr rlim_t kPlenty = 4096;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur <= kPlenty) return;
  limit.rlim_cur = kPlenty;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void start(reproc::process& process, const std::vector<std::string>& arguments, const ProcessOptions& options,
           reproc::options settings) {
  limit_descriptors();
  // reproc would append a second entry for a variable that we have too, and programs differ in which they read.
  std::map<std::string, std::string> environment = options.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  settings.env.behavior = reproc::env::empty;
  settings.env.extra = environment;
  if (!options.folder.empty()) settings.working_directory = options.folder.c_str();
  settings.deadline = options.time_limit;
  std::fflush(stdout);
  if (const std::error_code error = process.start(arguments, settings)) {
    throw Error(fmt::format("cannot run {}: {}", arguments.front(), error.message()));
  }
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  reproc::options settings;
  settings.redirect.in.type = reproc::redirect::discard;
  settings.redirect.err.type = options.capture_stderr ? reproc::redirect::stdout_ : reproc::redirect::parent;
  reproc::process process;
  start(process, arguments, options, std::move(settings));

  ProcessResult result;
  const auto keep = [&](reproc::stream, const std::uint8_t* bytes, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(bytes), size);
    result.output += text;
    if (result.output.size() > 3 * kKeptBytes) result.output.replace(kKeptBytes, kKeptBytes, "\n[...]\n");
    if (options.on_output) options.on_output(text);
    return std::error_code();
  };
  std::error_code error = reproc::drain(process, keep, reproc::sink::null);
  if (error != std::errc::timed_out) {
    std::tie(result.status, error) = process.wait(options.time_limit.count() > 0 ? reproc::deadline : reproc::infinite);
  }
  if (error) {
    result.timed_out = true;
    result.status = process
                        .stop({.first = {reproc::stop::terminate, std::chrono::seconds(2)},
                               .second = {reproc::stop::kill, reproc::infinite},
                               .third = {}})
                        .first;
  }
  return result;
}

int run_attached(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  reproc::options settings;
  settings.redirect.parent = true;
  reproc::process process;
  start(process, arguments, options, std::move(settings));
  return process.wait(reproc::infinite).first;
}

const char* fatal_signal(int status) {
  return status > kSignalled && status < kSignalled + 32 ? strsignal(status - kSignalled) : nullptr;
}

}  // namespace tw::cli
