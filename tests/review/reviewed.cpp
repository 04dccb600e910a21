#include "reviewed.hpp"

#include <algorithm>
#include <set>

namespace tw::cli {

std::string subject(const std::string& name) { return checkout_root() / "tests/review/subjects" / name; }

int marked_line(const std::string& name, const std::string& mark) {
  const std::string source = read_file(subject(name));
  const std::size_t at = source.find("mark: " + mark);
  REQUIRE(at != std::string::npos);
  return 1 + static_cast<int>(std::count(source.data(), source.data() + at, '\n'));
}

ProcessResult run_review(std::vector<std::string> arguments, const ProcessOptions& options) {
  arguments.insert(arguments.begin(), {build_folder() / "bin/tw", "review"});
  return run_process(arguments, options);
}

Reviewed::Reviewed(std::vector<std::string> arguments, const ProcessOptions& options) {
  const TemporaryFolder folder;
  arguments.insert(arguments.begin(), {"--json", folder.path() / "report.json"});
  const ProcessResult result = run_review(arguments, options);
  status = result.status;
  text = result.output;
  json = Json::parse(read_file_or_empty(folder.path() / "report.json"), nullptr, false);
  REQUIRE_MESSAGE(json.is_object(), text);
}

std::string Reviewed::error_kinds() const {
  std::set<std::string> kinds;
  for (const Json& one : json["findings"]) {
    if (one["severity"] == "error") kinds.insert(one["kind"].get<std::string>());
  }
  return join({kinds.begin(), kinds.end()}, " ");
}

const Json& Reviewed::finding(const std::string& kind) const {
  const Json& all = json["findings"];
  const auto found = std::ranges::find_if(all, [&](const Json& one) { return one["kind"] == kind; });
  REQUIRE_MESSAGE((found != all.end()), ("no " + kind + " in\n" + text));
  return *found;
}

const Json& Reviewed::kernel(const std::string& name) const {
  const Json& all = json["kernels"];
  const auto found =
      std::ranges::find_if(all, [&](const Json& one) { return one["name"].get<std::string>().starts_with(name); });
  REQUIRE_MESSAGE((found != all.end()), ("no " + name + " in\n" + text));
  return *found;
}

}  // namespace tw::cli
