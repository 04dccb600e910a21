/// @file
/// The way out for sums in tensor memory: strip by strip through registers and shared memory, then by TMA.
#pragma once

#include <cstdint>

#include "tw/atom/tma_copy.cuh"
#include "tw/atom/tmem_atoms.cuh"
#include "tw/collective/linear_combination.cuh"
#include "tw/tensor/shared_array.cuh"

namespace tw {

/// Stores `alpha * sums + beta * C` for a GemmProblem, whose C may have any alignment. Four successive warps each take
/// 32 rows and never wait for one another. The whole warp calls every member function together.
template <class Problem>
class TmemEpilogue {
  using T = typename Problem::Output;
  static constexpr int kWarps = kTmemLanes / kWarpSize;
  static constexpr int kBuffers = 2;  // TMA reads one while the warp fills the other.
  static constexpr int kVector = sizeof(uint4) / sizeof(T);

 public:
  static constexpr int kThreads = kTmemLanes;     ///< One for each row.
  static constexpr int kStrip = 128 / sizeof(T);  ///< Columns in a strip: one row of the widest swizzle.

  /// One thread's sums of a strip.
  using Strip = decltype(make_tensor<float>(Shape<Int<kStrip>>{}));
  /// (row, column, buffer), where each warp has its own buffers.
  using Staging = SmemLayout<T, Major::K, kWarpSize, kStrip, kBuffers * kWarps>;
  /// The shared memory that the epilogue needs.
  using Storage = SharedArray<T, Staging>;

  /// The kernel's parameter.
  struct Params {
    TmaCopy<decltype(Problem{}.tensor_c()), Staging> tma;  ///< C's tensor map.
    Problem problem;                                       ///< The caller's arguments.
    int tma_columns = 0;                                   ///< Strips from this column on are stored by the threads.

    /// Fills in the above, on the host.
    Status describe(const Problem& arguments) {
      problem = arguments;
      if (!tma_can_address(problem.tensor_c())) return {};
      // A TMA store would overrun a row that ends inside 16 bytes.
      tma_columns = problem.n % kVector == 0 ? problem.n : problem.n / kStrip * kStrip;
      return tma.describe(problem.tensor_c());
    }
  };

  /// For one of the four warps.
  TW_DEVICE TmemEpilogue(const Params& params, Storage& storage)
      : p_(params), storage_(storage), warp_(warp_index() % kWarps) {}

  /// This thread's part of strip number `strip` of the TmemTile `sums`. The warp has finished reading when it returns.
  template <AnyTensor Sums>
  static TW_DEVICE Strip read(const Sums& sums, int strip) {
    Strip mine;
    clear(mine);  // TODO: load this thread's kStrip sums.
    return mine;
  }

  /// Sends off what read() gave for `strip` of the tile whose first element is at `corner` of C.
  TW_DEVICE void write(Strip& sums, Coord<int, int> corner, int strip) {
    const Point<2> at{{get<0>(corner) + warp_ * kWarpSize, get<1>(corner) + strip * kStrip}};
    if (at[0] >= p_.problem.m || at[1] >= p_.problem.n) return;
    scale(sums, {{at[0] + lane_index(), at[1]}});

    const Tensor sC = storage_.tensor()(_, _, warp_ * kBuffers + buffer_);  // (32,STRIP)
    buffer_ ^= 1;
    // TODO: add the waits, the fence and the commit that this needs. Lane 0 starts the TMA store, in send().
    stage(sums, sC(lane_index(), _));
    send(sC, at);
  }

  /// Reads and writes every strip, and calls `drained()` as soon as the warp no longer needs `sums`.
  template <AnyTensor Sums, class Drained>
  TW_DEVICE void store(const Sums& sums, Coord<int, int> corner, Drained drained) {
    constexpr int kStrips = size_v<Sums, 1> / kStrip;
    TW_NO_UNROLL
    for (int strip = 0; strip < kStrips; ++strip) {
      Strip mine = read(sums, strip);
      if (strip == kStrips - 1) drained();
      write(mine, corner, strip);
    }
  }

  /// The same, for sums whose columns nothing is waiting for.
  template <AnyTensor Sums>
  TW_DEVICE void store(const Sums& sums, Coord<int, int> corner) {
    store(sums, corner, [] {});
  }

  /// Waits until TMA has read the last strip: shared memory must outlive the stores.
  static TW_DEVICE void finish() {
    if (lane_index() == 0) tma_store_wait<0>();
  }

 private:
  using Vector = Array<T, kVector>;

  // `at` is the place in C of the first sum.
  TW_DEVICE void scale(Strip& sums, Point<2> at) const {
    const Problem& problem = p_.problem;
    if (problem.alpha != 1) for_each_index(sums, [&](int i) { sums(i) = __fmul_rn(problem.alpha, sums(i)); });
    if (problem.beta == 0 || at[0] >= problem.m) return;
    const T* row = &problem.tensor_c()(at[0], at[1]);
    TW_UNROLL
    for (int first = 0; first < kStrip; first += kVector) {
      Vector old;
      if (at[1] + first < p_.tma_columns) {
        reinterpret_cast<uint4&>(old) = *reinterpret_cast<const uint4*>(row + first);
      } else {
        TW_UNROLL
        for (int i = 0; i < kVector; ++i)
          old.elements[i] = load_or_zero(row + first + i, at[1] + first + i < problem.n);
      }
      TW_UNROLL
      for (int i = 0; i < kVector; ++i)
        sums(first + i) = fmaf(problem.beta, static_cast<float>(old.elements[i]), sums(first + i));
    }
  }

  // Rounds this thread's sums into its `row` of a buffer.
  template <class Row>
  static TW_DEVICE void stage(const Strip& sums, const Row& row) {
    // TODO: this is right, but it takes eight times as many wavefronts as it need.
    TW_UNROLL
    for (int i = 0; i < kStrip; ++i) row(i) = static_cast<T>(sums(i));
  }

  // Starts moving a full buffer to `at` in C. The whole warp calls this, and at a ragged edge every lane reads `sC`.
  template <class Buffer>
  TW_DEVICE void send(const Buffer& sC, Point<2> at) const {
    if (at[1] >= p_.tma_columns) {
      store_by_threads(sC, at);
    } else if (lane_index() == 0) {
      copy(p_.tma, sC, make_tensor(CoordIterator<2>{at}, Shape<_32, Int<kStrip>>{}, Stride<E<0>, E<1>>{}));
    }
  }

  // Here lanes run along a row, so that the stores coalesce.
  template <class Buffer>
  TW_DEVICE void store_by_threads(const Buffer& sC, Point<2> at) const {
    const Tensor mC = p_.problem.tensor_c();
#pragma unroll 4
    for (int i = lane_index(); i < kWarpSize * kStrip; i += kWarpSize) {
      const Point<2> place = at + Point<2>{{i / kStrip, i % kStrip}};
      if (elem_less(place, mC.shape())) mC(place[0], place[1]) = sC(i / kStrip, i % kStrip);
    }
  }

  const Params& p_;
  Storage& storage_;
  int warp_;
  int buffer_ = 0;
};

}  // namespace tw
