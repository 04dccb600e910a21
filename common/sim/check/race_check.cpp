#include "check/race_check.hpp"

#include <bit>
#include <cstring>

#include "check/anatomy/anatomy.hpp"
#include "check/conflict.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"
#include "exec/warp_state.hpp"

namespace tw::sim {

RaceCheck::RaceCheck(Warp& warp, EventId event)
    : warp_(warp),
      history_(warp.launch().history()),
      budget_(warp.launch().budget()),
      event_(event),
      own_(history_[event]) {}

void RaceCheck::look_from(unsigned lane) {
  const WarpClocks& clocks = warp_.state().clocks;
  const LaneKnowledge::Group& group = clocks.known().group_of(lane);
  viewers_ = group.lanes;
  knowledge_ = &group.knowledge;
  history_.look_from(group.knowledge.ordinary, clocks.actor());
  decision_ = {};
}

void RaceCheck::select(ShadowPage& page, const Buffer& buffer) {
  page_ = &page;
  page_shift_ = page.shift;
  is_shared_ = space_of(buffer.address) == Space::kShared;
  compares_strong_ = own_.kind.strength == Strength::kWeak ||
                     (is_shared_ ? own_.kind.strength == Strength::kVolatile : history_.has_narrow_scopes());
  if (!records_ || (own_.kind.effect != Effect::kRead && own_.kind.strength == Strength::kWeak)) return;
  ShadowPage::Log& log = own_.kind.effect == Effect::kRead ? page.reads : page.strong_writes;
  if (is_shared_) {
    latest_ = buffer.shadow->column(page, log, own_.actor * 8 + static_cast<uint32_t>(own_.kind.agent), budget_);
    farthest_ = nullptr;
  } else {
    if (log.empty()) {
      for (const uint32_t key : {0, 1}) buffer.shadow->column(page, log, key, budget_);
    }
    latest_ = log[0].entries.data();
    farthest_ = log[1].entries.data();
  }
}

void RaceCheck::conflict(EventId earlier, unsigned earlier_lane, const Current& current) {
  const bool same_value = current.value != nullptr && history_[earlier].instruction == own_.instruction &&
                          std::memcmp(current.buffer->at(current.address), current.value, current.bytes) == 0;
  if (same_value && earlier == event_) return;  // Lanes of one store that agree.
  report_conflict(warp_, {earlier, earlier_lane, event_, current.lane, current.buffer, current.cell_address},
                  same_value);
}

inline void RaceCheck::compare_with_write(uint32_t stamp, const Current& current) {
  const EventId write = stamp / kWarpSize;
  const unsigned lane = stamp % kWarpSize;
  if (history_.seen(write).open(lane_bit(lane), current.lane) != 0) {
    conflict(write, lane, current);
  } else if (own_.kind.uses_async_proxy() && own_.kind.effect != Effect::kWrite &&
             !history_[write].kind.uses_async_proxy()) {
    const Clock& fenced = is_shared_ ? knowledge_->async_shared : knowledge_->async_global;
    if (!has_lane(history_.judge(write, fenced).over, lane)) {
      report_missing_proxy_fence(warp_, {write, lane, event_, current.lane, current.buffer, current.cell_address});
    }
  }
}

inline void RaceCheck::compare_with_log(ShadowPage::Log& log, size_t cell, const Current& current, bool clear) {
  for (ShadowPage::Column& column : log) {
    Entry& entry = column.entries[cell];
    if (entry.event == 0) continue;
    const LaneMask open = history_.seen(entry.event).open(entry.lanes, current.lane);
    if (open != 0) conflict(entry.event, first_lane(open), current);
    if (clear) entry = {};
  }
}

/// Accesses of one warp and epoch are over at the same time, so one entry can stand for them all.
bool RaceCheck::merges_with(EventId earlier) const {
  const Event& event = history_[earlier];
  return event.actor == own_.actor && event.epoch == own_.epoch && event.kind == own_.kind && !own_.kind.is_async();
}

/// Whether `latest` should replace `kept` as the reader that a later write is least likely to be ordered after.
bool RaceCheck::outranks(const Entry& latest, const Entry& kept, unsigned lane) {
  const auto remoteness = [&](const Entry& entry) {
    if (entry.event == 0 || history_.seen(entry.event).open(entry.lanes, lane) == 0) return 0;
    return 1 + static_cast<int>(std::bit_width(history_[entry.event].actor ^ own_.actor));
  };
  return remoteness(latest) > remoteness(kept);
}

inline void RaceCheck::record(size_t cell, unsigned lane) {
  Entry& entry = latest_[cell];
  if (entry.event == event_) {
    entry.lanes |= lane_bit(lane);
    return;
  }
  const EventId farthest = farthest_ != nullptr ? farthest_[cell].event : 0;
  if (entry.event != decision_.latest || farthest != decision_.farthest) {
    decision_ = {entry.event, farthest, merges_with(entry.event), false};
    decision_.keep = farthest_ != nullptr && !decision_.merge && outranks(entry, farthest_[cell], lane);
  }
  if (decision_.keep && farthest_ != nullptr) farthest_[cell] = entry;
  entry = {event_, (decision_.merge ? entry.lanes : 0) | lane_bit(lane)};
}

uint32_t RaceCheck::access(const Buffer& buffer, uint64_t address, unsigned bytes, unsigned lane, const void* value) {
  if (!has_lane(viewers_, lane)) look_from(lane);
  Shadow& shadow = *buffer.shadow;
  const uint64_t offset = buffer.shadow_offset(address);
  ShadowPage& page = shadow.page(offset, std::countr_zero(bytes), budget_);
  if (&page != page_ || page.shift != page_shift_) {
    select(page, buffer);
    if (Anatomy* anatomy = Anatomy::current(); anatomy != nullptr && is_shared_) {
      // Forgetting the page brings the next access here too, so that an ordinary run tests nothing for each lane.
      if (anatomy->barriers.touched(warp_, address, own_.kind)) page_ = nullptr;
    }
  }

  Current current{&buffer, address, bytes, lane, value, address};
  const bool reads_only = own_.kind.effect == Effect::kRead;
  const bool overwrites = !reads_only && own_.kind.strength == Strength::kWeak;
  const size_t first = (offset % ShadowPage::kBytes) >> page.shift;
  for (size_t cell = first; cell < first + (bytes >> page.shift); ++cell) {
    if (page.writes[cell] != 0) compare_with_write(page.writes[cell], current);
    if (compares_strong_) compare_with_log(page.strong_writes, cell, current, overwrites);
    if (observes_ && !(is_shared_ && compares_strong_)) {
      for (ShadowPage::Column& column : page.strong_writes) column.entries[cell] = {};
    }
    if (!reads_only) compare_with_log(page.reads, cell, current, overwrites);
    if (overwrites) {
      page.writes[cell] = event_ * kWarpSize + lane;
    } else if (records_) {
      record(cell, lane);
    }
    current.cell_address += uint64_t{1} << page.shift;
  }
  if (page.all_written) return 0;
  const uint32_t unwritten = shadow.unwritten(offset, bytes);
  if (!reads_only && unwritten != 0) shadow.mark_written(offset, bytes);
  return own_.kind.effect == Effect::kWrite ? 0 : unwritten;
}

}  // namespace tw::sim
