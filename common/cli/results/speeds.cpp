#include "cli/results/speeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>
#include <tuple>

#include "cli/command.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

std::string rate(const Timing& row, double microseconds) {
  if (row.bytes > 0) return with_commas(row.bytes / microseconds / 1e3) + " GB/s";
  const double tflops = row.flops / microseconds / 1e6;
  return fmt::format("{:.{}f} TFLOP/s", tflops, tflops < 100 ? 1 : 0);
}

}  // namespace

const Timing* Speeds::find(const std::string& id) const {
  const auto row = rows_.find(id);
  return row == rows_.end() ? nullptr : &row->second;
}

std::string Speeds::sweep() const {
  std::vector<Timing> shapes;
  for (const auto& [id, row] : rows_) {
    if (id.starts_with("sweep_")) shapes.push_back(row);
  }
  if (shapes.empty()) return "The sweep has not been measured.";
  std::ranges::sort(shapes, {}, &Timing::ratio);
  const double median = (shapes[(shapes.size() - 1) / 2].ratio() + shapes[shapes.size() / 2].ratio()) / 2;
  return fmt::format(
      "Over the sweep's {} shapes the median ratio is {:.2f}. The worst is {:.2f} ({}) and the best {:.2f}.",
      shapes.size(), median, shapes.front().ratio(), shapes.front().work, shapes.back().ratio());
}

std::string Speeds::table(const std::vector<std::string>& ids) const {
  std::string lines, sentences;
  double log_sum = 0;
  int count = 0;
  const bool with_errors = std::ranges::any_of(ids, [&](const std::string& id) {
    const Timing* row = find(id);
    return row != nullptr && row->cublaslt_error > 0;
  });
  const auto error_cells = [&](const Timing* row) -> std::string {
    if (row == nullptr || row->cublaslt_error == 0) return with_errors ? " | |" : "";
    return fmt::format(" {:.3f} % | {:.3f} % |", 100 * row->ours_error, 100 * row->cublaslt_error);
  };
  for (const std::string& id : ids) {
    if (id == "sweep") {
      sentences += sweep() + "\n";
    } else if (id == "geomean") {
      if (count == 0) continue;
      sentences += fmt::format("The geometric mean of these {} ratios is {:.3f}.\n", count, std::exp(log_sum / count));
    } else if (id == "provenance") {
      if (empty()) continue;
      sentences += fmt::format("Measured on an {} with CUDA {}, on {}, at commit `{}`.\n", card(),
                               provenance_.at("cuda"), provenance_.at("date"), provenance_.at("commit"));
    } else if (const Timing* row = find(id)) {
      lines += fmt::format("| `{}` | {} | {} | {} | {} | {:.2f} |{}\n", id, row->work, rate(*row, row->ours_us),
                           row->peer, rate(*row, row->peer_us), row->ratio(), error_cells(row));
      log_sum += std::log(row->ratio());
      ++count;
    } else {
      lines += fmt::format("| `{}` | not measured | | | | |{}\n", id, error_cells(nullptr));
    }
  }
  if (!lines.empty()) {
    lines = fmt::format(
        "| `./tw bench` | Work | Ours, on an H100 | Peer | Its speed | Ratio |{}\n"
        "|---|---|--:|---|--:|--:|{}\n{}",
        with_errors ? " Our error | cuBLASLt's |" : "", with_errors ? "--:|--:|" : "", lines);
  }
  return lines + (lines.empty() || sentences.empty() ? "" : "\n") + sentences;
}

std::string Speeds::error_table(const std::string& id) const {
  std::map<std::tuple<std::string, std::string, double>, ErrorRatios> worst;
  for (const ErrorRatios& one : errors_) {
    if (one.id != id) continue;
    ErrorRatios& group = worst.try_emplace({one.kernel, one.work, one.deviation}, one).first->second;
    group.rms = std::max(group.rms, one.rms);
    group.max = std::max(group.max, one.max);
  }
  if (worst.empty()) return fmt::format("`{}` has not been measured.\n", id);
  std::string lines = "| Kernel | Work | Deviation of the scores | Ratio of rms errors | Of largest errors |\n";
  lines += "|---|---|--:|--:|--:|\n";
  for (const auto& [key, group] : worst) {
    lines += fmt::format("| {} | {} | {:.0f} | {:.2f} | {:.2f} |\n", group.kernel, group.work, group.deviation,
                         group.rms, group.max);
  }
  return lines;
}

std::string fill_blocks(const fs::path& page, const std::string& text, const std::string& name,
                        const std::function<std::string(const std::vector<std::string>&)>& content) {
  const std::string opening = "<!-- " + name + " ";
  const std::string closing = "<!-- /" + name + " -->";
  if (!contains(text, opening)) return text;
  const std::vector<std::string> lines = split_lines(text);
  std::string result;
  bool in_code = false;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    result += *line + "\n";
    if (line->starts_with("```")) in_code = !in_code;
    if (in_code || !line->starts_with(opening)) continue;
    const auto end =
        std::find_if(line + 1, lines.end(), [](const std::string& next) { return next.starts_with("<!--"); });
    if (end == lines.end() || trim(*end) != closing) {
      throw Error(
          fmt::format("{}:{}: this block needs a line {}", display_path(page), line - lines.begin() + 1, closing));
    }
    std::istringstream words(line->substr(opening.size(), line->find("-->") - opening.size()));
    result += "\n" + content({std::istream_iterator<std::string>(words), {}}) + "\n" + closing + "\n";
    line = end;
  }
  return result;
}

}  // namespace tw::cli
