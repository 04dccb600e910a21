// Faults in what an MMA reads from tensor memory: an A that threads store, and scale factors that tcgen05.cp brings.
#pragma once

#include "sm100.cuh"

#define TMEM_FILL_8(address, value)                                                                            \
  asm volatile("tcgen05.st.sync.aligned.32x32b.x8.b32 [%0], {%1, %1, %1, %1, %1, %1, %1, %1};" ::"r"(address), \
               "r"(value)                                                                                      \
               : "memory")
#define MMA_FROM_TMEM(d, a, tile)                                                                                 \
  asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], [%1], %2, %3, 0;" ::"r"(d), "r"(a), "l"(describe(tile)), \
               "r"(shape(128, 16))                                                                                \
               : "memory")
#define TMEM_COPY(form, address, tile) \
  asm volatile("tcgen05.cp.cta_group::1." form " [%0], %1;" ::"r"(address), "l"(describe(tile)) : "memory")
#define COPY_SCALES(address, tile) TMEM_COPY("32x128b.warpx4", address, tile)
#define SCALED_MMA(d, tile, scales, instruction)                                                                \
  asm volatile("tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale [%0], %1, %1, %2, [%3], [%3], 0;" ::"r"(d), \
               "l"(describe(tile)), "r"(instruction), "r"(scales)                                               \
               : "memory")

constexpr std::uint32_t kOperandColumn = 16;  // After the accumulator.
constexpr std::uint32_t kPowersOfTwo = 1 << 23;
constexpr std::uint32_t kMxfp8 = 16 / 8 << 17 | kPowersOfTwo | 128 / 16 << 24;

//> error missing-tmem-wait
//> that store had not been waited for
HAZARD(a_multiplied_before_it_is_stored, .threads = 128) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  TMEM_FILL_8(address + kOperandColumn + (warp() * 32 << 16), 0);  // <
  if (!faulty) WAIT_ST();
  FENCE_BEFORE();
  __syncthreads();
  if (is_thread(0)) {
    FENCE_AFTER();
    MMA_FROM_TMEM(address, address + kOperandColumn, bench.tile);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  WAIT_ST();
  bench.close();
}

//> error unfinished-mma
//> writes lane 0, column 496
HAZARD(a_overwritten_under_its_mma, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    TMEM_COPY("128x256b", address + kOperandColumn, bench.tile);
    COMMIT(bench.other);
    MMA_FROM_TMEM(address, address + kOperandColumn, bench.tile);  // <
    COMMIT(bench.done);
  }
  (faulty ? bench.other : bench.done).wait(0);
  FENCE_AFTER();
  TMEM_ST(address + kOperandColumn, 0);  // <
  WAIT_ST();
  bench.done.wait(0);
  bench.close();
}

//> error unwritten-read
//> column 500 of tensor memory, which nothing has written
HAZARD(half_of_a_copied, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    TMEM_COPY("128x128b", address + kOperandColumn, bench.tile);
    if (!faulty) TMEM_COPY("128x128b", address + kOperandColumn + 4, bench.tile);
    MMA_FROM_TMEM(address, address + kOperandColumn, bench.tile);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error tmem-lane
//> does not start at lane 0
HAZARD(mma_at_a_warps_own_lanes) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(32)) {
    MMA(address + (faulty ? warp() * 32 << 16 : 0), bench.tile, false);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error tmem-lane
//> fills all 128 lanes, but starts at lane 32
HAZARD(copy_to_a_warps_own_lanes) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(32)) {
    COPY_SCALES(address + (faulty ? warp() * 32 << 16 : 0), bench.tile);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error unfinished-mma
//> this thread has not seen it complete
HAZARD(copy_loaded_before_its_commit, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    COPY_SCALES(address, bench.tile);  // <
    COMMIT(bench.done);
  }
  faulty ? __syncthreads() : bench.done.wait(0);
  FENCE_AFTER();
  TMEM_LD(m.out[threadIdx.x], address);  // <
  WAIT_LD();
  bench.done.wait(0);
  bench.close();
}

//> error unfinished-mma
//> Release the stage with tcgen05.commit
HAZARD(source_overwritten_under_its_copy, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    COPY_SCALES(address, bench.tile);  // <
    COMMIT(bench.done);
    if (!faulty) bench.done.wait(0);
    bench.tile[0] = 1;  // <
  }
  bench.done.wait(0);
  bench.close();
}

//> error missing-proxy-fence
HAZARD(scales_without_proxy_fence, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    bench.tile[0] = m.data[0];  // <
    if (!faulty) tw::fence_view_async_shared();
    COPY_SCALES(address, bench.tile);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error unwritten-read
//> column 496 of tensor memory, which nothing has written
HAZARD(scales_never_copied, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    if (!faulty) COPY_SCALES(address + kOperandColumn, bench.tile);
    SCALED_MMA(address, bench.tile, address + kOperandColumn, kMxfp8);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error tmem-lane
//> scale factors in lanes 0 and 32 of column 496 differ
HAZARD(scales_copied_without_multicast, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    bench.tile[0] = 127;
    tw::fence_view_async_shared();
    if (faulty) TMEM_COPY("128x128b", address + kOperandColumn, bench.tile);
    if (!faulty) COPY_SCALES(address + kOperandColumn, bench.tile);
    SCALED_MMA(address, bench.tile, address + kOperandColumn, kMxfp8);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> warning assumed-tcgen05-order
//> does not list the two among the pairs that run in order
HAZARD(next_scales_over_the_last, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    COPY_SCALES(address + kOperandColumn, bench.tile);
    COMMIT(bench.other);
    bench.other.wait(0);
    FENCE_AFTER();
    SCALED_MMA(address, bench.tile, address + kOperandColumn, kMxfp8);     // <
    COPY_SCALES(address + kOperandColumn + (faulty ? 0 : 4), bench.tile);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}

//> error bad-descriptor
//> names ue4m3 scales, which only .kind::mxf4nvf4
HAZARD(nvfp4_scales_for_mxfp8, .threads = 32) {
  __shared__ Workbench bench;
  const std::uint32_t address = bench.open();
  if (is_thread(0)) {
    COPY_SCALES(address + kOperandColumn, bench.tile);
    SCALED_MMA(address, bench.tile, address + kOperandColumn, faulty ? kMxfp8 ^ kPowersOfTwo : kMxfp8);  // <
    COMMIT(bench.done);
  }
  bench.done.wait(0);
  bench.close();
}
