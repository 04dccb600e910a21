#include "check/anatomy/barrier_log.hpp"

#include <algorithm>
#include <utility>

#include "exec/address.hpp"
#include "exec/cta.hpp"
#include "exec/launch.hpp"

namespace tw::sim {
namespace {

std::string numbered(const std::string& noun, uint32_t bits) {
  return noun + (std::has_single_bit(bits) ? " " : "s ") + ranges_of(bits);
}

}  // namespace

bool BarrierLog::follows_cluster_of(const Cta& cta) {
  if (!block_) {
    block_ = cta.number - cta.rank;
    buffers_ = cta.launch.shared_buffers();
  }
  return block_ == cta.number - cta.rank;
}

bool BarrierLog::follows(const Cta& cta) { return follows_cluster_of(cta) && cta.rank == 0; }

BarrierLog::Record* BarrierLog::record_of(const Mbarrier& barrier) {
  return follows(barrier.cta()) ? &records_[{Kind::kMbarrier, barrier.address(), {}, {}}] : nullptr;
}

const Place& BarrierLog::place(const Warp& warp) {
  const auto [entry, is_new] = places_.try_emplace(warp.current().index);
  if (is_new) entry->second = place_of(warp);
  return entry->second;
}

void BarrierLog::join(Parties& parties, const Warp& warp, LaneMask lanes) {
  Threads& threads = parties[place(warp)];
  threads.ranks |= 1U << warp.cta().rank;
  threads.warps |= 1U << warp.index();
  threads.lanes |= lanes;
}

void BarrierLog::join_wait(Record& record, const Warp& warp, LaneMask lanes) {
  join(record.waits, warp, lanes);
  Record* previous = std::exchange(last_waited_[warp.index()], &record);
  if (previous != nullptr && previous != &record && previous->copies.empty())
    last_without_copies_[warp.index()] = previous;
}

void BarrierLog::initialised(const Warp& warp, const Mbarrier& barrier, uint32_t count) {
  Record* record = record_of(barrier);
  if (record == nullptr) return;
  record->summary.kind = "mbarrier";
  record->summary.name = shared_byte_name(warp.launch(), barrier.address());
  record->summary.count = count;
}

void BarrierLog::arrived(const Warp& warp, unsigned lane, const Mbarrier& barrier) {
  if (Record* record = record_of(barrier)) join(record->arrivals, warp, lane_bit(lane));
}

void BarrierLog::expected(const Mbarrier& barrier, uint32_t bytes) {
  if (Record* record = record_of(barrier)) record->bytes_this_phase += bytes;
}

void BarrierLog::delivered(const Warp& warp, unsigned lane, const Mbarrier& barrier) {
  if (Record* record = record_of(barrier)) {
    join(record->copies, warp, lane_bit(lane));
    for (const uint32_t granule : undelivered_) record->filled.set(granule);
  }
  undelivered_.clear();
}

void BarrierLog::completed(const Mbarrier& barrier) {
  Record* record = record_of(barrier);
  if (record == nullptr) return;
  ++record->summary.phases;
  if (record->bytes_this_phase != 0) record->summary.bytes.insert(std::exchange(record->bytes_this_phase, 0));
}

void BarrierLog::waited(const Warp& warp, LaneMask lanes, const Mbarrier& barrier) {
  if (Record* record = record_of(barrier)) join_wait(*record, warp, lanes);
}

void BarrierLog::reached_named(const Warp& warp, unsigned id, uint32_t threads, bool waits) {
  if (!follows(warp.cta())) return;
  const Place line = threads == 0 ? place(warp) : Place{};
  Record& record = records_[{Kind::kNamed, id, line.caller, line.source}];
  record.summary.kind = "named";
  record.summary.name = id == 0 && threads == 0 ? "__syncthreads" : "named barrier " + std::to_string(id);
  record.summary.count = threads != 0 ? threads : warp.launch().config().block.count();
  join(record.arrivals, warp, warp.active());
  if (waits) join_wait(record, warp, warp.active());
}

void BarrierLog::reached_cluster(const Warp& warp, bool waits) {
  if (!follows_cluster_of(warp.cta()) || (waits && warp.cta().rank != 0)) return;
  Record& record = records_[{Kind::kCluster, 0, {}, {}}];
  record.summary.kind = "cluster";
  record.summary.name = "the cluster's barrier";
  record.summary.count = warp.launch().config().block.count() * warp.launch().config().cluster.count();
  if (waits) {
    join_wait(record, warp, warp.active());
  } else {
    join(record.arrivals, warp, warp.active());
  }
}

bool BarrierLog::touched(const Warp& warp, uint64_t address, AccessKind kind) {
  const Cta& cta = warp.cta();
  const uint32_t granule = (address & kSharedOffsetMask) / kGranuleBytes;
  if (block_ != cta.number - cta.rank || granule >= kGranules) return false;
  if (kind.agent == Agent::kBulk && kind.effect != Effect::kRead) undelivered_.push_back(granule);
  if (Record* record = cta.rank == 0 ? last_waited_[warp.index()] : nullptr)
    (kind.effect == Effect::kRead ? record->read : record->written).granules.set(granule);
  return true;
}

/// The warp that issues MMAs waits for its accumulator and then for its operands, whose barrier guards no columns.
void BarrierLog::touched_columns(const Warp& warp, unsigned first, unsigned count, bool only_reads) {
  if (block_ != warp.cta().number) return;
  Record* record = last_waited_[warp.index()];
  if (record != nullptr && !record->copies.empty()) record = last_without_copies_[warp.index()];
  if (record == nullptr) return;
  auto& [least, end] = (only_reads ? record->read : record->written).columns;
  least = std::min(least, first);
  end = std::max(end, first + count);
}

std::vector<BarrierSummary::Party> BarrierLog::describe(const Parties& parties) {
  std::vector<BarrierSummary::Party> described;
  for (const auto& [where, threads] : parties) {
    std::string who = threads.lanes == kAllLanes ? "" : numbered("lane", threads.lanes) + " of ";
    who += numbered("warp", threads.warps);
    if (threads.ranks != 1) who += " in " + numbered("rank", threads.ranks);
    described.push_back({who, where});
  }
  return described;
}

/// Padding and fragments leave holes, so a buffer with more than a few runs is described by its first and last byte.
void BarrierLog::describe(const char* verb, const Touched& touched, std::vector<std::string>& guards) const {
  constexpr size_t kMostRuns = 4;
  const Granules& granules = touched.granules;
  std::string text;
  for (const Buffer& buffer : buffers_) {
    const uint64_t base = buffer.address & kSharedOffsetMask;
    std::vector<std::pair<uint64_t, uint64_t>> runs;
    for (uint64_t at = base / kGranuleBytes; at * kGranuleBytes < base + buffer.size && at < granules.size(); ++at) {
      if (!granules[at]) continue;
      const uint64_t first = std::max(at * kGranuleBytes, base) - base;
      if (runs.empty() || runs.back().second != first) runs.emplace_back(first, first);
      runs.back().second = std::min((at + 1) * kGranuleBytes - base, buffer.size);
    }
    if (runs.empty()) continue;
    text += text.empty() ? verb : " and";
    if (runs.size() > kMostRuns) {
      text += " parts of";
      runs = {{runs.front().first, runs.back().second}};
    }
    if (runs[0].second - runs[0].first != buffer.size) {
      for (const auto& [first, end] : runs)
        text += (first == runs[0].first ? " bytes " : ", ") + std::to_string(first) + "-" + std::to_string(end - 1);
      text += " of";
    }
    text += " " + buffer.name;
  }
  if (const auto [first, end] = touched.columns; end != 0) {
    text += text.empty() ? verb : " and";
    text += end - first == 1 ? " column " : " columns " + std::to_string(first) + "-";
    text += std::to_string(end - 1) + " of tensor memory";
  }
  if (!text.empty()) guards.push_back(text);
}

std::vector<BarrierSummary> BarrierLog::summaries() const {
  std::vector<BarrierSummary> summaries;
  for (const auto& [key, record] : records_) {
    BarrierSummary& summary = summaries.emplace_back(record.summary);
    if (record.bytes_this_phase != 0) summary.bytes.insert(record.bytes_this_phase);
    summary.arrivals = describe(record.arrivals);
    summary.copies = describe(record.copies);
    summary.waits = describe(record.waits);
    describe("copies fill", {record.filled}, summary.guards);
    if (record.filled.any()) continue;
    describe("waiters then write", record.written, summary.guards);
    describe(summary.guards.empty() ? "waiters then read" : "they read", record.read, summary.guards);
  }
  return summaries;
}

}  // namespace tw::sim
