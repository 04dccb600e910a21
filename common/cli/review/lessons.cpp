#include "cli/review/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

/// The first entry that has the kind, and whose `instruction` is part of one that is involved, is taken.
struct Entry {
  std::string_view kinds;
  std::string_view instruction;
  Lesson lesson;
};

constexpr auto kEntries = std::to_array<Entry>({
    {"bank-conflicts", "matrix", {"08_tensor_cores", "A swizzle for ldmatrix"}},
    {"bank-conflicts", "wmma", {"06_banks_and_registers", "Padding"}},
    {"bank-conflicts", "", {"06_banks_and_registers", "The XOR swizzle"}},
    {"wasted-sectors", "", {"04_naive_sgemm", "Coalescing"}},
    {"race", "shared", {"05_tiled_copy", "Reusing the buffer along K"}},
    {"race", "global", {"12_scheduling", "Stream-K"}},
    {"out-of-bounds wrong-result", "", {"07_ragged_shapes", "Coordinates as a mask"}},
    {"unwritten-read", "", {"07_ragged_shapes", "The remainder of K"}},
    {"misaligned", "", {"07_ragged_shapes", "Unaligned rows"}},
    {"reads-old-output", "", {"04_naive_sgemm", "Alpha and beta"}},
    {"imprecise-result", "", {"08_tensor_cores", "Narrow inputs, wide sums"}},
    {"unfinished-copy", "bulk_group", {"13_tma", "Stores"}},
    {"unfinished-copy", "bulk", {"13_tma", "Counting bytes"}},
    {"unfinished-copy", "", {"09_pipelining", "cp.async"}},
    {"spill launch-does-not-fit", "", {"09_pipelining", "The occupancy budget"}},
    {"deadlock", "mbarrier", {"13_tma", "Counting bytes"}},
    {"stale-phase mbarrier-init mbarrier-overrun mbarrier-misuse", "", {"13_tma", "Phases"}},
    {"bad-copy invalid-tensor-map wrong-second-call", "", {"13_tma", "Tensor maps"}},
    {"swizzle-alignment", "", {"13_tma", "The hardware's swizzle"}},
    {"missing-proxy-fence unfinished-at-exit store-past-row", "", {"13_tma", "Stores"}},
    {"register-in-flight missing-wgmma-fence injected-wait", "", {"14_wgmma", "Issue, commit, wait"}},
    {"unfinished-mma", "tcgen05", {"18_tcgen05", "The commit frees the stage"}},
    {"unfinished-mma serialised-wgmma", "", {"14_wgmma", "A batch in flight"}},
    {"ignored-setmaxnreg", "", {"15_warp_specialisation", "Moving registers"}},
    {"block-not-running remote-arrive-scope", "", {"15_warp_specialisation", "Clusters and multicast"}},
    {"tmem-allocation", "", {"18_tcgen05", "Tensor memory"}},
    {"tmem-lane missing-tmem-wait missing-tcgen05-fence", "", {"18_tcgen05", "In and out"}},
    {"bad-descriptor", "tcgen05", {"18_tcgen05", "One MMA"}},
});

std::optional<Lesson> find_lesson(const std::string& kind, const std::string& instructions) {
  const auto* entry = std::ranges::find_if(kEntries, [&](const Entry& one) {
    return contains(fmt::format(" {} ", one.kinds), " " + kind + " ") && contains(instructions, one.instruction);
  });
  return entry == kEntries.end() ? std::nullopt : std::optional(entry->lesson);
}

}  // namespace

std::string Lesson::title() const { return fmt::format("chapter {}, \"{}\"", folder.substr(0, 2), section); }

std::string Lesson::anchor() const {
  std::string anchor = "#";
  for (const unsigned char c : section) {
    if (c == ' ') anchor += '-';
    if (std::isalnum(c) != 0 || c == '-') anchor += static_cast<char>(std::tolower(c));
  }
  return anchor;
}

std::optional<Lesson> lesson_for(const Finding& finding) {
  std::string instructions;
  for (const Site& site : finding.sites) instructions += site.instruction + " ";
  return find_lesson(finding.kind, instructions);
}

Lesson lesson_for(const Cost& cost) { return *find_lesson(cost.kind(), cost.site.instruction); }

std::string cure_for(const Cost& cost) {
  return cost.is_shared ? "Pad or swizzle the rows, so that the lanes of a request reach different banks."
                        : "Let neighbouring lanes reach neighbouring addresses, from a multiple of 32 bytes on.";
}

std::vector<Lesson> all_lessons() {
  std::vector<Lesson> lessons(kEntries.size());
  std::ranges::transform(kEntries, lessons.begin(), &Entry::lesson);
  return lessons;
}

}  // namespace tw::cli::review
