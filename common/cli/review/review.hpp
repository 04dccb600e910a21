#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

/// `tw review`. This file holds all that a review has learnt; every format is written from it.
namespace tw::cli::review {

struct SourceLine {
  std::string file = {};  ///< Absolute; empty if there is no line to point at.
  int line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

/// Something that happens at a line: an access of a finding, an arrival at a barrier, the use of a descriptor.
struct Site {
  SourceLine source = {};
  SourceLine caller = {};  ///< Where the function around `source` was inlined, if it was.
  std::string what = {};
  std::string instruction = {};
  bool operator==(const Site&) const = default;
};

enum class Severity : std::uint8_t { kError, kWarning, kNote };

inline std::string name_of(Severity severity) {
  return std::array{"error", "warning", "note"}[static_cast<std::size_t>(severity)];
}

struct Finding {
  std::string kind;
  Severity severity = Severity::kError;
  std::string message;
  std::string cure = {};
  SourceLine source = {};
  std::string kernel = {};
  std::vector<Site> sites = {};
  std::string detail = {};                 ///< Preformatted, such as a map of the wrong elements.
  std::vector<std::string> problems = {};  ///< Those of a sweep that showed it.
  bool stops_review = false;               ///< It is no fault of the kernel, but the reason that we cannot tell.
};

struct Barrier {
  std::string kind;
  std::string name;
  std::uint64_t count = 0;
  std::uint64_t phases = 0;
  std::vector<std::uint64_t> bytes;
  std::vector<Site> arrivals, copies, waits;
  std::vector<std::string> guards;
};

struct Descriptor {
  std::string kind;
  std::string text;
  std::vector<Site> uses;
};

/// What the requests at one place cost: wavefronts of shared memory, or sectors of global memory.
struct Cost {
  Site site;
  bool is_shared = false;
  std::uint64_t requests = 0, spent = 0, wasted = 0;

  std::string kind() const { return is_shared ? "bank-conflicts" : "wasted-sectors"; }
};

using Counters = std::map<std::string, std::uint64_t>;
using Extent = std::array<std::uint64_t, 3>;

inline std::uint64_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

struct Launch {
  std::string symbol;
  Extent grid = {}, cluster = {}, block = {};
  std::uint64_t dynamic_shared_bytes = 0;
  bool completed = false;
  bool is_repeat = false;  ///< Of an earlier launch's kernel and shape. It has counters, and no more.
  Counters counters;
  std::vector<Barrier> barriers;
  std::vector<Descriptor> descriptors;
  std::vector<Cost> costs;
};

struct Occupancy {
  int blocks = 0;  ///< On one SM, like the next two.
  int warps = 0;
  int most_warps = 0;
  std::vector<std::string> limits;  ///< What there is no room for another block in.
};

struct Kernel {
  std::string symbol;
  std::string name;
  SourceLine source = {};
  int registers = 0;
  int stack_bytes = 0, spill_store_bytes = 0, spill_load_bytes = 0;
  int static_shared_bytes = 0;
  std::uint64_t launches = 0;
  std::optional<Launch> launch = {};  ///< The one that is described: the longest.
  std::optional<Occupancy> occupancy = {};
};

/// One problem of a sweep.
struct Trial {
  std::string problem;
  std::string result;  ///< "right", "refused", "skipped", or the kinds of its errors.
};

/// The counters of one call of their launcher and of ours.
struct Comparison {
  std::string problem;
  std::string capstone;
  Counters theirs, ours;
};

struct Review {
  std::vector<std::string> files;
  std::string target;     ///< Such as "sm_90a".
  std::string card = {};  ///< The simulated one: "80", "90" or "100".
  bool is_built = false;  ///< False if the input is at fault before anything could run.
  std::vector<Finding> findings = {};
  std::vector<Kernel> kernels = {};
  std::uint64_t launches = 0;  ///< Including those of a library's kernels, which ptxas did not see here.
  std::vector<Trial> sweep = {};
  std::optional<Comparison> comparison = {};
  std::string output = {};  ///< What the program printed.

  /// Adds a finding, unless one of its kind is known at its lines; that one then gains its problems.
  void add(Finding finding);
  /// Counts the launches. With `describes`, the longest of each kernel is kept.
  void add(const std::vector<Launch>& more, bool describes);

  /// Leaves out the reasons that we cannot tell.
  std::size_t count(Severity severity) const;
  /// "clean", "faulty" or "incomplete". An error is certain however the run ended, so it outranks the last.
  std::string verdict() const;
  ExitCode exit_code() const;
};

/// A kernel's name as its author wrote it. A name that is not mangled stays as it is.
std::string kernel_name(const std::string& symbol);

/// A reason that the review cannot tell.
Finding obstacle(std::string kind, std::string message, std::string cure);

/// Over all of `launches`; of a `max_` counter, the largest.
Counters total_counters(const std::vector<Launch>& launches);

}  // namespace tw::cli::review
