/// \file
/// What the families of this folder share, and one function for each. instruction_set.cpp lists them.
#pragma once

#include "exec/instruction_set.hpp"

namespace tw::sim {

/// Accepts any form of an instruction that changes only speed, and does nothing for it.
Handler decode_hint(Decoder& decoder);
/// Takes `.sync.aligned` for an instruction that needs all 32 lanes, and says whether both were there.
bool take_whole_warp(Decoder& decoder);

Family logic_family();
Family integer_family();
Family bits_family();
Family comparison_family();
Family floating_point_family();
Family approximate_family();
Family narrow_floats_family();
Family conversion_family();
Family collectives_family();
Family moves_family();
Family control_family();
Family load_store_family();
Family atomics_family();
Family barrier_family();
Family mbarrier_family();
Family async_copy_family();
Family bulk_copy_family();
Family cluster_launch_family();
Family matrix_move_family();
Family mma_family();
Family wmma_family();
Family wgmma_family();
Family tensor_memory_family();
Family tcgen05_mma_family();

}  // namespace tw::sim
