#pragma once

#include <cstdint>
#include <optional>

#include "cli/classroom/handout_plan.hpp"
#include "cli/classroom/mark.hpp"

/// The JSON that hand-outs and marks are stored in. Each file has a version, and a later release must read this one's.
/// Readers throw Error for a file of a later version than they know.
namespace tw::cli {

/// 64-bit FNV-1a. Unlike digest(), it is the same in every build, so it can be stored.
std::string stable_digest(std::string_view text);

struct HandoutRecord {
  HandoutChoices choices;
  Files digests;  ///< Of each file as we last wrote it.
};

HandoutRecord read_handout_record(const fs::path& file);
void write_handout_record(const fs::path& file, const HandoutRecord& record);

/// Nothing if there is no such file.
std::optional<std::uint64_t> read_seed(const fs::path& file);
void write_seed(const fs::path& file, std::uint64_t seed);

/// Nothing if the file is absent or damaged.
std::optional<Mark> read_mark(const fs::path& file);
void write_mark(const fs::path& file, const Mark& mark);

/// Gradescope's results.json.
std::string gradescope_results(const Sheet& sheet);

}  // namespace tw::cli
