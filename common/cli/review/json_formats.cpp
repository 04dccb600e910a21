// Both formats that are JSON, in one file because the library is slow to compile.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/review/document.hpp"
#include "cli/review/formats.hpp"
#include "cli/support/unicode.hpp"

namespace tw::cli::review {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostOutputBytes = 1 << 16;  // From each end.

/// In ASCII, so that no source text can act on a terminal that shows it.
std::string dumped(const Json& value) { return value.dump(2, ' ', true, Json::error_handler_t::replace) + "\n"; }

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json line_json(const SourceLine& source) {
  return {{"file", source.file.empty() ? "" : display_path(source.file)}, {"line", source.line}};
}

Json site_json(const Site& site) {
  Json object = line_json(site.source);
  object["caller"] = site.caller.file.empty() ? Json() : line_json(site.caller);
  object["what"] = site.what;
  object["instruction"] = site.instruction;
  return object;
}

Json lesson_json(const std::optional<Lesson>& lesson, const fs::path& chapters) {
  if (!lesson) return {};
  return {{"chapter", lesson->folder.substr(0, 2)},
          {"section", lesson->section},
          {"file", display_path(lesson->file(chapters))}};
}

Json finding_json(const Finding& finding, const fs::path& chapters) {
  Json object{{"kind", finding.kind}, {"severity", name_of(finding.severity)}};
  object.update(line_json(finding.source));
  object["message"] = finding.message;
  object["cure"] = finding.cure;
  object["kernel"] = finding.kernel;
  object["sites"] = array_of(finding.sites, site_json);
  object["detail"] = finding.detail;
  object["problems"] = finding.problems;
  object["stops_review"] = finding.stops_review;
  object["lesson"] = lesson_json(lesson_for(finding), chapters);
  return object;
}

Json barrier_json(const Barrier& barrier) {
  return {{"kind", barrier.kind},
          {"name", barrier.name},
          {"count", barrier.count},
          {"phases", barrier.phases},
          {"bytes", barrier.bytes},
          {"arrivals", array_of(barrier.arrivals, site_json)},
          {"copies", array_of(barrier.copies, site_json)},
          {"waits", array_of(barrier.waits, site_json)},
          {"guards", barrier.guards}};
}

Json launch_json(const Launch& launch, const fs::path& chapters) {
  const auto descriptor_json = [](const Descriptor& descriptor) {
    return Json{{"kind", descriptor.kind}, {"text", descriptor.text}, {"uses", array_of(descriptor.uses, site_json)}};
  };
  const auto cost_json = [&](const Cost& cost) {
    Json object = site_json(cost.site);
    object.erase("what");
    object.update({{"kind", cost.kind()}, {"requests", cost.requests}, {"spent", cost.spent}, {"wasted", cost.wasted}});
    object["lesson"] = lesson_json(lesson_for(cost), chapters);
    return object;
  };
  return {{"grid", launch.grid},
          {"cluster", launch.cluster},
          {"block", launch.block},
          {"dynamic_shared_bytes", launch.dynamic_shared_bytes},
          {"completed", launch.completed},
          {"counters", launch.counters},
          {"barriers", array_of(launch.barriers, barrier_json)},
          {"descriptors", array_of(launch.descriptors, descriptor_json)},
          {"costs", array_of(launch.costs, cost_json)}};
}

Json kernel_json(const Kernel& kernel, const fs::path& chapters) {
  Json object{{"name", kernel.name}, {"symbol", kernel.symbol}};
  object.update(line_json(kernel.source));
  object.update({{"registers", kernel.registers},
                 {"stack_bytes", kernel.stack_bytes},
                 {"spill_store_bytes", kernel.spill_store_bytes},
                 {"spill_load_bytes", kernel.spill_load_bytes},
                 {"static_shared_bytes", kernel.static_shared_bytes},
                 {"launches", kernel.launches}});
  object["occupancy"] = nullptr;
  if (const auto& fit = kernel.occupancy) {
    object["occupancy"] = {
        {"blocks", fit->blocks}, {"warps", fit->warps}, {"most_warps", fit->most_warps}, {"limits", fit->limits}};
  }
  object["launch"] = kernel.launch ? launch_json(*kernel.launch, chapters) : Json();
  return object;
}

/// SARIF reads braces as placeholders, and brackets as links.
Json sarif_message(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

Json sarif_location(const SourceLine& source) {
  const fs::path path = display_path(source.file);
  Json place;
  place["artifactLocation"]["uri"] = (path.is_absolute() ? "file://" : "") + uri_path(path.string());
  if (path.is_relative()) place["artifactLocation"]["uriBaseId"] = "SRCROOT";
  if (source.line > 0) place["region"]["startLine"] = source.line;
  return {{"physicalLocation", place}};
}

/// Code scanning drops a result with no location, so one about the whole program points at its first file.
Json sarif_result(const Finding& finding, const Review& review) {
  std::string text = finding.message;
  if (!finding.problems.empty()) text += "\nWith " + finding.problems.front() + ".";
  for (const std::string& part : {finding.detail, finding.cure}) text += part.empty() ? "" : "\n" + part;
  Json result{{"ruleId", finding.kind}, {"level", name_of(finding.severity)}, {"message", sarif_message(text)}};
  result["locations"].push_back(
      sarif_location(finding.source.file.empty() ? SourceLine{review.files[0], 1} : finding.source));
  const auto relate = [&](const SourceLine& source, const std::string& what) {
    if (source.file.empty()) return;
    Json location = sarif_location(source);
    location["id"] = result["relatedLocations"].size();
    location["message"] = sarif_message(what);
    result["relatedLocations"].push_back(location);
  };
  for (const Site& site : finding.sites) {
    relate(site.source, site.what.empty() ? site.instruction : site.what + ": " + site.instruction);
    relate(site.caller, "called from here");
  }
  return result;
}

/// The findings, and the costliest lines as notes.
std::vector<Finding> sarif_findings(const Review& review) {
  std::vector<Finding> findings = review.findings;
  for (const Kernel& kernel : review.kernels) {
    if (!kernel.launch) continue;
    for (const Cost& cost : shown_costs(*kernel.launch)) {
      findings.push_back(
          {cost.kind(), Severity::kNote, waste_of(cost), cure_for(cost), cost.site.source, kernel.name, {cost.site}});
    }
  }
  return findings;
}

}  // namespace

std::string as_json(const Review& review, const fs::path& chapters) {
  Json report{{"version", 1}, {"verdict", review.verdict()}};
  report["files"] = array_of(review.files, [](const std::string& file) { return display_path(file); });
  report["target"] = review.target;
  report["arch"] = review.card;
  report["findings"] = array_of(review.findings, [&](const Finding& one) { return finding_json(one, chapters); });
  report["kernels"] = array_of(review.kernels, [&](const Kernel& one) { return kernel_json(one, chapters); });
  report["sweep"] =
      array_of(review.sweep, [](const Trial& one) { return Json{{"problem", one.problem}, {"result", one.result}}; });
  report["comparison"] = nullptr;
  if (const auto& both = review.comparison) {
    report["comparison"] = {
        {"problem", both->problem}, {"capstone", both->capstone}, {"theirs", both->theirs}, {"ours", both->ours}};
  }
  std::string output = review.output;
  if (output.size() > 2 * kMostOutputBytes)
    output.replace(kMostOutputBytes, output.size() - 2 * kMostOutputBytes, "\n[...]\n");
  report["output"] = output;
  return dumped(report);
}

std::string as_sarif(const Review& review, const fs::path& chapters) {
  Json run;
  run["tool"]["driver"] = {{"name", "tw review"}, {"rules", Json::array()}};
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + uri_path((fs::current_path() / "").string());
  run["invocations"].push_back(
      {{"executionSuccessful", std::ranges::none_of(review.findings, &Finding::stops_review)}});
  run["results"] = Json::array();
  std::set<std::string> kinds;
  for (const Finding& finding : sarif_findings(review)) {
    run["results"].push_back(sarif_result(finding, review));
    if (!kinds.insert(finding.kind).second) continue;
    Json rule{{"id", finding.kind}};
    if (const auto lesson = lesson_for(finding)) {
      rule["help"] = sarif_message("See Tilewright's " + lesson->title() + ".");
      rule["helpUri"] = "file://" + uri_path(lesson->file(chapters).string()) + lesson->anchor();
    }
    run["tool"]["driver"]["rules"].push_back(rule);
  }
  return dumped(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", Json::array({run})}});
}

std::string uri_path(std::string_view path) {
  std::string encoded;
  for (const unsigned char c : path) {
    const bool is_plain = std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

}  // namespace tw::cli::review
