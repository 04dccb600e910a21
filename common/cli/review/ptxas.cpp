#include "cli/review/ptxas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/support/files.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr int kMostWarnings = 10;

std::string between(const std::string& text, const std::string& opening, const std::string& closing) {
  const std::size_t at = text.find(opening);
  if (at == kNone) return "";
  const std::size_t first = at + opening.size();
  return text.substr(first, text.find(closing, first) - first);
}

/// The number just before `unit`, as in "Used 32 registers"; 0 if the line has none.
int number_before(const std::string& line, const std::string& unit) {
  const std::size_t end = line.find(" " + unit);
  return end == kNone || end == 0 ? 0 : leading_integer(line.substr(line.rfind(' ', end - 1) + 1));
}

/// A PTX string has octal escapes for the bytes that are not ASCII.
std::string unescaped(std::string text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != kNone; ++at) {
    if (text.substr(at + 1, 3).find_first_not_of("01234567") == kNone && at + 3 < text.size())
      text.replace(at, 4, 1, static_cast<char>(std::stoi(text.substr(at + 1, 3), nullptr, 8)));
  }
  return text;
}

/// From lines of PTX to the lines of a kernel's own body.
class LineTable {
 public:
  explicit LineTable(const std::string& ptx) {
    int number = 0;
    for (const std::string& whole : split_lines(ptx)) {
      ++number;
      const std::string line(trim(whole));
      if (line.starts_with(".file")) {
        files_[leading_integer(line.substr(5))] = fs::absolute(unescaped(between(line, "\"", "\""))).lexically_normal();
      } else if (line.starts_with(".loc") && !line.starts_with(".local") && !contains(line, "inlined_at")) {
        const std::string fields(trim(line.substr(4)));
        const int source_line = leading_integer(fields.substr(std::min(fields.find(' '), fields.size())));
        if (source_line > 0) places_[number] = {leading_integer(fields), source_line};
      } else if (contains(line, ".entry ")) {
        entries_[between(line, ".entry ", "(")] = number;
      }
    }
  }

  SourceLine of_kernel(const std::string& symbol) const {
    const auto entry = entries_.find(symbol);
    return entry == entries_.end() ? SourceLine{} : source(places_.lower_bound(entry->second));
  }
  SourceLine of_ptx_line(int line) const {
    const auto after = places_.upper_bound(line);
    return after == places_.begin() ? SourceLine{} : source(std::prev(after));
  }

 private:
  using Places = std::map<int, std::pair<int, int>>;

  SourceLine source(Places::const_iterator place) const {
    if (place == places_.end() || !files_.contains(place->second.first)) return {};
    return {files_.at(place->second.first), place->second.second};
  }

  std::map<int, std::string> files_;
  Places places_;
  std::map<std::string, int> entries_;
};

/// Reads "ptxas info    : (C7510) Potential Performance Loss: ... in the function 'SYMBOL'".
Finding ptxas_note(const std::string& line, const LineTable& lines) {
  const std::string symbol = between(line, "function '", "'");
  std::string text(trim(line.substr(std::min(line.find(": ") + 1, line.size()))));
  for (const char* tail : {" in the function '", " in function '", " for the function '"})
    text = text.substr(0, text.find(tail));
  Finding finding{.kind = "ptxas-note",
                  .severity = Severity::kWarning,
                  .message = "",
                  .source = lines.of_kernel(symbol),
                  .kernel = kernel_name(symbol)};
  if (const std::string around = between(text, " in around line ", " "); !around.empty()) {
    finding.source = lines.of_ptx_line(leading_integer(around));
    text.erase(text.find(" in around line "), around.size() + 16);
  }
  finding.message = "ptxas says: " + text;
  if (contains(text, "serialized")) {
    finding.kind = "serialised-wgmma";
    finding.cure =
        "Each wgmma now waits for the one before. From wgmma.fence to wgmma.wait_group, leave the accumulators alone "
        "and call no function, printf and assert included.";
  } else if (contains(text, "is injected")) {
    finding.kind = "injected-wait";
    finding.cure =
        "The source lacks a wait or a fence, and ptxas chose where to put one. Write wgmma.fence before a batch, and "
        "wgmma.wait_group before its registers are used.";
  } else if (contains(text, "setmaxnreg")) {
    finding.kind = "ignored-setmaxnreg";
    finding.cure = "Give the kernel __launch_bounds__, and each role as many registers as it needs.";
  }
  return finding;
}

/// Reads nvcc's "FILE(12): warning #177-D: TEXT".
std::optional<Finding> compiler_warning(const std::string& line) {
  const std::size_t at = line.find("): warning");
  const std::size_t opening = line.rfind('(', at);
  if (at == kNone || opening == kNone || line.starts_with(' ')) return {};
  return Finding{
      .kind = "compiler-warning",
      .severity = Severity::kNote,
      .message = "nvcc says: " + between(line.substr(at + 3), ": ", "\n"),
      .source = {fs::absolute(line.substr(0, opening)).lexically_normal(), leading_integer(line.substr(opening + 1))}};
}

Finding spill_of(const Kernel& kernel) {
  return {.kind = "spill",
          .severity = Severity::kWarning,
          .message = fmt::format("With {} registers a thread, the kernel spills: {} bytes are stored to local memory, "
                                 "and {} loaded.",
                                 kernel.registers, kernel.spill_store_bytes, kernel.spill_load_bytes),
          .cure = "Give each thread a smaller tile, or allow it more registers through __launch_bounds__.",
          .source = kernel.source,
          .kernel = kernel.name};
}

}  // namespace

void read_compiler_output(Review& review, const std::string& output, const std::string& ptx) {
  const LineTable lines(ptx);
  Kernel kernel;
  std::string function;  // Whose properties follow: a kernel's callees are listed too.
  int warnings = 0;
  for (const std::string& line : split_lines(output)) {
    if (contains(line, "Compiling entry function '")) {
      const std::string symbol = between(line, "'", "'");
      kernel = {.symbol = symbol, .name = kernel_name(symbol), .source = lines.of_kernel(symbol)};
    } else if (contains(line, "Function properties for ")) {
      function = between(line, "Function properties for ", "\n");
    } else if (contains(line, "bytes stack frame") && function == kernel.symbol) {
      kernel.stack_bytes = number_before(line, "bytes stack frame");
      kernel.spill_store_bytes = number_before(line, "bytes spill stores");
      kernel.spill_load_bytes = number_before(line, "bytes spill loads");
    } else if (line.starts_with("ptxas info") && contains(line, ": Used ")) {
      kernel.registers = number_before(line, "registers");
      kernel.static_shared_bytes = number_before(line, "bytes smem");
      if (kernel.spill_store_bytes + kernel.spill_load_bytes > 0) review.add(spill_of(kernel));
      if (std::ranges::count(review.kernels, kernel.symbol, &Kernel::symbol) == 0) review.kernels.push_back(kernel);
    } else if (line.starts_with("ptxas") && !contains(line, "bytes spill") &&
               (contains(line, ": (C") || contains(line, "warning") || contains(line, "Performance Loss"))) {
      review.add(ptxas_note(line, lines));
    } else if (const auto warning = compiler_warning(line); warning && warnings++ < kMostWarnings) {
      review.add(*warning);
    }
  }
}

}  // namespace tw::cli::review
