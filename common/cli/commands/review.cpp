#include "cli/review/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/review/compilation.hpp"
#include "cli/review/formats.hpp"
#include "cli/review/occupancy.hpp"
#include "cli/review/sweep.hpp"
#include "cli/support/report_file.hpp"
#include "cli/support/terminal.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using namespace review;
using Words = std::vector<std::string>;

constexpr std::uint64_t kDefaultSeconds = 120, kMostSeconds = 1'000'000;

struct Output {
  const char* option;
  std::string (*format)(const Review&, const fs::path&);
  std::string file = {};  ///< "-" for stdout.
};

struct ReviewArguments {
  std::array<Output, 3> outputs{{{"--json", as_json}, {"--sarif", as_sarif}, {"--html", as_html}}};
  std::string operation;
  SimulationOptions simulation{.quiet = true};
  std::optional<std::uint64_t> seconds;
  Words for_nvcc;
  Words for_program;
};

/// Whatever is not one of `options` is nvcc's, up to a `--`.
Words sift(ReviewArguments& arguments, const std::vector<Option>& options, const Words& words) {
  const auto end = std::ranges::find(words, "--");
  if (end != words.end()) arguments.for_program.assign(end + 1, words.end());
  Words own;
  for (auto word = words.begin(); word != end; ++word) {
    const bool has_next = word + 1 != end;
    const std::string name = word->substr(0, word->find('='));
    const bool is_own = name.starts_with('-') && std::ranges::count(options, name, &Option::name) > 0;
    Words& into = is_own || name == "--help" || name == "-h" ? own : arguments.for_nvcc;
    into.push_back(*word);
    // `--json FILE.cu` must not overwrite the file under review.
    const bool is_output = std::ranges::count(arguments.outputs, *word, &Output::option) > 0;
    if (is_output && (!has_next || is_source(word[1]) || (word[1].starts_with('-') && word[1] != "-"))) {
      into.emplace_back("-");
    } else if (has_next && (is_own ? name == *word : takes_value(*word))) {
      into.push_back(*++word);
    }
  }
  return own;
}

void check_usage(const ReviewArguments& arguments) {
  if (std::ranges::count(arguments.outputs, "-", &Output::file) > 1)
    throw Error("only one of --json, --sarif and --html can go to stdout; give the others a file");
  if (!arguments.operation.empty() && !arguments.for_program.empty())
    throw Error("with --as no main() runs, so nothing reads the arguments after --");
  const auto require_range = [](const char* option, const std::optional<std::uint64_t>& value, std::uint64_t most) {
    if (value && (*value == 0 || *value > most)) throw Error(fmt::format("{} must be from 1 to {}", option, most));
  };
  require_range("--time-limit", arguments.seconds, kMostSeconds);
  require_range("--sms", arguments.simulation.sm_count, 1024);
  require_range("--memory-limit", arguments.simulation.memory_limit_mib, 1 << 20);
  for (const Output& output : arguments.outputs) {
    if (is_source(output.file))
      throw Error(fmt::format("{} would overwrite the source file {}", output.option, output.file));
    if (!output.file.empty() && output.file != "-") require_writable(output.file);
  }
}

void run_program(Review& review, const fs::path& program, Words command, const RunOptions& options) {
  command.insert(command.begin(), program);
  const Run run = simulate(command, options);
  for (const Finding& finding : run.findings) review.add(finding);
  review.add(run.launches, true);
  review.output = run.output;
  if (run.launches.empty() && review.verdict() == "clean") {
    review.add(obstacle("no-launch", "The program launched no kernel, so nothing was checked.",
                        "If it needs arguments, give them after --."));
  }
}

Review examine(const ReviewArguments& arguments, const Flags& flags, const Installation& installation) {
  Review review{.files = flags.sources, .target = ""};
  const TemporaryFolder folder;
  ProgressLine progress;
  progress.show("compiling");
  const auto built = build(review, installation, flags, arguments.simulation.arch,
                           arguments.operation.empty() ? Product::kProgram : Product::kModule, folder.path());
  if (!built) return review;

  RunOptions options{arguments.simulation, std::chrono::seconds(arguments.seconds.value_or(kDefaultSeconds))};
  options.simulation.arch = review.card;
  options.simulation.libraries = installation.simulator;
  progress.show(fmt::format("simulating, for at most {} s", options.time_limit.count()));
  if (arguments.operation.empty()) {
    run_program(review, *built, arguments.for_program, options);
  } else {
    sweep(review, installation, *built, arguments.operation, options);
  }
  add_occupancy(review);
  return review;
}

int run_review(const ReviewArguments& arguments) {
  if (!arguments.operation.empty() && arguments.for_nvcc.empty()) {
    fmt::print("{}", adapter_template(arguments.operation));
    return kGood;
  }
  const Flags flags = read_flags(arguments.for_nvcc);
  check_usage(arguments);
  const Installation installation = find_installation();
  const Review review = examine(arguments, flags, installation);

  const auto* to_stdout = std::ranges::find(arguments.outputs, "-", &Output::file);
  for (const Output& output : arguments.outputs) {
    if (!output.file.empty() && &output != to_stdout)
      write_report(output.file, output.format(review, installation.chapters));
  }
  if (to_stdout != arguments.outputs.end()) fmt::print("{}", to_stdout->format(review, installation.chapters));
  if (!review.is_built || to_stdout == arguments.outputs.end())
    fmt::print(review.is_built ? stdout : stderr, "{}", as_text(review, installation.chapters));
  return review.exit_code();
}

}  // namespace

Command review_command() {
  const auto arguments = std::make_shared<ReviewArguments>();
  SimulationOptions& simulation = arguments->simulation;
  auto& [json, sarif, html] = arguments->outputs;
  const std::vector<Option> options{
      {"--as",
       &arguments->operation,
       "Sweep awkward shapes through an adapter; with no file, print one to start from",
       "OPERATION",
       {"gemm", "attention"}},
      {json.option, &json.file, "Write the report as JSON; with no file, to stdout in place of the text", "FILE"},
      {sarif.option, &sarif.file, "The same in SARIF 2.1.0", "FILE"},
      {html.option, &html.file, "The same as one page, with annotated source", "FILE"},
      {"--arch",
       &simulation.arch,
       "The GPU to simulate (default: the one that nvcc's flags name, or 90)",
       "SM",
       {"80", "90", "100"}},
      {"--seed", &simulation.seed, "Pick another schedule", "N"},
      {"--sms", &simulation.sm_count, "The number of SMs (default: the real card's)", "N"},
      {"--time-limit", &arguments->seconds,
       "Stop the program after this long, and report what was found (default: 120)", "SECONDS"},
      {"--memory-limit", &simulation.memory_limit_mib, "Give up past this much device memory (default: 4096)", "MIB"},
      {"FILE", &arguments->for_nvcc, "Source files and nvcc's flags; then, after --, the program's arguments"},
  };
  return {"review", "Compile and simulate somebody's CUDA file, and report its faults and costs", options,
          [arguments] { return run_review(*arguments); },
          [arguments, options](const Words& words) { return sift(*arguments, options, words); }};
}

}  // namespace tw::cli
