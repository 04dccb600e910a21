/// @file
/// `cp.async` copies that signal an mbarrier, so that they can share a stage with TMA's.
#pragma once

#include "tw/arch/cp_async.cuh"
#include "tw/arch/mbarrier.cuh"

namespace tw {

/// Arrives once at `barrier` when all of this thread's earlier cp_async() copies have landed, and returns at once.
TW_DEVICE void cp_async_arrive(Mbarrier& barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(barrier.address()) : "memory");
}

}  // namespace tw
