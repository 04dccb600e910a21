/// @file
/// Keeping ptxas from reordering instructions.
#pragma once

#include "tw/layout/annotations.hpp"

namespace tw {

/// Keeps the arithmetic that follows from moving above what came before, such as an arrival that another warp waits
/// for. ptxas schedules freely between branches, so this is a loop that never repeats.
TW_DEVICE void scheduling_boundary() {
  asm volatile("{ .reg .pred p; .reg .b32 m; again: activemask.b32 m; setp.eq.b32 p, m, 0; @p bra.uni again; }");
}

}  // namespace tw
