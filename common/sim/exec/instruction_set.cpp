#include "exec/instruction_set.hpp"

#include <array>

#include "exec/families/families.hpp"

namespace tw::sim {

std::span<const Family> instruction_families() {
  static const std::array kFamilies = {
      logic_family(),          integer_family(),        bits_family(),          comparison_family(),
      floating_point_family(), approximate_family(),    narrow_floats_family(), conversion_family(),
      collectives_family(),    moves_family(),          control_family(),       load_store_family(),
      atomics_family(),        barrier_family(),        mbarrier_family(),      async_copy_family(),
      bulk_copy_family(),      cluster_launch_family(), matrix_move_family(),   mma_family(),
      wmma_family(),           wgmma_family(),          tensor_memory_family(), tcgen05_mma_family(),
  };
  return kFamilies;
}

}  // namespace tw::sim
