/// @file
/// Tensor memory: 128 lanes by 512 columns of 32 bits, in which Blackwell's MMAs keep their sums. Needs the target
/// SM100a. An address holds the lane in its upper 16 bits, and the column in its lower.
#pragma once

#include <cstdint>

#include "tw/layout/annotations.hpp"

namespace tw {

inline constexpr int kTmemColumns = 512;  ///< All that a multiprocessor has.

namespace detail {

#if defined(__CUDA_ARCH__) && !defined(__CUDA_ARCH_FEAT_SM100_ALL)
template <int>
inline constexpr bool kTargetIsSm100a = false;
#else
template <int>
inline constexpr bool kTargetIsSm100a = true;
#endif

}  // namespace detail

/// Hands out columns of tensor memory to one block, or with `kBlocks` of 2 the same columns to both blocks of a pair.
/// One whole warp of each block calls every function, and the kernel's MMAs must be for as many blocks.
template <int kBlocks = 1>
struct TmemAllocator {
  static_assert(kBlocks == 1 || kBlocks == 2, "tcgen05 works in one block, or in a pair");
  static_assert(
      detail::kTargetIsSm100a<kBlocks>,
      "tcgen05 needs the sm_100a target: compile with -gencode=arch=compute_100a,code=[sm_100a,compute_100a]");

  /// Waits until `columns` columns (a power of two from 32 to 512) are free, and writes their address to `address`,
  /// which lies in shared memory. Other warps may read it after a barrier.
  static TW_DEVICE void allocate(int columns, std::uint32_t& address) {
    asm volatile("tcgen05.alloc.cta_group::%0.sync.aligned.shared::cta.b32 [%1], %2;" ::"n"(kBlocks),
                 "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(&address))), "r"(columns)
                 : "memory");
  }

  /// Promises that the block will allocate no more, which lets another block on the multiprocessor do so.
  static TW_DEVICE void release_allocation_lock() {
    asm volatile("tcgen05.relinquish_alloc_permit.cta_group::%0.sync.aligned;" ::"n"(kBlocks));
  }

  /// Gives an allocation back, once nothing in either block uses it. A block must do so before it exits.
  static TW_DEVICE void free(std::uint32_t address, int columns) {
    asm volatile("tcgen05.dealloc.cta_group::%0.sync.aligned.b32 %1, %2;" ::"n"(kBlocks), "r"(address), "r"(columns)
                 : "memory");
  }
};

/// Waits until this warp's loads from tensor memory are over, so that the columns may be handed on.
TW_DEVICE void tmem_load_wait() { asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory"); }

/// Waits until this warp's stores to tensor memory are over.
TW_DEVICE void tmem_store_wait() { asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory"); }

/// Keeps this thread's earlier tcgen05 instructions before the barrier or arrival that follows.
TW_DEVICE void tcgen05_before_thread_sync() { asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory"); }

/// Keeps this thread's later tcgen05 instructions after the barrier or wait that it has just passed.
TW_DEVICE void tcgen05_after_thread_sync() { asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory"); }

/// `tcgen05.ld` and `tcgen05.st` of shape `32x32b`: lane `i` of the warp moves `kColumns` words of the `i`-th lane from
/// `address` on. The whole warp calls `load(address, words)` or `store(address, words)` with one address. Warp `w` of a
/// block reaches only the 32 lanes from `32 * (w % 4)`.
template <int kColumns>
struct TmemMove {
  static_assert(kColumns < 0, "this library moves 1, 2, 4, 8, 16, 32 or 64 columns of tensor memory at a time");
};

/// @cond
// clang-format off
#define TW_WORDS_1(F)
#define TW_WORDS_2(F) F(1)
#define TW_WORDS_4(F) TW_WORDS_2(F) F(2) F(3)
#define TW_WORDS_8(F) TW_WORDS_4(F) F(4) F(5) F(6) F(7)
#define TW_WORDS_16(F) TW_WORDS_8(F) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define TW_WORDS_32(F) TW_WORDS_16(F) F(16) F(17) F(18) F(19) F(20) F(21) F(22) F(23) F(24) F(25) F(26) F(27) F(28)    \
  F(29) F(30) F(31)
#define TW_WORDS_64(F) TW_WORDS_32(F) F(32) F(33) F(34) F(35) F(36) F(37) F(38) F(39) F(40) F(41) F(42) F(43) F(44)    \
  F(45) F(46) F(47) F(48) F(49) F(50) F(51) F(52) F(53) F(54) F(55) F(56) F(57) F(58) F(59) F(60) F(61) F(62) F(63)
#define TW_WORD_NAME(i) ", %" #i
#define TW_WORD_RESULT(i) , "=r"(words[i])
#define TW_WORD_SOURCE(i) , "r"(words[i])

#define TW_TMEM_MOVE(N)                                                                                                \
  template <>                                                                                                          \
  struct TmemMove<N> {                                                                                                 \
    static TW_DEVICE void load(std::uint32_t address, std::uint32_t* words) {                                          \
      asm volatile("tcgen05.ld.sync.aligned.32x32b.x" #N ".b32 {%0" TW_WORDS_##N(TW_WORD_NAME) "}, [%" #N "];"         \
                   : "=r"(words[0]) TW_WORDS_##N(TW_WORD_RESULT) : "r"(address));                                      \
    }                                                                                                                  \
    static TW_DEVICE void store(std::uint32_t address, const std::uint32_t* words) {                                   \
      asm volatile("tcgen05.st.sync.aligned.32x32b.x" #N ".b32 [%" #N "], {%0" TW_WORDS_##N(TW_WORD_NAME) "};"         \
                   :: "r"(words[0]) TW_WORDS_##N(TW_WORD_SOURCE), "r"(address));                                       \
    }                                                                                                                  \
  };

// NOLINTBEGIN(readability-non-const-parameter)
TW_TMEM_MOVE(1) TW_TMEM_MOVE(2) TW_TMEM_MOVE(4) TW_TMEM_MOVE(8) TW_TMEM_MOVE(16) TW_TMEM_MOVE(32) TW_TMEM_MOVE(64)
// NOLINTEND(readability-non-const-parameter)
// clang-format on

#undef TW_TMEM_MOVE
#undef TW_WORD_NAME
#undef TW_WORD_RESULT
#undef TW_WORD_SOURCE
/// @endcond

}  // namespace tw
