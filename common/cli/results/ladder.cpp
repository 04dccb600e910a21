#include "cli/results/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/command.hpp"
#include "cli/running/checker.hpp"
#include "cli/support/markup.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

Selection rungs_of(const Course& course) {
  Selection rungs = course.all();
  std::erase_if(rungs, [](const Exercise* exercise) { return !exercise->rung; });
  return rungs;
}

std::string chapter_of(const Exercise& exercise) { return exercise.id.substr(0, exercise.id.find('.')); }

}  // namespace

std::string ladder_table(const Course& course, const Speeds& speeds) {
  const Selection rungs = rungs_of(course);
  std::vector<Target> targets = {simulator_target()};
  for (const Exercise* exercise : rungs) targets.push_back(check_target(*exercise, Subject::kSolution));
  build_or_throw(targets);
  std::vector<std::map<std::string, double>> counters(rungs.size());
  parallel_for(rungs.size(), [&](std::size_t i) { counters[i] = count_tour_launch(*rungs[i]); });

  std::string table =
      "| Chapter | Kernel | TFLOP/s | Of the peer | Counter | Rung before | This rung |\n"
      "|---|---|--:|--:|---|--:|--:|\n";
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    const Rung& rung = *rungs[i]->rung;
    const Timing* timing = speeds.find(rung.bench);
    table += fmt::format("| {} | {} | {} |", chapter_of(*rungs[i]), rung.name,
                         timing ? fmt::format("{:.1f} | {:.2f}", timing->tflops(), timing->ratio()) : "not measured |");
    if (rung.counter.empty()) {
      table += " | | |\n";
    } else if (counters[i].contains(rung.counter)) {
      table +=
          fmt::format(" `{}` | {} | {} |\n", rung.counter, i == 0 ? "" : with_commas(counters[i - 1][rung.counter]),
                      with_commas(counters[i][rung.counter]));
    } else {
      throw Error(fmt::format("{}: the simulator gave no counter called '{}'", rungs[i]->id, rung.counter));
    }
  }
  return table;
}

std::string ladder_plot(const Course& course, const Speeds& speeds) {
  constexpr int kLeft = 270, kWidth = 420, kTop = 34, kPitch = 26, kBar = 16;
  constexpr const char* kGrey = "#737d8c";
  Selection rungs = rungs_of(course);
  std::erase_if(rungs, [&](const Exercise* exercise) { return speeds.find(exercise->rung->bench) == nullptr; });
  // Three decades, from 1 to 1000. Whole pixels keep the file the same on every machine.
  const auto x_of = [&](double tflops) { return kLeft + std::lround(kWidth * std::log10(std::max(1.0, tflops)) / 3); };
  const int bottom = kTop + kPitch * static_cast<int>(rungs.size());

  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"{0}\" viewBox=\"0 0 760 {0}\" "
      "font-family=\"system-ui,sans-serif\" font-size=\"14\" fill=\"{1}\">\n"
      "<text x=\"{2}\" y=\"18\" font-weight=\"bold\">TFLOP/s on an {3}</text>\n",
      bottom + 46, kGrey, kLeft, escape_markup(speeds.card()));
  for (const int tick : {1, 3, 10, 30, 100, 300, 1000}) {
    svg += fmt::format(
        "<path d=\"M{0} {1}V{2}\" stroke=\"{3}\" opacity=\".3\"/>"
        "<text x=\"{0}\" y=\"{4}\" text-anchor=\"middle\" font-size=\"12\">{5}</text>\n",
        x_of(tick), kTop - 4, bottom, kGrey, bottom + 15, tick);
  }
  for (int y = kTop; const Exercise* exercise : rungs) {
    const Timing& timing = *speeds.find(exercise->rung->bench);
    svg += fmt::format(R"(<text x="8" y="{}">{}  {}</text>)", y + 13, chapter_of(*exercise),
                       escape_markup(exercise->rung->name));
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="2" fill="{}"/>)", kLeft, y,
                       x_of(timing.tflops()) - kLeft, kBar, timing.work.starts_with("fp32") ? "#f0a35e" : "#5b9fe6");
    svg += fmt::format(R"(<path d="M{} {}v{}" stroke="#e5584f" stroke-width="2"/>)",
                       x_of(timing.tflops() / timing.ratio()), y - 3, kBar + 6);
    svg += fmt::format("<text x=\"752\" y=\"{}\" text-anchor=\"end\">{:.1f}</text>\n", y + 13, timing.tflops());
    y += kPitch;
  }
  return svg + fmt::format(
                   "<text x=\"8\" y=\"{}\" font-size=\"12\">Logarithmic scale. Orange: fp32. Blue: bf16 on tensor "
                   "cores. The red mark is cuBLASLt on the same work.</text>\n</svg>\n",
                   bottom + 38);
}

}  // namespace tw::cli
