#include "runtime/runtime.hpp"

#include <charconv>
#include <cstdlib>
#include <cstring>

#include "exec/deadline.hpp"
#include "runtime/fatbin.hpp"

namespace tw::sim {
namespace {

constexpr int kMibShift = 20;

/// The value of an environment variable, if it is set.
std::optional<std::uint64_t> number_setting(Report& report, const char* name, std::uint64_t least, std::uint64_t most) {
  const char* first = std::getenv(name);
  if (first == nullptr || *first == '\0') return {};
  const char* last = first + std::strlen(first);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(first, last, value);
  if (error != std::errc{} || end != last || value < least || value > most) {
    report.bad_input(host_finding("bad-setting", text(name, " is '", first, "'"),
                                  text("Give a whole number from ", least, " to ", most, ".")));
  }
  return value;
}

std::optional<SourceLine> line_setting(Report& report, const char* name) {
  const char* setting = std::getenv(name);
  if (setting == nullptr || *setting == '\0') return {};
  const std::string_view value = setting;
  const std::size_t colon = value.rfind(':');
  SourceLine line{std::string(value.substr(0, colon))};
  const char* last = value.data() + value.size();
  if (colon == std::string_view::npos || std::from_chars(setting + colon + 1, last, line.line).ptr != last ||
      line.line == 0) {
    report.bad_input(
        host_finding("bad-setting", text(name, " is '", value, "'"), "Give FILE:LINE, as in kernel.cuh:41."));
  }
  return line;
}

const auto kProcessStart = std::chrono::steady_clock::now();

/// Runs after the program's own destructors, which may still launch kernels.
__attribute__((destructor)) void finish_run() { Runtime::instance().finish(); }

}  // namespace

Runtime& Runtime::instance() {
  static auto* const runtime = new Runtime;
  return *runtime;
}

Context& Runtime::context() {
  if (context_) return *context_;
  const auto arch = number_setting(report, "TW_SIM_ARCH", kCards.front().arch, kCards.back().arch);
  const Card* model = card_of(arch ? *arch : registry.default_arch());
  if (model == nullptr)
    report.bad_input(host_finding("bad-setting", text("TW_SIM_ARCH is ", *arch), "Give 80, 90 or 100."));
  Card card = *model;
  card.sm_count = number_setting(report, "TW_SIM_SMS", 1, 1024).value_or(card.sm_count);

  DeviceOptions options{.arch = card.arch, .sm_count = card.sm_count};
  options.seed = number_setting(report, "TW_SIM_SEED", 0, UINT64_MAX).value_or(options.seed);
  options.step_limit = number_setting(report, "TW_SIM_STEP_LIMIT", 1, UINT64_MAX).value_or(options.step_limit);
  if (const auto mib = number_setting(report, "TW_SIM_MEMORY_LIMIT", 1, 1 << 20))
    options.memory_limit = *mib << kMibShift;
  if (const auto seconds = number_setting(report, "TW_SIM_TIME_LIMIT", 1, 1'000'000))
    deadline = kProcessStart + std::chrono::seconds(*seconds);
  options.skipped_wait = line_setting(report, "TW_SIM_SKIP_WAIT");
  options.stops_at_first_error = report.stops_at_first_error();
  context_ = std::make_unique<Context>(card, options);
  return *context_;
}

void Runtime::reset() {
  registry.reset();
  context_.reset();
}

void Runtime::finish() {
  if (const auto line = context_ ? device().options().skipped_wait : std::nullopt; line && !has_skipped_wait) {
    report.bad_input(host_finding("bad-setting",
                                  text("there is no barrier, wait or fence to skip at ", line->file, ":", line->line),
                                  "--list-waits prints the lines that have one."));
  }
  report.save();
}

void Runtime::exceed_memory_limit(std::uint64_t bytes) {
  report.cannot_tell(
      host_finding("memory-limit",
                   text("the program asks for ", bytes, " bytes with ", memory().bytes_in_use(),
                        " in use, which passes the simulator's limit of ", memory().limit() >> kMibShift, " MiB"),
                   "Use a smaller problem, or raise --memory-limit."));
}

cudaError_t guarded(const ApiBody& body) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  try {
    body(runtime);
    return cudaSuccess;
  } catch (const ApiError& error) {
    if (error.finding) runtime.report.add(*error.finding);
    return error.code;
  } catch (const CannotTell& stop) {
    runtime.report.cannot_tell(stop.reason);
  } catch (const FatbinError& error) {
    runtime.report.bad_input(host_finding("bad-fatbin", text("cannot read the program's device code: ", error.what()),
                                          "Rebuild the program with nvcc 13."));
  } catch (const std::bad_alloc&) {
    runtime.report.cannot_tell(host_finding("memory-limit", "the simulator has run out of memory",
                                            "Use a smaller problem, or raise --memory-limit."));
  } catch (const std::exception& error) {
    runtime.report.cannot_tell(host_finding("internal-error", text("the simulator failed: ", error.what()),
                                            "Please report this, with the program."));
  }
}

cudaError_t query(const ApiBody& body) {
  const cudaError_t code = guarded(body);
  if (code != cudaSuccess) Runtime::last_error = code;
  return code;
}

cudaError_t api(const ApiBody& body) {
  return query([&](Runtime& runtime) {
    require(runtime.context().fault == cudaSuccess, runtime.context().fault);
    body(runtime);
  });
}

}  // namespace tw::sim
