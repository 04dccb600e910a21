#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cli/running/json.hpp"
#include "cli/support/files.hpp"

namespace tw::cli {

/// The recorded results of `tw bench --json`, from which every speed in the book comes.
class Speeds {
 public:
  explicit Speeds(const std::string& json)
      : rows_(parse_timings(json)), errors_(parse_errors(json)), provenance_(parse_provenance(json)) {}

  bool empty() const { return rows_.empty(); }
  /// Null if the row was not measured.
  const Timing* find(const std::string& id) const;
  const std::string& card() const { return provenance_.at("gpu"); }

  /// Markdown for the named rows. Three names stand for a sentence each: `sweep` for its median and worst,
  /// `geomean` for the geometric mean of the rows before it, and `provenance` for what was measured, and when.
  std::string table(const std::vector<std::string>& ids) const;

  /// Markdown for a row that compares errors: the worst ratios of each kernel, kind of work and deviation.
  std::string error_table(const std::string& id) const;

 private:
  std::string sweep() const;

  std::map<std::string, Timing> rows_;
  std::vector<ErrorRatios> errors_;
  std::map<std::string, std::string> provenance_;
};

/// Replaces what lies between each line `<!-- NAME WORD... -->` of `text` and the next `<!-- /NAME -->` with
/// `content(words)`. Markers in fenced code are only examples. `page` is for the error about a block left open.
std::string fill_blocks(const fs::path& page, const std::string& text, const std::string& name,
                        const std::function<std::string(const std::vector<std::string>&)>& content);

}  // namespace tw::cli
