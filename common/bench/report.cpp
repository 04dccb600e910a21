#include "bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tw::bench {
namespace {

constexpr double kSuspiciousPeerShare = 0.8;

double to_hundredths(double value) { return std::round(100 * value) / 100; }

std::string summarise_errors(const Result& result) {
  Errors worst;
  for (const ErrorComparison& one : result.outcome.errors) {
    worst = {std::max(worst.rms, one.ours.rms / one.peer.rms), std::max(worst.max, one.ours.max / one.peer.max)};
  }
  return fmt::format("{}: over {} cases, our error is at worst {:.2f} (rms) and {:.2f} (largest) times that of {}.\n{}",
                     result.row.id, result.outcome.errors.size(), worst.rms, worst.max, result.row.peer,
                     result.outcome.fault);
}

std::string remarks(const Provenance& provenance, const Result& result) {
  const auto& [row, outcome] = result;
  if (!outcome.errors.empty()) return summarise_errors(result);
  if (!outcome.fault.empty()) return fmt::format("{} was not timed: {}\n", row.id, outcome.fault);
  std::string text;
  if (outcome.cublaslt_error > 0) {
    text += fmt::format("{}: the relative error against fp64 is {:.2e}, and cuBLASLt's is {:.2e}.\n", row.id,
                        outcome.ours_error, outcome.cublaslt_error);
  }
  if (!provenance.is_h100()) return text;
  if (outcome.ratio() < row.aim.floor) text += fmt::format("{} is below its floor of {:.2f}.\n", row.id, row.aim.floor);
  if (outcome.rate(outcome.peer) < kSuspiciousPeerShare * row.aim.peer_rate) {
    text += fmt::format("{}: {} reaches about {:.0f} {} on an H100 SXM. Is this card slower, busy or throttled?\n",
                        row.id, row.peer, row.aim.peer_rate, outcome.unit());
  }
  return text;
}

std::string summarise_goals(const std::vector<Result>& results) {
  std::string rows;
  for (const auto& [row, outcome] : results) {
    if (outcome.timed() && outcome.ratio() < row.aim.goal) rows += fmt::format(" {} ({:.2f})", row.id, row.aim.goal);
  }
  return rows.empty() ? "" : "Short of the goal in brackets:" + rows + ".\n";
}

std::string summarise_sweep(const std::vector<Result>& results) {
  std::vector<const Result*> sweep;
  for (const Result& result : results) {
    if (result.row.id.starts_with("sweep_") && result.outcome.fault.empty()) sweep.push_back(&result);
  }
  if (sweep.empty()) return {};
  std::ranges::sort(sweep, {}, [](const Result* result) { return result->outcome.ratio(); });
  const double median = (sweep[(sweep.size() - 1) / 2]->outcome.ratio() + sweep[sweep.size() / 2]->outcome.ratio()) / 2;
  return fmt::format("Over the sweep's {} shapes the median ratio is {:.2f}, and the worst {:.2f}, at {}.\n",
                     sweep.size(), median, sweep.front()->outcome.ratio(), sweep.front()->row.work);
}

}  // namespace

std::string format_table(const Provenance& provenance, const std::vector<Result>& results) {
  std::string table =
      fmt::format("{}, CUDA {}. Medians; +/- is half the range from the 10th to the 90th percentile.\n\n",
                  provenance.gpu, provenance.cuda);
  std::size_t id_width = 17;
  for (const Result& result : results) id_width = std::max(id_width, result.row.id.size() + 2);
  table += fmt::format("{:<{}}{:<30}{:>10}{:>7}{:>8}{:10}{:<20}{:>10}{:>7}{:>8}{:>7}\n", "id", id_width, "work",
                       "ours, us", "+/-", "rate", "", "peer", "peer, us", "+/-", "rate", "ratio");
  std::string notes;
  for (const Result& result : results) {
    const auto& [row, outcome] = result;
    notes += remarks(provenance, result);
    if (!outcome.timed()) continue;
    table += fmt::format("{:<{}}{:<30}{:>10.1f}{:>6.1f}%{:>8.1f} {:<9}{:<20}{:>10.1f}{:>6.1f}%{:>8.1f}{:>7.2f}\n",
                         row.id, id_width, row.work, outcome.ours.median, outcome.ours.spread_percent(),
                         outcome.rate(outcome.ours), outcome.unit(), row.peer, outcome.peer.median,
                         outcome.peer.spread_percent(), outcome.rate(outcome.peer), outcome.ratio());
  }
  if (provenance.is_h100()) notes += summarise_goals(results);
  notes += summarise_sweep(results);
  return notes.empty() ? table : table + "\n" + notes;
}

std::string format_json(const Provenance& provenance, const std::vector<Result>& results) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array();
  Json errors = Json::array();
  for (const auto& [row, outcome] : results) {
    for (const ErrorComparison& one : outcome.errors) {
      errors.push_back({{"id", row.id},
                        {"kernel", one.kernel},
                        {"work", one.work},
                        {"form", one.form},
                        {"deviation", one.deviation},
                        {"ours_rms", one.ours.rms},
                        {"ours_max", one.ours.max},
                        {"peer_rms", one.peer.rms},
                        {"peer_max", one.peer.max}});
    }
    if (!outcome.timed()) continue;
    rows.push_back({{"id", row.id},
                    {"work", row.work},
                    {"flops", outcome.flops},
                    {"bytes", outcome.bytes},
                    {"ours_us", to_hundredths(outcome.ours.median)},
                    {"ours_us_p10", to_hundredths(outcome.ours.low)},
                    {"ours_us_p90", to_hundredths(outcome.ours.high)},
                    {"peer", row.peer},
                    {"peer_us", to_hundredths(outcome.peer.median)},
                    {"peer_us_p10", to_hundredths(outcome.peer.low)},
                    {"peer_us_p90", to_hundredths(outcome.peer.high)}});
    if (outcome.cublaslt_error > 0) {
      rows.back()["ours_error"] = outcome.ours_error;
      rows.back()["cublaslt_error"] = outcome.cublaslt_error;
    }
  }
  const Json report = {{"version", 1},
                       {"gpu", provenance.gpu},
                       {"cuda", provenance.cuda},
                       {"date", provenance.date},
                       {"commit", provenance.commit},
                       {"rows", rows},
                       {"errors", errors}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tw::bench
