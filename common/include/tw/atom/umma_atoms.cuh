/// @file
/// The `tcgen05.mma` atoms. One thread issues the whole product, so there is nothing to partition: gemm() takes the
/// block's tiles as they are.
#pragma once

#include <cstdint>
#include <type_traits>

#include "tw/arch/number_types.cuh"
#include "tw/arch/umma.cuh"
#include "tw/atom/instruction_descriptor.hpp"
#include "tw/atom/matrix_descriptor.hpp"
#include "tw/tensor/tiling.hpp"
#include "tw/tensor/tmem_ptr.hpp"

namespace tw {

/// How an InstructionDescriptor names `T`. A `float` operand is multiplied as tf32.
template <class T>
inline constexpr UmmaInput umma_input_v = std::is_same_v<T, float>          ? kUmmaTf32
                                          : std::is_same_v<T, bfloat16_t>   ? kUmmaBf16
                                          : std::is_same_v<T, half_t>       ? kUmmaF16
                                          : std::is_same_v<T, float_e5m2_t> ? kUmmaE5m2
                                                                            : kUmmaE4m3;

namespace detail {

// The operand of each instruction along the K of a (rows, K) tile: a descriptor, or an address in tensor memory.
template <Major kMajor, class Tile>
class UmmaOperands {
  using T = ValueOf<Tile>;
  static constexpr int kDepth = 32 / sizeof(T);

 public:
  static constexpr bool kInTmem = std::is_same_v<typename Tile::Iterator, TmemPtr<T>>;
  static constexpr int kSteps = size_v<Tile, 1> / kDepth;
  static_assert(size_v<Tile, 1> % kDepth == 0, "gemm: K must be a multiple of 32 bytes");

  static TW_DEVICE auto at(const Tile& tile, int step) {
    const int offset = LayoutTypeOf<Tile>{}(_0{}, step * kDepth);
    if constexpr (kInTmem) {
      return (tile.data() + offset).address;
    } else {
      const Tensor first = local_tile(tile, Shape<Int<size_v<Tile, 0>>, Int<kDepth>>{}, make_coord(_0{}, _0{}));
      return make_umma_desc<kMajor>(first).advanced(offset * static_cast<int>(sizeof(T))).bits();
    }
  }
};

template <class T, int N, int kBlocks, class A, class B, class C>
TW_DEVICE void require_umma_tiles() {
  static_assert(N % (8 * kBlocks) == 0 && N <= 256,
                "tcgen05.mma has up to 256 columns: a multiple of 8 for each block");
  static_assert(rank_v<A> == 2 && rank_v<B> == 2, "gemm takes an (M,K) and an (N,K) tile: slice off any stage first");
  static_assert(std::is_same_v<ValueOf<A>, T> && std::is_same_v<ValueOf<B>, T>,
                "gemm: an operand's element type is not the atom's");
  static_assert(size_v<A, 0> == kTmemLanes, "gemm: each block holds 128 rows of A");
  static_assert(size_v<B, 0> == N / kBlocks, "gemm: a lone block holds the atom's N rows of B, and one of a pair half");
  static_assert(size_v<A, 1> == size_v<B, 1>, "gemm: A and B differ in K");
  static_assert(std::is_same_v<C, TmemTile<float, N>>, "gemm: the sums must be a TmemTile of float with the atom's N");
}

}  // namespace detail

/// `tcgen05.mma` with fp32 sums and 128 rows in each of `kBlocks` blocks. K is 32 bytes of `T`.
template <int N, class T, Major kMajorA, Major kMajorB, int kBlocks, bool kTmemA>
struct UmmaAtom {
  static_assert(sizeof(T) < 4 || (kMajorA == Major::K && kMajorB == Major::K),
                "MN-major tf32 needs a swizzle that this library lacks");

  /// The instruction descriptor.
  static constexpr std::uint32_t kInstruction =
      InstructionDescriptor{kTmemLanes * kBlocks, N, umma_input_v<T>, umma_input_v<T>, UmmaSum::kF32, kMajorA, kMajorB}
          .bits();

  bool accumulates = true;  ///< Whether gemm() adds to the sums, or overwrites them.

  /// The atom for a gemm() that adds to its sums only if `keep` is true.
  static TW_DEVICE UmmaAtom accumulate(bool keep) { return {keep}; }
};

/// 128 x N, with both operands in shared memory.
template <int N, class T, Major kMajorA = Major::K, Major kMajorB = Major::K>
using SM100_MMA_SS = UmmaAtom<N, T, kMajorA, kMajorB, 1, false>;

/// The same with A a TmemTile.
template <int N, class T, Major kMajorB = Major::K>
using SM100_MMA_TS = UmmaAtom<N, T, Major::K, kMajorB, 1, true>;

/// 256 x N across a pair of blocks. At the same addresses, each holds its 128 rows of A and of the sums, and half of
/// B's rows: the leader has the first half of each.
template <int N, class T, Major kMajorA = Major::K, Major kMajorB = Major::K>
using SM100_MMA_2x1SM_SS = UmmaAtom<N, T, kMajorA, kMajorB, 2, false>;

/// Starts `c += a * b` on this block's (128,K) and (N,K) tiles, with one instruction for every 32 bytes of K. One
/// thread calls this, in the leader if it is for a pair. umma_arrive() tells when it has finished.
template <int N, class T, Major kMajorA, Major kMajorB, int kBlocks, bool kTmemA, AnyTensor A, AnyTensor B, AnyTensor C>
TW_DEVICE void gemm(UmmaAtom<N, T, kMajorA, kMajorB, kBlocks, kTmemA> mma, const A& a, const B& b, const C& c) {
  using OperandsA = detail::UmmaOperands<kMajorA, A>;
  using OperandsB = detail::UmmaOperands<kMajorB, B>;
  using Kind = UmmaKind<sizeof(T)>;
  detail::require_umma_tiles<T, N, kBlocks, A, B, C>();
  static_assert(OperandsA::kInTmem == kTmemA, "gemm: a TS atom takes A from tensor memory, and an SS atom does not");
  TW_UNROLL
  for (int k = 0; k < OperandsA::kSteps; ++k) {
    const bool keep = k > 0 || mma.accumulates;
    if constexpr (kTmemA) {
      umma_from_tmem<Kind, kBlocks>(c.data().address, OperandsA::at(a, k), OperandsB::at(b, k), mma.kInstruction, keep);
    } else {
      umma<Kind, kBlocks>(c.data().address, OperandsA::at(a, k), OperandsB::at(b, k), mma.kInstruction, keep);
    }
  }
}

}  // namespace tw
