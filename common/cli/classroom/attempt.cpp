#include "cli/classroom/attempt.hpp"

#include <fmt/format.h>

#include <random>

#include "cli/command.hpp"
#include "cli/running/build.hpp"
#include "cli/running/diagnosis.hpp"
#include "cli/running/json.hpp"
#include "cli/support/environment.hpp"
#include "cli/support/text.hpp"
#include "cli/support/unicode.hpp"
#include "sim/runtime/journal.hpp"

namespace tw::cli {
namespace {

using Status = Mark::Status;

constexpr std::uint64_t kCompilerSeconds = 120;  // For each of its passes, unless the check's own limit is higher.
constexpr std::size_t kLongestFeedback = 8000;
constexpr std::size_t kLongestReceipt = 1024;

/// The number of test cases in doctest's summary.
int test_cases_in(const std::string& output) {
  const std::string_view label = "[doctest] test cases:";
  const std::size_t at = output.rfind(label);
  return at == std::string::npos ? 0 : leading_integer(output.substr(at + label.size()));
}

/// The student's code could have written the journal, so it may hold anything.
std::optional<SimulatorReport> report_of(const sim::Journal& journal) {
  try {
    return parse_simulator_report(journal.report());
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

/// Each step returns whether to go on, and has set the mark if not.
class Attempt {
 public:
  explicit Attempt(const AttemptPlan& plan) : plan_(plan), shop_(plan.workshop) {}
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    std::error_code ignored;
    fs::remove_all(shop_.folder, ignored);
  }

  Mark run() {
    for (const auto& [path, text] : plan_.tree.files) write_file(shop_.tree() / path, text);
    fs::create_directories(shop_.built());
    share_with_everyone(shop_.folder);
    fs::permissions(shop_.built(), fs::perms::all);
    if (compile() && inspect_calls() && build_step(plan_.recipe.link(shop_, plan_.receipt_object)) && check(false) &&
        (!plan_.on_gpu || check(true))) {
      mark_.status = Status::kPassed;
    }
    return mark_;
  }

 private:
  bool stop(Status status, const std::string& feedback) {
    mark_.status = status;
    const std::string relative = replace_all(feedback, (shop_.tree() / "").string(), "");
    mark_.feedback = printable(relative.substr(0, kLongestFeedback), Controls::kReplaced);
    return false;
  }

  /// Quotes the line only from the tree: the place came from untrusted output.
  bool stop(Status status, const Problem& problem, const char* machine = "") {
    const std::string path = problem.file.lexically_normal().lexically_relative(shop_.tree());
    std::string place;
    if (plan_.tree.files.contains(path)) {
      place =
          fmt::format("{}:{}: {}\n{}", path, problem.line, problem.kind == "compile" ? "compiler error" : problem.kind,
                      source_excerpt(shop_.tree() / path, problem.line, problem.column));
    }
    return stop(status, machine + place + wrap(problem.message));
  }

  Confined confined(std::vector<std::string> command, std::uint64_t cpu_seconds) const {
    return {std::move(command), shop_.folder / "output", cpu_seconds, plan_.recipe.tools()};
  }

  bool build_step(const std::vector<std::string>& command) {
    Confined program = confined(command, std::max(kCompilerSeconds, plan_.cpu_seconds));
    program.readable.insert(program.readable.end(), {shop_.tree(), plan_.receipt_object});
    program.writable = {shop_.built()};
    program.environment = {{"TMPDIR", shop_.built()}, {"CCACHE_DISABLE", "1"}};
    last_ = plan_.sandbox.run(program);
    if (!last_.limit.empty()) return stop(Status::kOverLimit, "The compiler was stopped at " + last_.limit);
    if (last_.status == 0) return true;
    if (contains(last_.output, "No space left on device") && fs::space(shop_.folder).available < kMostFileBytes) {
      throw Error("the disk of " + shop_.folder.parent_path().string() + " is full", kCannotTell);
    }
    const fs::path subject = shop_.tree() / "chapters" / plan_.exercise.name / plan_.exercise.learner_file.filename();
    const std::string output = replace_all(last_.output, fmt::format("/{}/../", kGuardFolder), "/");
    return stop(Status::kFailed, compiler_problem(output, subject, "/", shop_.tree()));
  }

  bool compile() {
    if (!build_step(plan_.recipe.compile(shop_))) return false;
    std::string notes;
    for (const std::string& line : split_lines(last_.output)) {
      if (line.starts_with("ptxas")) notes += line + "\n";
    }
    leave(shop_.ptxas_notes(), notes, fs::perms::others_read);
    return true;
  }

  /// The object file tells what is really called, however it was spelt. Where the check makes the same call, only the
  /// source can tell whose it is.
  bool inspect_calls() {
    if (!build_step({cmake_setting("CMAKE_NM"), "--undefined-only", shop_.object()})) return false;
    for (const std::string& line : split_lines(last_.output)) {
      const std::string name = line.substr(line.rfind(' ') + 1);
      if (!is_watched_call(name)) continue;
      mark_.watched_calls.insert(name);
      if (plan_.ours == nullptr) continue;
      if (!plan_.ours->watched_calls.contains(name) || plan_.tree.watched_names.contains(name)) {
        return stop(Status::kRefused, explain_watched_call(name));
      }
    }
    return true;
  }

  static void leave(const fs::path& file, const std::string& text, fs::perms rights) {
    write_file(file, text);
    fs::permissions(file, rights, fs::perm_options::add);
  }

  bool check(bool on_gpu) {
    const fs::path receipt = shop_.folder / "receipt", journal = shop_.folder / "journal";
    std::random_device dice;
    const std::string password = fmt::format("{:08x}{:08x}{:08x}{:08x}", dice(), dice(), dice(), dice());
    leave(receipt, password, fs::perms::others_read | fs::perms::others_write);
    leave(journal, "", fs::perms::others_read | fs::perms::others_write);

    Confined program = confined({shop_.program(), "--abort-after=1", "--no-colors", "--no-intro"}, plan_.cpu_seconds);
    program.readable.insert(program.readable.end(), {shop_.program(), shop_.ptxas_notes()});
    program.writable = {receipt, journal};
    program.environment = {{"TW_SEED", std::to_string(plan_.seed)}, {"TW_RECEIPT", receipt}};
    program.may_fork = false;
    program.on_gpu = on_gpu;
    const bool simulated = !on_gpu && !plan_.exercise.on_host();
    if (simulated) {
      const std::string libraries = join_search_paths(build_folder() / "sim", environment_variable("LD_LIBRARY_PATH"));
      program.environment.insert({{"LD_LIBRARY_PATH", libraries},
                                  {"TW_SIM_JOURNAL", journal},
                                  {"TW_SIM_ARCH", plan_.exercise.generation()},
                                  {"TW_SIM_SEED", std::to_string(plan_.seed)},
                                  {"TW_SIM_QUIET", "1"}});
    }
    last_ = plan_.sandbox.run(program);
    if (!last_.limit.empty()) return stop(Status::kOverLimit, wrap("The check was stopped at " + last_.limit));
    if (simulated && !heed_simulator(journal)) return false;
    if (last_.status != 0 || !check_succeeded(last_.output)) {
      return stop(Status::kFailed, check_problem(last_.output),
                  on_gpu ? "It passed in the simulator, but not on the GPU.\n" : "");
    }
    if (read_untrusted(receipt, kLongestReceipt) != password) {
      return stop(Status::kRefused, "The program ended before the check had reached its own verdict.");
    }
    return on_gpu || compare_with_ours();
  }

  /// A finding is the cause of any wrong numbers, so it comes first.
  bool heed_simulator(const fs::path& file) {
    sim::Journal journal;
    journal.read(read_untrusted(file, kMostFileBytes));
    mark_.launches = static_cast<int>(journal.count(sim::Journal::Event::kLaunch));
    if (journal.verdict() == "clean") return true;
    const Status status = journal.verdict() == "incomplete" ? Status::kCannotTell : Status::kFailed;
    const std::optional<SimulatorReport> report = report_of(journal);
    return report && !report->errors.empty() ? stop(status, report->errors.front())
                                             : stop(status, "The simulator could not finish.");
  }

  bool compare_with_ours() {
    mark_.test_cases = test_cases_in(last_.output);
    if (plan_.ours == nullptr) return true;
    if (mark_.test_cases < plan_.ours->test_cases)
      return stop(Status::kRefused, "Some of the check's test cases did not run.");
    if (mark_.launches == 0 && plan_.ours->launches > 0) return stop(Status::kRefused, "No kernel was launched.");
    return true;
  }

  const AttemptPlan& plan_;
  const Workshop& shop_;
  Ending last_;
  Mark mark_;
};

}  // namespace

Mark attempt(const AttemptPlan& plan) { return Attempt(plan).run(); }

void share_with_everyone(const fs::path& folder) {
  const fs::perms rights = fs::perms::others_read | fs::perms::others_exec;
  fs::permissions(folder, rights, fs::perm_options::add);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    fs::permissions(entry.path(), rights, fs::perm_options::add);
  }
}

}  // namespace tw::cli
