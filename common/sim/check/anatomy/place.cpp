#include "check/anatomy/place.hpp"

#include <algorithm>

#include "check/source_lines.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"

namespace tw::sim {

Place place_of(const Warp& warp) {
  const Program& program = warp.launch().program();
  const ptx::Statement& statement = *program.origins[warp.current().index].statement;
  Place place{program.lines[warp.current().line], {}, statement.opcode};
  const std::vector<SourceLine> frames = calling_lines(inline_chain(*program.module, statement));
  const auto caller = std::find_if(std::ranges::find(frames, place.source), frames.end(),
                                   [&](const SourceLine& frame) { return frame != place.source; });
  if (caller != frames.end()) place.caller = *caller;
  return place;
}

std::string shared_byte_name(const Launch& launch, uint64_t address) {
  address = kSharedWindow + (address & kSharedOffsetMask);
  for (const Buffer& buffer : launch.shared_buffers()) {
    if (buffer.contains(address, 1)) return Reporter::place(buffer, address);
  }
  return "the shared address " + hex(address & kSharedOffsetMask) + ", outside every variable";
}

std::string ranges_of(uint32_t bits) {
  std::string ranges;
  for (uint64_t left = bits; left != 0;) {
    const int first = std::countr_zero(left);
    const int end = first + std::countr_one(left >> first);
    ranges += (ranges.empty() ? "" : ", ") + std::to_string(first);
    if (end - first > 1) ranges += "-" + std::to_string(end - 1);
    left = left >> end << end;
  }
  return ranges;
}

}  // namespace tw::sim
