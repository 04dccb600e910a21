#include "cli/review/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "cli/support/parallel.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

constexpr int kMostTimeouts = 3;  // An endless loop would otherwise take the time limit of every problem.

constexpr const char* kGemmTemplate = R"(#include "their_gemm.cu"  // Any main() in it is ignored.
#include <tw_review.hpp>

// C = A B, where A is m x k and B is k x n. The types are those of A and B, and of C.
void launch(const tw::review::Gemm<float, float>& p) { their_gemm(p.a, p.b, p.c, p.m, p.n, p.k); }

tw::review::GemmAdapter review_gemm() {
  tw::review::GemmAdapter adapter(launch);
  adapter.b = tw::review::kRowMajor;  // Or kColumnMajor; likewise .a and .c.
  adapter.multiples = {1, 1, 1};      // What m, n and k must be multiples of.
  adapter.strided = false;            // Whether it takes p.lda, p.ldb and p.ldc.
  adapter.scales = false;             // Whether it takes p.alpha and p.beta.
  return adapter;
}
)";

constexpr const char* kAttentionTemplate = R"(#include "their_attention.cu"  // Any main() in it is ignored.
#include <tw_review.hpp>

// O = softmax(p.scale Q K^T) V, on dense (batch, head, row, feature) tensors.
void launch(const tw::review::Attention<__half>& p) { their_attention(p.q, p.k, p.v, p.o, p.batch, p.heads, p.queries); }

tw::review::AttentionAdapter review_attention() {
  tw::review::AttentionAdapter adapter(launch);
  adapter.head_size = 64;
  adapter.multiple = 1;                   // What the lengths must be multiples of.
  adapter.mask = tw::review::kNoMask;     // Or kCausal; or kEitherMask, if it takes p.causal.
  adapter.unequal_lengths = false;        // Whether p.keys may differ from p.queries.
  return adapter;
}
)";

/// Splits off the text before the first `separator`.
std::string take(std::string& text, char separator) {
  const std::string first = text.substr(0, text.find(separator));
  text.erase(0, first.size() + 1);
  return first;
}

struct Problem {
  std::string name;
  int sms = 0;  ///< 0 for the card's.
};

/// What tw-sweep did, and what it wrote to its file; common/review/sweep_main.cpp describes that.
struct Answer {
  Run run;
  std::string text;
};

class Sweep {
 public:
  Sweep(Review& review, const Installation& installation, fs::path module, std::string operation, RunOptions options)
      : review_(review),
        tools_(installation.tools),
        module_(std::move(module)),
        operation_(std::move(operation)),
        options_(std::move(options)) {}

  void run() {
    if (!list_problems()) return;
    std::vector<Answer> answers(problems_.size());
    std::atomic<std::size_t> done = 0;
    std::atomic<int> timeouts = 0;
    ProgressLine progress;
    parallel_for(problems_.size(), [&](std::size_t i) {
      RunOptions options = options_;
      if (problems_[i].sms > 0 && !options.simulation.sm_count) options.simulation.sm_count = problems_[i].sms;
      answers[i] = timeouts < kMostTimeouts ? ask({std::to_string(i)}, options) : Answer{{}, "skipped"};
      if (std::ranges::count(answers[i].run.findings, "time-limit", &Finding::kind) > 0) ++timeouts;
      progress.show(fmt::format("simulated {} of {} problems", ++done, problems_.size()));
    });
    for (std::size_t i = 0; i < problems_.size(); ++i) record(i, answers[i]);
    if (std::ranges::all_of(review_.sweep, [](const Trial& trial) { return trial.result == "refused"; })) {
      review_.add(obstacle("all-refused", "The launcher refused every problem.",
                           "Say in the adapter what the sizes must be multiples of."));
    }
    compare(answers[0].run.launches);
  }

 private:
  Answer ask(const std::vector<std::string>& question, const RunOptions& options) const {
    const TemporaryFolder folder;
    std::vector<std::string> command{tools_ / "tw-sweep", folder.path() / "answer", operation_, module_};
    command.insert(command.end(), question.begin(), question.end());
    return {simulate(command, options), read_file_or_empty(folder.path() / "answer")};
  }

  bool list_problems() {
    Answer answer = ask({"list"}, options_);
    family_ = take(answer.text, '\n');
    if (family_.empty() || family_ == "bad-adapter") {
      review_.is_built = false;
      review_.output = answer.run.output;
      review_.add(obstacle("bad-adapter", family_.empty() ? "The adapter failed before any launch." : answer.text,
                           fmt::format("`./tw review --as {}` alone prints an adapter to start from.", operation_)));
      return false;
    }
    for (std::string& line : split_lines(answer.text)) {
      const int sms = leading_integer(take(line, ' '));
      problems_.push_back({line, sms});
    }
    return true;
  }

  void record(std::size_t index, Answer answer) {
    std::vector<Finding>& findings = answer.run.findings;
    const std::string result = take(answer.text, '\n');
    const bool has_cause = std::ranges::count(findings, Severity::kError, &Finding::severity) > 0;
    if (result.empty() && !has_cause) {
      findings.push_back({.kind = "program-failed", .message = "The launcher ended the program."});
    } else if (!result.empty() && result != "right" && result != "refused" && result != "skipped" &&
               (result != "launch-failed" || !has_cause)) {
      const std::string message = take(answer.text, '\n'), cure = take(answer.text, '\n');
      findings.push_back({.kind = result, .message = message, .cure = cure, .detail = answer.text});
    }
    std::vector<std::string> errors;
    for (Finding& finding : findings) {
      if (finding.severity == Severity::kError && std::ranges::count(errors, finding.kind) == 0)
        errors.push_back(finding.kind);
      finding.problems = {problems_[index].name};
      review_.add(finding);
    }
    review_.sweep.push_back({problems_[index].name, errors.empty() ? result : join(errors, ", ")});
    review_.add(answer.run.launches, index == 0);
    if (!trim(answer.run.output).empty())
      review_.output += fmt::format("{}:\n{}", problems_[index].name, indent(answer.run.output, 2));
  }

  /// Its module, and what it is in words.
  std::pair<const char*, const char*> capstone_for(bool has_descriptors) const {
    if (operation_ == "attention") {
      if (has_descriptors) return {"hopper_attention", "chapter 16's attention, in bf16"};
      return {"attention", "chapter 11's attention, in bf16"};
    }
    if (family_ == "fp32") return {"sgemm", "chapter 07's sgemm, with K-major A and B"};
    if (has_descriptors) return {"hopper_gemm", "chapter 15's GEMM, in bf16 with K-major A and B"};
    return {"mma_gemm", "chapter 09's GEMM, in bf16 with K-major A and B"};
  }

  void compare(const std::vector<Launch>& launches) {
    if (launches.empty() || !std::ranges::all_of(launches, &Launch::completed)) return;
    const bool has_descriptors =
        std::ranges::any_of(launches, [](const Launch& launch) { return !launch.descriptors.empty(); });
    const auto [module, capstone] = capstone_for(has_descriptors);
    const fs::path ours = tools_ / fmt::format("{}.so", module);
    RunOptions options = options_;
    options.simulation.arch = "90";
    Answer answer = fs::exists(ours) ? ask({"0", ours}, options) : Answer{};
    if (take(answer.text, '\n') == "right") {
      review_.comparison = {problems_[0].name, capstone, total_counters(launches), total_counters(answer.run.launches)};
    } else {
      review_.add({.kind = "no-comparison",
                   .severity = Severity::kNote,
                   .message = fs::exists(ours)
                                  ? "Our capstone did not run this problem, so there are no counters to compare."
                                  : "This copy of Tilewright has no capstone to compare the counters with."});
    }
  }

  Review& review_;
  fs::path tools_;
  fs::path module_;
  std::string operation_;
  RunOptions options_;
  std::string family_;
  std::vector<Problem> problems_;
};

}  // namespace

void sweep(Review& review, const Installation& installation, const fs::path& module, const std::string& operation,
           const RunOptions& options) {
  Sweep(review, installation, module, operation, options).run();
}

std::string adapter_template(const std::string& operation) {
  return operation == "gemm" ? kGemmTemplate : kAttentionTemplate;
}

}  // namespace tw::cli::review
