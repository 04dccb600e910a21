// docs/blackwell.md lists the instruction forms that our kernels execute and NVIDIA's do not. This keeps it true.
#include <doctest/doctest.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "cli/course/course.hpp"
#include "cli/support/text.hpp"
#include "simulated_run.hpp"

namespace tw::cli {
namespace {

using Forms = std::set<std::string>;

/// What an H100 also has was checked against one.
bool is_new_on_blackwell(const std::string& opcode) {
  return std::ranges::any_of(
      std::array{"tcgen05", "clusterlaunchcontrol", "cta_group", "f32x2", "e2m1", "ue8m0", ".v8."},
      [&](const char* mark) { return contains(opcode, mark); });
}

/// Without what changes only how much is moved, or how fast: a tensor's rank, a repeat count and a cache hint.
std::string form_of(const std::string& opcode) {
  std::vector<std::string> kept;
  std::istringstream parts(opcode);
  for (std::string part; std::getline(parts, part, '.');) {
    const bool is_rank = part.size() == 2 && part[1] == 'd' && std::isdigit(part[0]) != 0;
    const bool is_repeat = part.size() > 1 && part[0] == 'x' && std::isdigit(part[1]) != 0;
    if (!is_rank && !is_repeat && part != "L2::cache_hint") kept.push_back(part);
  }
  return join(kept, ".");
}

void add_forms(const std::string& program, Forms& forms) {
  const SimulatedRun run({program}, {.arch = "100"});
  REQUIRE_MESSAGE(run.exit_code == kGood, program);
  for (const auto& entry : run.instructions) {
    if (is_new_on_blackwell(entry.first)) forms.insert(form_of(entry.first));
  }
}

Forms listed_forms() {
  const std::string page = read_file(checkout_root() / "docs/blackwell.md");
  const std::size_t first = page.find("| Instruction |");
  Forms forms;
  for (const std::string& row : split_lines(page.substr(first, page.find("\n\n", first) - first))) {
    if (row.starts_with("| `")) forms.insert(row.substr(3, row.find('`', 3) - 3));
  }
  return forms;
}

TEST_CASE("the manual lists exactly the forms that only our kernels execute") {
  Forms ours, theirs;
  const Course course;
  for (const Exercise* exercise : course.all()) {
    if (exercise->arch == "100a") add_forms(build_folder() / "bin" / ("solution_" + exercise->id), ours);
  }
  add_forms(TW_CUTLASS_PROGRAM, theirs);
  REQUIRE(!ours.empty());

  std::vector<std::string> only_ours;
  std::ranges::set_difference(ours, theirs, std::back_inserter(only_ours));
  const Forms listed = listed_forms();
  CHECK(join(only_ours, "\n") == join({listed.begin(), listed.end()}, "\n"));
}

}  // namespace
}  // namespace tw::cli
