#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/support/files.hpp"

namespace tw::cli {

struct SandboxOptions {
  std::string mode = "auto";  ///< "auto", "require" or "off".
  std::string user = {};      ///< If set, programs run as this user, and bubblewrap is not tried.
  std::uint64_t memory_mib = 2048;
  std::vector<fs::path> hidden = {};  ///< Folders to keep out of sight, even where they lie inside one that is seen.
};

/// One program to run on untrusted input. Under bubblewrap it sees the system's programs and these paths alone.
struct Confined {
  std::vector<std::string> command;
  fs::path output;  ///< A file for what it prints, in a folder that it cannot write.
  std::uint64_t cpu_seconds = 60;
  std::vector<fs::path> readable = {};
  std::vector<fs::path> writable = {};
  std::map<std::string, std::string> environment = {};  ///< It inherits nothing but the search paths.
  bool may_fork = true;
  bool on_gpu = false;  ///< It goes through the launcher, and sees the cards.
};

struct Ending {
  int status = 0;
  std::string limit;   ///< The limit that stopped it, as "the limit of ..."; empty if none did.
  std::string output;  ///< The beginning and the end of it.
};

/// Runs programs under limits of time, memory and output, and where it can, with no network and no view of our files.
class Sandbox {
 public:
  /// Finds or installs bubblewrap, and tries it. Throws Error if what the options demand cannot be had.
  explicit Sandbox(SandboxOptions options);

  bool has_bubblewrap() const { return !bubblewrap_.empty(); }
  bool switches_user() const { return !options_.user.empty(); }

  /// A sentence on how programs are confined, or on why they are not.
  std::string description() const;

  /// Throws Error if the program was not run, through no fault of its own.
  Ending run(const Confined& program) const;

 private:
  /// Empty if a trivial program runs, or else what went wrong.
  std::string trial() const;
  std::vector<std::string> bubblewrap_words(const Confined& program) const;

  SandboxOptions options_;
  std::string bubblewrap_;
  std::string why_not_;
};

/// The beginning and the end of a file that an untrusted program wrote; empty if it has become a link or a pipe.
std::string read_untrusted(const fs::path& file, std::size_t most_bytes);

/// The most that a program may print, or write to any one file.
inline constexpr std::uint64_t kMostFileBytes = std::uint64_t{64} << 20;

}  // namespace tw::cli
