/// @file
/// The plainest way out for sums in tensor memory: each thread stores its own row. No store is coalesced.
#pragma once

#include "tw/arch/status.hpp"
#include "tw/atom/tmem_atoms.cuh"

namespace tw {

/// Stores `alpha * sums + beta * C` for a GemmProblem. It is used as TmemEpilogue is, by four successive warps.
template <class Problem>
class RowEpilogue {
  static constexpr int kPiece = 32;

 public:
  /// It needs no shared memory.
  struct Storage {};

  /// The kernel's parameter.
  struct Params {
    Problem problem;  ///< The caller's arguments.

    /// Fills that in, on the host.
    Status describe(const Problem& arguments) {
      problem = arguments;
      return {};
    }
  };

  /// For one of the four warps.
  TW_DEVICE RowEpilogue(const Params& params, Storage& /*storage*/) : problem_(params.problem) {}

  /// Stores the TmemTile `sums`, whose first element belongs at `corner` of C. The whole warp calls this.
  template <AnyTensor Sums>
  TW_DEVICE void store(const Sums& sums, Coord<int, int> corner) const {
    const Tensor row = partition_tmem_row<kPiece>(sums);  // (PIECE,pieces)
    TW_NO_UNROLL
    for (int piece = 0; piece < size<1>(row); ++piece) {
      Tensor mine = make_tensor<float>(Shape<Int<kPiece>>{});
      copy(SM100_TMEM_LOAD_32dp32b<kPiece>{}, row(_, piece), mine);
      tmem_load_wait();
      TW_UNROLL
      for (int i = 0; i < kPiece; ++i)
        put(get<0>(corner) + tmem_row_index(), get<1>(corner) + piece * kPiece + i, mine(i));
    }
  }

  /// Nothing is left to wait for.
  static TW_DEVICE void finish() {}

 private:
  TW_DEVICE void put(int m, int n, float sum) const {
    if (m >= problem_.m || n >= problem_.n) return;
    auto& element = problem_.c[m * problem_.ldc + n];
    const float old = problem_.beta == 0 ? 0 : static_cast<float>(element);
    element = static_cast<typename Problem::Output>(fmaf(problem_.beta, old, problem_.alpha * sum));
  }

  const Problem& problem_;
};

}  // namespace tw
