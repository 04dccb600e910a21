/// \file
/// Puts two accesses that nothing orders into words.
#pragma once

#include "check/finding.hpp"
#include "check/history.hpp"
#include "exec/buffer.hpp"

namespace tw::sim {

class Warp;

/// What is wrong with a pair of accesses.
struct Diagnosis {
  const char* kind = nullptr;  ///< Null when there is no fault.
  Severity severity = Severity::kError;
  const char* cause = "";
  const char* cure = "";
};

struct Conflict {
  EventId earlier;
  unsigned earlier_lane;
  EventId later;
  unsigned later_lane;
  const Buffer* buffer;
  uint64_t address;
};

/// Reports a conflict, unless both accesses are strong and may overlap. `same_value` says that one line wrote the same
/// bytes twice.
void report_conflict(Warp& warp, const Conflict& conflict, bool same_value);

/// The later access is ordered after the earlier, but reads it through the asynchronous proxy with no fence between.
void report_missing_proxy_fence(Warp& warp, const Conflict& conflict);

}  // namespace tw::sim
