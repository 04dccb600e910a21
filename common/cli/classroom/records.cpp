#include "cli/classroom/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"

namespace tw::cli {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

std::string dump(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n"; }

void store(const fs::path& file, Json json) {
  json["version"] = kVersion;
  write_file(file, dump(json));
}

/// Nothing if the file is damaged.
template <class Read>
auto load(const fs::path& file, Read read) -> std::optional<decltype(read(Json()))> {
  try {
    const Json json = Json::parse(read_file(file));
    if (const int version = json.at("version"); version > kVersion) {
      throw Error(fmt::format("{} has version {} of its format, and this release reads up to {}. Update Tilewright.",
                              display_path(file), version, kVersion));
    }
    return read(json);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string stable_digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

HandoutRecord read_handout_record(const fs::path& file) {
  const auto record = load(file, [](const Json& json) {
    HandoutRecord read;
    json.at("wanted").get_to(read.choices.wanted);
    json.at("handed_out").get_to(read.choices.handed_out);
    json.at("released").get_to(read.choices.released);
    json.at("hints").get_to(read.choices.hints);
    json.at("whole").get_to(read.choices.whole);
    json.at("files").get_to(read.digests);
    return read;
  });
  if (!record)
    throw Error(display_path(file) + " is damaged. Restore it, or make a new hand-out and copy the work there.");
  return *record;
}

void write_handout_record(const fs::path& file, const HandoutRecord& record) {
  const HandoutChoices& choices = record.choices;
  store(file, {{"wanted", choices.wanted},
               {"handed_out", choices.handed_out},
               {"released", choices.released},
               {"hints", choices.hints},
               {"whole", choices.whole},
               {"files", record.digests}});
}

std::optional<std::uint64_t> read_seed(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  const auto seed = load(file, [](const Json& json) { return json.at("seed").get<std::uint64_t>(); });
  if (!seed) throw Error(display_path(file) + " is damaged. Delete it, and give the seed with --seed.");
  return seed;
}

void write_seed(const fs::path& file, std::uint64_t seed) { store(file, {{"seed", seed}}); }

std::optional<Mark> read_mark(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  const std::optional<Mark> mark = load(file, [](const Json& json) {
    const auto name = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
    Mark read{name == kStatusNames.end() ? Mark::Status::kUnmarked
                                         : static_cast<Mark::Status>(name - kStatusNames.begin())};
    json.at("feedback").get_to(read.feedback);
    json.at("test_cases").get_to(read.test_cases);
    json.at("launches").get_to(read.launches);
    json.at("watched_calls").get_to(read.watched_calls);
    return read;
  });
  return mark && mark->status != Mark::Status::kUnmarked ? mark : std::nullopt;
}

void write_mark(const fs::path& file, const Mark& mark) {
  store(file, {{"status", kStatusNames[static_cast<int>(mark.status)]},
               {"feedback", mark.feedback},
               {"test_cases", mark.test_cases},
               {"launches", mark.launches},
               {"watched_calls", mark.watched_calls}});
}

std::string gradescope_results(const Sheet& sheet) {
  Json tests = Json::array();
  for (const Sheet::Row& row : sheet.rows) {
    tests.push_back({{"number", row.exercise->id},
                     {"name", row.exercise->title},
                     {"score", row.points()},
                     {"max_score", row.exercise->points},
                     {"status", row.mark.passed() ? "passed" : "failed"},
                     {"output", row.mark.feedback},
                     {"output_format", "text"},
                     {"extra_data", {{"status", row.status()}}}});
  }
  // Our own output names the seed.
  return dump({{"score", sheet.points()},
               {"stdout_visibility", "hidden"},
               {"extra_data", {{"version", kVersion}}},
               {"tests", tests}});
}

}  // namespace tw::cli
