// tw-bench. `tw bench` explains the command line, and passes it on to this program.
#include <fmt/format.h>

#include <algorithm>

#include "bench/attention_rows.hpp"
#include "bench/fp8_contest.hpp"
#include "bench/gemm_contest.hpp"
#include "bench/library_gemm.hpp"
#include "bench/library_rows.hpp"
#include "bench/microscaled_contest.hpp"
#include "bench/runner.hpp"

namespace tw::bench {
namespace {

void append(std::vector<Row>& rows, const std::vector<Row>& more) { rows.insert(rows.end(), more.begin(), more.end()); }

// Sets what the cost model expects of each plan beside what it takes.
int compare_plans(const std::vector<GemmShape>& shapes) {
  constexpr int kFewRounds = 5;
  find_card();
  bool right = true;
  for (const auto& [form, problem] : shapes) {
    const std::vector<GemmPlan> plans = plans_for(form, problem);
    std::vector<Launcher> kernels(plans.size());
    for (int plan = 0; plan < std::ssize(plans); ++plan) kernels[plan] = LibraryGemm(plan);
    const std::vector<Outcome> outcomes = contest(form, kernels, problem, cublaslt_algorithms, kFewRounds);
    fmt::print("{}\n{:>4}  {:<56}{:>12}{:>12}{:>7}\n", describe({form, problem}), "plan", "", "model, us", "timed, us",
               "ratio");
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const Outcome& outcome = outcomes[i];
      right = right && outcome.fault.empty();
      fmt::print("{:>4}  {:<56}{:>12}{}\n", i, plans[i].description,
                 plans[i].microseconds > 0 ? fmt::format("{:.1f}", plans[i].microseconds) : "-",
                 outcome.fault.empty() ? fmt::format("{:>12.1f}{:>7.2f}", outcome.ours.median, outcome.ratio())
                                       : "  was not timed: " + outcome.fault);
    }
  }
  return right ? 0 : 1;
}

int bench(std::vector<std::string> words) {
  const bool plans = std::erase(words, "--plans") > 0;
  const ShapeOptions options{take_option(words, "--type").value_or("bf16"),
                             take_option(words, "--contiguous").value_or("KK")};
  Request request = take_request(words);
  if (plans) {
    if (words.empty() || !request.json.empty())
      throw UsageError("--plans takes shapes such as 512x512x4096, and no --json");
    std::vector<GemmShape> shapes(words.size());
    std::ranges::transform(words, shapes.begin(), [&](const std::string& word) { return parse_shape(word, options); });
    return compare_plans(shapes);
  }

  std::vector<Row> known = chapter_rows();
  append(known, library_rows());
  append(known, attention_rows());
  append(known, fp8_rows());
  append(known, microscaled_rows());
  for (const std::string& word : words) {
    if (word == "sweep") {
      append(request.rows, sweep_rows());
    } else if (looks_like_shape(word)) {
      request.rows.push_back(shape_row(word, parse_shape(word, options)));
    } else {
      request.rows.push_back(find_row(known, word, " sweep, and any shape such as 512x512x4096"));
    }
  }
  if (words.empty()) {
    request.rows = known;
    append(request.rows, sweep_rows());
  }
  return run(request);
}

}  // namespace
}  // namespace tw::bench

int main(int argc, char** argv) { return tw::bench::guarded_main(argc, argv, tw::bench::bench); }
