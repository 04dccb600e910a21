#include "cli/review/review.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

/// Which of two accesses comes first depends on the schedule.
std::set<SourceLine> lines_of(const Finding& finding) {
  std::set<SourceLine> lines{finding.source};
  for (const Site& site : finding.sites) lines.insert(site.source);
  return lines;
}

bool is_repeat(const Finding& known, const Finding& finding) {
  if (known.kind != finding.kind || known.kernel != finding.kernel || lines_of(known) != lines_of(finding))
    return false;
  return !finding.problems.empty() || known.message == finding.message;  // A sweep's messages name the sizes.
}

std::uint64_t length_of(const Launch& launch) {
  const auto instructions = launch.counters.find("warp_instructions");
  return instructions == launch.counters.end() ? 0 : instructions->second;
}

}  // namespace

void Review::add(Finding finding) {
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) { return is_repeat(other, finding); });
  if (known == findings.end()) {
    findings.insert(std::ranges::upper_bound(findings, finding.severity, {}, &Finding::severity), std::move(finding));
    return;
  }
  for (const std::string& problem : finding.problems) {
    if (std::ranges::count(known->problems, problem) == 0) known->problems.push_back(problem);
  }
}

void Review::add(const std::vector<Launch>& more, bool describes) {
  launches += more.size();
  for (const Launch& launch : more) {
    auto kernel = std::ranges::find(kernels, launch.symbol, &Kernel::symbol);
    if (kernel == kernels.end()) continue;  // From a library that was built elsewhere.
    ++kernel->launches;
    if (launch.is_repeat) continue;
    if (!kernel->launch || (describes && length_of(launch) > length_of(*kernel->launch))) kernel->launch = launch;
  }
}

std::size_t Review::count(Severity severity) const {
  return std::ranges::count_if(
      findings, [severity](const Finding& finding) { return finding.severity == severity && !finding.stops_review; });
}

std::string Review::verdict() const {
  if (count(Severity::kError) > 0) return "faulty";
  return std::ranges::any_of(findings, &Finding::stops_review) ? "incomplete" : "clean";
}

ExitCode Review::exit_code() const {
  if (!is_built) return kBadUsage;
  if (verdict() == "incomplete") return kCannotTell;
  return verdict() == "faulty" ? kFailed : kGood;
}

std::string kernel_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> whole(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (whole) return whole.get();
  // The library refuses names as long as CUTLASS's. They begin with their scopes, each after its length.
  std::vector<std::string> scopes;
  std::string_view rest = std::string_view(symbol).substr(symbol.starts_with("_ZN") ? 3 : 2);
  for (int length = 0; (length = leading_integer(rest)) > 0;) {
    rest.remove_prefix(std::to_string(length).size());
    rest.remove_prefix(scopes.emplace_back(rest.substr(0, length)).size());
  }
  return scopes.empty() ? symbol : join(scopes, "::") + (rest.starts_with('I') ? "<...>" : "");
}

Finding obstacle(std::string kind, std::string message, std::string cure) {
  return {.kind = std::move(kind), .message = std::move(message), .cure = std::move(cure), .stops_review = true};
}

Counters total_counters(const std::vector<Launch>& launches) {
  Counters total{{"launches", launches.size()}};
  for (const Launch& launch : launches) {
    for (const auto& [name, count] : launch.counters)
      total[name] = name.starts_with("max_") ? std::max(total[name], count) : total[name] + count;
  }
  return total;
}

}  // namespace tw::cli::review
