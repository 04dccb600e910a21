#include <nlohmann/json.hpp>

#include "check/anatomy/anatomy.hpp"
#include "runtime/report.hpp"

namespace tw::sim {
namespace {

using Json = nlohmann::json;

Json json_of(const SourceLine& source) { return {{"file", source.file}, {"line", source.line}}; }

Json json_of(Dim3 extent) { return {extent.x, extent.y, extent.z}; }

Json json_of(const Counters& counters) {
  Json object = Json::object();
  for (const auto& [name, count] : counters) object[name] = count;
  return object;
}

void add_profile(Json& object, const Profile& profile) {
  object["counters"] = json_of(profile.counters);
  object["instructions"] = json_of(profile.instructions);
}

Json json_of(const Place& place) {
  Json object = json_of(place.source);
  object["instruction"] = place.instruction;
  if (place.caller.line != 0) object["caller"] = json_of(place.caller);
  return object;
}

Json json_of(const std::vector<BarrierSummary::Party>& parties) {
  Json array = Json::array();
  for (const auto& [who, place] : parties) array.emplace_back(json_of(place))["who"] = who;
  return array;
}

void add_anatomy(Json& object, const AnatomySummary& anatomy) {
  object["barriers"] = object["descriptors"] = object["costs"] = Json::array();
  for (const BarrierSummary& barrier : anatomy.barriers) {
    Json& entry = object["barriers"].emplace_back();
    entry["kind"] = barrier.kind;
    entry["name"] = barrier.name;
    entry["count"] = barrier.count;
    entry["phases"] = barrier.phases;
    entry["bytes"] = barrier.bytes;
    entry["arrivals"] = json_of(barrier.arrivals);
    entry["copies"] = json_of(barrier.copies);
    entry["waits"] = json_of(barrier.waits);
    entry["guards"] = barrier.guards;
  }
  for (const Description& description : anatomy.descriptions) {
    Json& entry = object["descriptors"].emplace_back();
    entry["kind"] = description.kind;
    entry["text"] = description.text;
    for (const Place& place : description.places) entry["places"].push_back(json_of(place));
  }
  constexpr std::array kRequests{"shared_load", "shared_store", "global_load", "global_store"};
  for (const Cost& cost : anatomy.costs) {
    Json& entry = object["costs"].emplace_back(json_of(cost.place));
    entry["request"] = kRequests[static_cast<size_t>(cost.request)];
    entry["requests"] = cost.requests;
    entry["spent"] = cost.spent;
    entry["wasted"] = cost.wasted;
  }
}

Json launch_object(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result) {
  Json object;
  object["kernel"] = demangled(kernel);
  object["symbol"] = kernel;
  object["grid"] = json_of(config.grid);
  object["cluster"] = json_of(config.cluster);
  object["block"] = json_of(config.block);
  object["dynamic_shared_bytes"] = config.dynamic_shared_bytes;
  object["completed"] = result.outcome == Outcome::kCompleted;
  return object;
}

/// A path or an assertion's text need not be UTF-8.
std::string one_line(const Json& object) { return object.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string finding_json(const Finding& finding) {
  Json object = json_of(finding.source);
  object["kind"] = finding.kind;
  object["severity"] = finding.severity == Severity::kError ? "error" : "warning";
  object["message"] = finding.message;
  object["cure"] = finding.cure;
  object["kernel"] = demangled(finding.kernel);
  object["count"] = finding.count;
  object["text"] = finding_text(finding);
  object["sites"] = Json::array();
  for (const Site& site : finding.sites) {
    Json entry = json_of(site.source);
    entry["what"] = site.what;
    entry["instruction"] = site.instruction;
    entry["frames"] = Json::array();
    for (const SourceLine& frame : site.frames) entry["frames"].push_back(json_of(frame));
    object["sites"].push_back(std::move(entry));
  }
  return one_line(object);
}

std::string brief_launch_json(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result) {
  Json object = launch_object(kernel, config, result);
  Counters counters = result.total.counters;
  std::erase_if(counters, [](const auto& counter) { return counter.second == 0; });
  object["counters"] = json_of(counters);
  return one_line(object);
}

std::string launch_json(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result,
                        const AnatomySummary* anatomy) {
  Json object = launch_object(kernel, config, result);
  if (anatomy != nullptr) add_anatomy(object, *anatomy);
  add_profile(object, result.total);
  object["lines"] = Json::array();
  for (const auto& [source, profile] : result.lines) {
    Json entry = json_of(source);
    add_profile(entry, profile);
    object["lines"].push_back(std::move(entry));
  }
  object["waits"] = Json::array();
  for (const auto& [source, opcodes] : result.waits) {
    Json entry = json_of(source);
    entry["instructions"] = opcodes;
    object["waits"].push_back(std::move(entry));
  }
  return one_line(object);
}

}  // namespace tw::sim
