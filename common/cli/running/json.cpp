#include "cli/running/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/course/progress.hpp"

namespace tw::cli {
namespace {

using Json = nlohmann::ordered_json;

// A message may quote a line that is not UTF-8.
std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

std::string from_root(const fs::path& path) {
  const std::string relative = path.lexically_relative(checkout_root());
  return relative.starts_with("..") ? path.string() : relative;
}

Json describe(const Exercise& exercise, const std::string& status) {
  return {{"id", exercise.id},
          {"title", exercise.title},
          {"path", from_root(exercise.learner_file.parent_path())},
          {"status", status}};
}

Json describe(const Problem& problem) {
  return {{"kind", problem.kind},
          {"file", problem.file.empty() ? Json() : Json(from_root(problem.file))},
          {"line", problem.line == 0 ? Json() : Json(problem.line)},
          {"message", problem.message}};
}

template <class Value>
Value field(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<Value>() : Value();
}

}  // namespace

std::optional<SimulatorReport> parse_simulator_report(const std::string& text) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.contains("verdict")) return std::nullopt;
  SimulatorReport report{field<std::string>(json, "verdict"), {}, {}, {}};
  for (const Json& finding : field<Json>(json, "findings")) {
    auto& list = field<std::string>(finding, "severity") == "error" ? report.errors : report.warnings;
    list.push_back({field<std::string>(finding, "kind"), field<std::string>(finding, "message"),
                    field<std::string>(finding, "file"), field<int>(finding, "line")});
  }
  for (const Json& launch : field<Json>(json, "launches")) {
    for (const auto& [name, value] : launch.at("counters").items()) {
      if (!value.is_number()) continue;
      double& total = report.counters[name];
      total = name.starts_with("max_") ? std::max(total, value.get<double>()) : total + value.get<double>();
    }
  }
  return report;
}

std::map<std::string, Timing> parse_timings(const std::string& text) {
  std::map<std::string, Timing> timings;
  for (const Json& row : field<Json>(Json::parse(text, nullptr, false), "rows")) {
    timings[field<std::string>(row, "id")] = {field<double>(row, "flops"),      field<double>(row, "ours_us"),
                                              field<double>(row, "peer_us"),    field<std::string>(row, "peer"),
                                              field<std::string>(row, "work"),  field<double>(row, "bytes"),
                                              field<double>(row, "ours_error"), field<double>(row, "cublaslt_error")};
  }
  return timings;
}

std::vector<ErrorRatios> parse_errors(const std::string& text) {
  std::vector<ErrorRatios> errors;
  for (const Json& one : field<Json>(Json::parse(text, nullptr, false), "errors")) {
    errors.push_back({field<std::string>(one, "id"), field<std::string>(one, "kernel"), field<std::string>(one, "work"),
                      field<double>(one, "deviation"), field<double>(one, "ours_rms") / field<double>(one, "peer_rms"),
                      field<double>(one, "ours_max") / field<double>(one, "peer_max")});
  }
  return errors;
}

std::map<std::string, std::string> parse_provenance(const std::string& text) {
  const Json json = Json::parse(text, nullptr, false);
  std::map<std::string, std::string> provenance;
  for (const char* key : {"gpu", "cuda", "date", "commit"}) provenance[key] = field<std::string>(json, key);
  return provenance;
}

std::string list_as_json(const Selection& exercises) {
  Json list = Json::array();
  for (const Exercise* exercise : exercises) {
    Json entry = describe(*exercise, status_name(status_of(*exercise)));
    entry["file"] = from_root(exercise->learner_file);
    entry["arch"] = exercise->arch;
    entry["points"] = exercise->points;
    entry["task"] = exercise->task;
    list.push_back(entry);
  }
  return dump(list);
}

std::string outcomes_as_json(const std::vector<Outcome>& outcomes) {
  const char* statuses[] = {"passed", "failed", "incomplete"};
  Json list = Json::array();
  for (const Outcome& outcome : outcomes) {
    Json entry = describe(*outcome.exercise, statuses[static_cast<int>(outcome.verdict)]);
    entry["on"] = outcome.ran_on;
    entry["problem"] = outcome.passed() ? Json() : describe(outcome.problem);
    entry["warnings"] = Json::array();
    for (const Problem& warning : outcome.warnings) entry["warnings"].push_back(describe(warning));
    list.push_back(entry);
  }
  return dump(list);
}

}  // namespace tw::cli
