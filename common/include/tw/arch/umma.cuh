/// @file
/// `tcgen05.mma`, which CuTe calls UMMA: one thread starts a product for its block, or for a pair of blocks, and the
/// sums stay in tensor memory. K is 32 bytes. Needs the target SM100a.
#pragma once

#include <cstdint>

#include "tw/arch/mbarrier.cuh"
#include "tw/arch/tmem.cuh"

namespace tw {

/// The instruction's `.kind` for operands of `kElementBytes` bytes. The descriptor tells apart the types of one size.
template <int kElementBytes>
struct UmmaKind;
/// @cond
template <>
struct UmmaKind<1> {
  static constexpr char kName[] = "f8f6f4";
};
template <>
struct UmmaKind<2> {
  static constexpr char kName[] = "f16";
};
template <>
struct UmmaKind<4> {
  static constexpr char kName[] = "tf32";
};
/// @endcond

/// The `.kind` with a ue8m0 scale for every 32 values of 8 bits.
struct UmmaKindMxfp8 {
  static constexpr char kName[] = "mxf8f6f4.block_scale";  ///< As PTX spells it.
};
/// The `.kind` with a ue4m3 scale for every 16 values of 4 bits.
struct UmmaKindNvfp4 {
  static constexpr char kName[] = "mxf4nvf4.block_scale.block16";  ///< As PTX spells it.
};

/// Starts `d = a * b`, plus `d` if `accumulate`. `d` is an address in tensor memory, `a` and `b` are shared-memory
/// descriptors, and `instruction` is InstructionDescriptor::bits(). One thread's MMAs on the same `d` run in order.
template <class Kind, int kBlocks = 1>
TW_DEVICE void umma(std::uint32_t d, std::uint64_t a, std::uint64_t b, std::uint32_t instruction, bool accumulate) {
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %6, 0; tcgen05.mma.cta_group::%0.kind::%1 [%2], %3, %4, %5, p; }" ::"n"(kBlocks),
      "C"(Kind::kName), "r"(d), "l"(a), "l"(b), "r"(instruction), "r"(static_cast<int>(accumulate)));
}

/// As umma(), with A at the address `a` in tensor memory: a row in each lane, packed along the columns.
template <class Kind, int kBlocks = 1>
TW_DEVICE void umma_from_tmem(std::uint32_t d, std::uint32_t a, std::uint64_t b, std::uint32_t instruction,
                              bool accumulate) {
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %6, 0; tcgen05.mma.cta_group::%0.kind::%1 [%2], [%3], %4, %5, p; }" ::"n"(
          kBlocks),
      "C"(Kind::kName), "r"(d), "r"(a), "l"(b), "r"(instruction), "r"(static_cast<int>(accumulate)));
}

/// As umma(), with the block scales of A and B at two addresses in tensor memory. `instruction` is
/// ScaledInstructionDescriptor::bits().
template <class Kind, int kBlocks = 1>
TW_DEVICE void umma_scaled(std::uint32_t d, std::uint64_t a, std::uint64_t b, std::uint32_t instruction,
                           std::uint32_t scales_a, std::uint32_t scales_b, bool accumulate) {
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %8, 0; tcgen05.mma.cta_group::%0.kind::%1 [%2], %3, %4, %5, [%6], [%7], p; }" ::
          "n"(kBlocks),
      "C"(Kind::kName), "r"(d), "l"(a), "l"(b), "r"(instruction), "r"(scales_a), "r"(scales_b),
      "r"(static_cast<int>(accumulate)));
}

/// Starts copying the 32 rows of 16 bytes that `source` describes into four columns from `address`, once for each
/// quarter of the lanes. In a pair, each block copies its own. This thread's later MMAs see the copy.
template <int kBlocks = 1>
TW_DEVICE void tmem_copy_to_all_warps(std::uint32_t address, std::uint64_t source) {
  asm volatile("tcgen05.cp.cta_group::%0.32x128b.warpx4 [%1], %2;" ::"n"(kBlocks), "r"(address), "l"(source));
}

/// `tcgen05.commit`: arrives once at `barrier` when all of this thread's earlier MMAs and copies have finished. The
/// thread itself goes on at once.
template <int kBlocks = 1>
TW_DEVICE void umma_arrive(Mbarrier& barrier) {
  asm volatile("tcgen05.commit.cta_group::%0.mbarrier::arrive::one.shared::cluster.b64 [%1];" ::"n"(kBlocks),
               "r"(barrier.address())
               : "memory");
}

/// As umma_arrive(), at the counterpart of `barrier` in each block of the cluster whose bit is set in `blocks`.
template <int kBlocks = 1>
TW_DEVICE void umma_arrive_multicast(Mbarrier& barrier, std::uint16_t blocks) {
  asm volatile(
      "tcgen05.commit.cta_group::%0.mbarrier::arrive::one.shared::cluster.multicast::cluster.b64 [%1], %2;" ::"n"(
          kBlocks),
      "r"(barrier.address()), "h"(blocks)
      : "memory");
}

}  // namespace tw
