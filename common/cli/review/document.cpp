#include "cli/review/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/running/diagnosis.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

using Kind = Block::Kind;
using Row = std::vector<Cell>;

constexpr std::size_t kLongestName = 110;
constexpr std::size_t kMostCosts = 10;
constexpr std::size_t kMostFindings = 50;
constexpr std::size_t kOutputLines = 8;  // From each end.
constexpr std::size_t kLongestOutputLine = 200;

std::string number(std::uint64_t value) { return with_commas(static_cast<double>(value)); }
std::string shortened(const std::string& text, std::size_t most) {
  return text.size() > most ? text.substr(0, most) + "..." : text;
}

Cell cell(const std::string& text) { return text.empty() ? Cell{} : Cell{Line{{text}}}; }

Row row(const std::vector<std::string>& texts) {
  Row cells(texts.size());
  std::ranges::transform(texts, cells.begin(), cell);
  return cells;
}

Span brief(const SourceLine& source) {
  return {fmt::format("{}:{}", fs::path(source.file).filename().string(), source.line), source};
}

Line place_of(const Site& site) {
  if (site.source.file.empty()) return {{"a line of PTX"}};
  if (site.caller.file.empty()) return {brief(site.source)};
  if (site.caller.file != site.source.file) return {brief(site.source), {" from "}, brief(site.caller)};
  return {brief(site.source), {" from "}, {fmt::format("line {}", site.caller.line), site.caller}};
}

Line operator+(Line line, const Line& more) {
  line.insert(line.end(), more.begin(), more.end());
  return line;
}

std::string extent_text(const Extent& extent) {
  if (extent[2] > 1) return fmt::format("{} x {} x {}", extent[0], extent[1], extent[2]);
  return extent[1] > 1 ? fmt::format("{} x {}", extent[0], extent[1]) : std::to_string(extent[0]);
}

std::string extent_of(const Extent& extent, const std::string& noun) {
  return extent_text(extent) + " " + noun + (volume(extent) == 1 ? "" : "s");
}

/// The stages of a ring differ only in what they guard.
bool has_same_use(const Barrier& a, const Barrier& b) {
  return a.kind == "mbarrier" && b.kind == "mbarrier" && a.count == b.count && a.bytes == b.bytes &&
         a.arrivals == b.arrivals && a.copies == b.copies && a.waits == b.waits;
}

void add_parties(Cell& cell, const std::vector<Site>& parties, const std::string& prefix = "") {
  for (const Site& party : parties) {
    const Line line = Line{{prefix + party.what + " at "}} + place_of(party);
    const auto same_text = [&](const Line& other) {
      return std::ranges::equal(other, line, {}, &Span::text, &Span::text);
    };
    if (std::ranges::none_of(cell, same_text)) cell.push_back(line);
  }
}

Row barrier_row(const std::vector<const Barrier*>& group) {
  const Barrier& first = *group.front();
  std::vector<std::string> bytes(first.bytes.size());
  std::ranges::transform(first.bytes, bytes.begin(), number);
  if (bytes.size() > 4) bytes = {bytes.front() + " to " + bytes.back()};
  Row cells = row({"", number(first.count), "", join(bytes, " or "), "", ""});
  for (const Barrier* barrier : group) {
    const bool is_mbarrier = barrier->kind == "mbarrier";
    cells[0].push_back(
        {{is_mbarrier ? fmt::format("mbarrier at {} ({})", barrier->name, count_of(barrier->phases, "phase"))
                      : barrier->name}});
    if (barrier->guards.empty()) continue;
    const std::string which = group.size() > 1 ? fmt::format("({}) ", cells[0].size()) : "";
    cells[5].push_back({{which + join(barrier->guards, "; ")}});
  }
  for (std::size_t i = 0; group.size() > 1 && i < group.size(); ++i)
    cells[0][i][0].text.insert(0, fmt::format("({}) ", i + 1));
  add_parties(cells[2], first.arrivals);
  add_parties(cells[3], first.copies, "copied by ");
  add_parties(cells[4], first.waits);
  for (const std::size_t column : {2, 4}) {
    if (cells[column].empty()) cells[column] = cell("nobody");
  }
  return cells;
}

class Writer {
 public:
  explicit Writer(const Review& review) : review_(review) {}

  std::vector<Block> write() && {
    std::vector<std::string> files = review_.files;
    for (std::string& file : files) file = display_path(file);
    add(Kind::kTitle, "Review of " + join(files, ", "));
    if (!review_.card.empty()) {
      const char* card = review_.card == "80" ? "an A100" : review_.card == "90" ? "an H100" : "a B200";
      add(Kind::kParagraph, fmt::format("Built for {}; the simulator stands in for {}.", review_.target, card));
    }
    write_findings();
    write_sweep();
    for (const Kernel& kernel : review_.kernels) {
      if (kernel.launch) write_kernel(kernel, *kernel.launch);
    }
    write_idle_kernels();
    if (review_.comparison) write_comparison(*review_.comparison);
    write_output();
    return std::move(blocks_);
  }

 private:
  void add(Kind kind, const std::string& text) { blocks_.push_back({kind, {{text}}}); }
  void add_table(std::vector<Row> rows, std::size_t first_number = SIZE_MAX, std::size_t end = SIZE_MAX) {
    blocks_.push_back(
        {.kind = Kind::kTable, .rows = std::move(rows), .first_number = first_number, .end_of_numbers = end});
  }

  void write_findings() {
    add(Kind::kHeading, "Findings");
    if (review_.findings.empty()) add(Kind::kParagraph, "None.");
    const std::size_t shown = std::min(review_.findings.size(), kMostFindings);
    for (std::size_t i = 0; i < shown; ++i) write_finding(review_.findings[i]);
    if (shown < review_.findings.size())
      add(Kind::kParagraph, fmt::format("--json lists {} more.", review_.findings.size() - shown));
  }

  void write_finding(const Finding& finding) {
    Line title;
    if (const SourceLine& source = finding.source; !source.file.empty())
      title = {{display_path(source.file) + (source.line > 0 ? fmt::format(":{}", source.line) : ""), source}, {": "}};
    const std::string label = finding.stops_review && review_.is_built ? "cannot tell" : name_of(finding.severity);
    title.push_back({fmt::format("{}: {} [{}]", label, finding.message, finding.kind)});
    blocks_.push_back({Kind::kFinding, title, finding.severity});
    std::string code = source_excerpt(finding.source.file, finding.source.line, 0);
    if (!finding.sites.empty() && finding.sites[0].caller.file == finding.source.file)
      code += source_excerpt(finding.source.file, finding.sites[0].caller.line, 0);
    if (!code.empty()) add(Kind::kCode, code);
    if (!finding.kernel.empty()) add(Kind::kDetail, "in kernel " + shortened(finding.kernel, kLongestName));
    if (const std::size_t count = finding.problems.size(); count > 0) {
      add(Kind::kDetail,
          "with " + finding.problems.front() + (count > 1 ? ", and " + count_of(count - 1, "other problem") : ""));
    }
    for (const Site& site : finding.sites)
      blocks_.push_back({Kind::kDetail, place_of(site) + Line{{fmt::format(": {}: {}", site.what, site.instruction)}}});
    if (!finding.detail.empty()) add(Kind::kCode, finding.detail);
    if (!finding.cure.empty()) add(Kind::kDetail, finding.cure);
    if (const auto lesson = lesson_for(finding))
      blocks_.push_back({Kind::kDetail, {{"See "}, {lesson->title(), {}, lesson}}});
  }

  void write_sweep() {
    if (review_.sweep.empty()) return;
    add(Kind::kHeading, "Sweep");
    std::vector<Row> rows{row({"Problem", "Result"})};
    for (const Trial& trial : review_.sweep) rows.push_back(row({trial.problem, trial.result}));
    add_table(rows);
  }

  void write_kernel(const Kernel& kernel, const Launch& launch) {
    add(Kind::kHeading, "Kernel " + shortened(kernel.name, kLongestName));
    add(Kind::kParagraph,
        fmt::format("{}. {} {} of {}{}{}.", count_of(kernel.launches, "launch", "launches"),
                    kernel.launches == 1 ? "It has" : "The one described has", extent_of(launch.grid, "block"),
                    extent_of(launch.block, "thread"),
                    volume(launch.cluster) > 1 ? ", in clusters of " + extent_text(launch.cluster) : "",
                    launch.completed ? "" : ", and did not run to its end"));
    std::string occupancy = "unknown";
    if (const auto& fit = kernel.occupancy) {
      occupancy = fmt::format("{}, {} of {} warps; limited by {}", count_of(fit->blocks, "block"), fit->warps,
                              fit->most_warps, join(fit->limits, " and "));
    }
    add_table({row({"Registers", "Spilled bytes", "Stack bytes", "Shared bytes", "Occupancy of an SM"}),
               row({number(kernel.registers), number(kernel.spill_store_bytes), number(kernel.stack_bytes),
                    number(kernel.static_shared_bytes + launch.dynamic_shared_bytes), occupancy})},
              0, 4);
    write_barriers(launch.barriers);
    write_descriptors(launch.descriptors);
    write_costs(shown_costs(launch));
  }

  void write_barriers(const std::vector<Barrier>& barriers) {
    if (barriers.empty()) return;
    std::vector<std::vector<const Barrier*>> groups;
    std::size_t unused = 0;
    for (const Barrier& barrier : barriers) {
      if (barrier.arrivals.empty() && barrier.copies.empty() && barrier.waits.empty()) {
        ++unused;
        continue;
      }
      const auto group = std::ranges::find_if(groups, [&](const auto& one) { return has_same_use(*one[0], barrier); });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&barrier);
    }
    add(Kind::kSubheading, "Barriers of one block");
    std::vector<Row> rows{row({"Barrier", "Count", "Who arrives", "Bytes", "Who waits", "Guards"})};
    std::ranges::transform(groups, std::back_inserter(rows), barrier_row);
    if (!groups.empty()) add_table(rows, 1, 2);
    if (unused > 0) add(Kind::kParagraph, fmt::format("Set up but never used: {}.", count_of(unused, "mbarrier")));
  }

  void write_descriptors(const std::vector<Descriptor>& descriptors) {
    if (!descriptors.empty()) add(Kind::kSubheading, "Tensor maps and descriptors");
    for (const Descriptor& descriptor : descriptors) {
      add(Kind::kParagraph, descriptor.text);
      for (const Site& use : descriptor.uses)
        blocks_.push_back({Kind::kDetail, place_of(use) + Line{{": " + use.instruction}}});
    }
  }

  void write_costs(const std::vector<Cost>& costs) {
    add(Kind::kSubheading, "Costliest lines");
    if (costs.empty()) return add(Kind::kParagraph, "No bank conflicts, and no wasted sectors.");
    std::vector<Row> rows{row({"Line", "Instruction", "Wasted", "Of", "Unit", "Cure"})};
    std::map<std::string, const Cost*> cures;
    for (const Cost& cost : costs) {
      const Lesson lesson = lesson_for(cost);
      Row& cells = rows.emplace_back(row({"", cost.site.instruction, number(cost.wasted), number(cost.spent),
                                          cost.is_shared ? "wavefronts" : "sectors", ""}));
      cells.front() = {place_of(cost.site)};
      cells.back() = {{{fmt::format("chapter {}", lesson.folder.substr(0, 2)), {}, lesson}}};
      cures.emplace(lesson.title(), &cost);
    }
    add_table(rows, 2, 4);
    for (const auto& [title, cost] : cures)
      blocks_.push_back({Kind::kParagraph, {{cure_for(*cost) + " See "}, {title, {}, lesson_for(*cost)}}});
  }

  void write_idle_kernels() {
    std::vector<Row> rows{row({"Kernel", "Registers", "Spilled bytes", "Stack bytes", "Static shared bytes"})};
    for (const Kernel& kernel : review_.kernels) {
      if (kernel.launch) continue;
      rows.push_back(row({shortened(kernel.name, 60), number(kernel.registers), number(kernel.spill_store_bytes),
                          number(kernel.stack_bytes), number(kernel.static_shared_bytes)}));
    }
    if (rows.size() == 1) return;
    add(Kind::kHeading, "Kernels that did not run, and so were not checked");
    add_table(rows, 1);
  }

  void write_comparison(const Comparison& comparison) {
    add(Kind::kHeading, "Beside our capstone");
    add(Kind::kParagraph, fmt::format("One call with {}. Ours is {}.", comparison.problem, comparison.capstone));
    std::set<std::string> names;
    for (const Counters* counters : {&comparison.theirs, &comparison.ours}) {
      for (const auto& [name, count] : *counters) {
        if (count > 0 && !contains(name, "_width_") && name != "thread_instructions") names.insert(name);
      }
    }
    std::vector<Row> rows{row({"Counter", "This kernel", "Ours", "Ratio"})};
    for (const std::string& name : names) {
      const std::uint64_t theirs = comparison.theirs.contains(name) ? comparison.theirs.at(name) : 0;
      const std::uint64_t ours = comparison.ours.contains(name) ? comparison.ours.at(name) : 0;
      const double ratio = static_cast<double>(theirs) / static_cast<double>(std::max<std::uint64_t>(ours, 1));
      rows.push_back(row({name, number(theirs), number(ours), ours == 0 ? "" : fmt::format("{:.2f}", ratio)}));
    }
    add_table(rows, 1);
  }

  void write_output() {
    std::vector<std::string> lines = split_lines(trim(review_.output));
    if (lines.empty()) return;
    if (lines.size() > 2 * kOutputLines + 1) {
      lines.erase(lines.begin() + kOutputLines + 1, lines.end() - kOutputLines);
      lines[kOutputLines] = "[...]";
    }
    for (std::string& line : lines) line = shortened(line, kLongestOutputLine);
    add(Kind::kHeading, "What the program printed");
    add(Kind::kCode, join(lines, "\n"));
  }

  const Review& review_;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> document_of(const Review& review) { return Writer(review).write(); }

std::string summary_of(const Review& review) {
  if (!review.is_built) return "not reviewed: it does not build";
  return fmt::format("{}: {}, {}, {}", review.verdict() == "incomplete" ? "cannot tell" : review.verdict(),
                     count_of(review.launches, "launch", "launches"), count_of(review.count(Severity::kError), "error"),
                     count_of(review.count(Severity::kWarning), "warning"));
}

std::string waste_of(const Cost& cost) {
  return fmt::format("{} of the {} {} of {} are {}.", number(cost.wasted), number(cost.spent),
                     cost.is_shared ? "wavefronts" : "sectors", cost.site.instruction,
                     cost.is_shared ? "bank conflicts" : "wasted");
}

std::vector<Cost> shown_costs(const Launch& launch) {
  return {launch.costs.begin(), launch.costs.begin() + std::min(launch.costs.size(), kMostCosts)};
}

}  // namespace tw::cli::review
