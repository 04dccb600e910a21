// GEMM with a 2:4 sparse A. The ring, the order of tiles and the epilogue are those of chapters 09 and 10; what is new
// is how A is compressed, loaded and multiplied.
#pragma once

#include "tw/collective/budget.hpp"
#include "tw/collective/epilogues.cuh"
#include "tw/collective/multistage_mainloop.cuh"
#include "tw/collective/sparse_compression.cuh"
#include "tw/collective/sparse_config.cuh"
#include "tw/collective/staged_store.cuh"
#include "tw/collective/tile_order.hpp"

namespace tw::ch17::sparse {

// A group's four bits of metadata. Bit i of `nonzeros` is set if element i is not zero, and at most two are.
struct ChoosePlaces {
  TW_DEVICE unsigned operator()([[maybe_unused]] unsigned nonzeros) const {
    // @solution places
    //| return 0;  // TODO: two different places that cover every nonzero: the lower in bits 0-1, the higher in bits 2-3.
    unsigned kept = nonzeros;
    for (unsigned bit = 1; __popc(kept) < 2; bit *= 2) kept |= bit;
    const unsigned lower = __ffs(kept) - 1;
    const unsigned higher = 31 - __clz(kept);
    return lower | higher << 2;
    // @end
  }
};

// @region config
// The defaults need 75 KiB of shared memory, which every card has.
template <class ProblemType, class EpilogueType = NoEpilogue, class TileShape = Shape<_128, _128>,
          class Warps = Shape<_1, _4, _1>, int kRing = 3>
struct Config : SparseMainloopConfig<typename ProblemType::Input, ProblemType::kMajorB, TileShape, Warps, kRing> {
  using Problem = ProblemType;
  using Epilogue = EpilogueType;
  using Storage = OperandsThenOutput<typename Config::SparseMainloopConfig, typename Problem::Output>;
  struct Params {
    Problem problem;
    Epilogue epilogue;
    TileOrder tiles;
  };
};

// For large problems. It needs 136 KiB, which an A100 or an H100 has.
template <class Problem, class Epilogue = NoEpilogue>
using LargeConfig = Config<Problem, Epilogue, Shape<_256, _128>, Shape<_2, _4, _1>, 4>;
// @end

// Brings the tiles of A to shared memory. A tile is a column of chunks, and kSharers neighbouring threads copy each.
template <class Cfg>
class ChunkLoader {
  static constexpr int kSharers = Cfg::kThreads / Cfg::kChunks;
  static constexpr int kVectors = sizeof(SparseChunk) / 16;

 public:
  // The loader for the blocks in tile row `m`.
  TW_DEVICE ChunkLoader(const typename Cfg::Problem& p, int m) {
    const Tensor mA = make_chunk_grid(p.a, p.m, p.k);  // (chunks along M, chunks along K)
    // @solution row
    //| const int row = m * Cfg::kChunks + my_chunk();  // TODO: the tile may reach past the last row of chunks.
    const int row = min(m * Cfg::kChunks + my_chunk(), size<0>(mA) - 1);
    // @end
    from_ = reinterpret_cast<const uint128_t*>(&mA(row, size<1>(mA))) + sharer();
  }

  // Starts this thread's part of tile number `tile` along K. For a negative number it must read nothing.
  template <AnyTensor Stage>
  TW_DEVICE void load([[maybe_unused]] int tile, const Stage& stage) {
    from_ -= kVectors;  // The main loop asks for each tile in turn, from the last.
    [[maybe_unused]] const std::uint32_t to = stage(my_chunk(), _).data().address + 16 * sharer();
    // @solution load
    //| // TODO: copy every kSharers-th of the chunk's kVectors vectors. from_ and `to` are at number sharer().
    TW_UNROLL
    for (int i = 0; i < kVectors; i += kSharers) {
      if (i + sharer() < kVectors) cp_async_or_zero<16>(to + 16 * i, from_ + i, tile >= 0);
    }
    // @end
  }

  // The compressor has padded K to whole chunks.
  template <AnyTensor Stage>
  TW_DEVICE void load_ragged(int tile, const Stage& stage) {
    load(tile, stage);
  }

 private:
  static TW_DEVICE int my_chunk() { return static_cast<int>(threadIdx.x / kSharers); }
  static TW_DEVICE int sharer() { return static_cast<int>(threadIdx.x % kSharers); }

  const uint128_t* from_;  // This thread's first vector in the latest tile.
};

}  // namespace tw::ch17::sparse

// What multistage_mainloop reads and multiplies, if its configuration is a sparse one. Step s covers half s / 2 of the
// tile's columns, in half s % 2 of the warp's chunks.
template <class Cfg>
  requires(Cfg::kChunks > 0)
class tw::Fragments<Cfg> {
  using WarpsM = Layout<Shape<Int<Cfg::kWarpsM>>>;
  static constexpr int kStepChunks = Cfg::kChunks / Cfg::kWarpsM / 2;

 public:
  TW_DEVICE explicit Fragments(typename Cfg::Shared& shared)
      : tCsA_(local_partition(shared.a.tensor(), WarpsM{}, static_cast<int>(threadIdx.x / kWarpSize % Cfg::kWarpsM))),
        tCsB_(Cfg::ReadB::get_slice(thread_index()).partition_S(shared.b.tensor())) {}

  // Fills the registers of `step` from the tile in `stage`.
  TW_DEVICE void read(int stage, int step) {
    const int half = step / 2;
    TW_UNROLL
    for (int i = 0; i < kStepChunks; ++i) {
      [[maybe_unused]] const SparseChunk& chunk = tCsA_(step % 2 * kStepChunks + i, 0, stage);
      // @solution read
      //| // TODO: fill kept(i, step) and e_(i, step) from the chunk.
      kept(i, step) = chunk.values[half][lane_index()];
      e_(i, step) = half == 0 ? chunk.metadata[lane_index()] : e_(i, step - 2);
      // @end
    }
    const auto read_b = Cfg::ReadB::get_slice(thread_index());
    if (step % 2 == 0) copy(read_b, tCsB_(_, _, half, stage), read_b.retile_D(b_)(_, _, half));
  }

  // Adds the product of the registers of `step` to the accumulator.
  template <AnyTensor Sums>
  TW_DEVICE void multiply(int step, Sums& tCrC) {
    constexpr Shape<_4, Int<kStepChunks>, Int<size_v<Sums, 2>>> kStepSums;
    [[maybe_unused]] const Tensor sums = local_tile(tCrC, kStepSums, make_coord(0, step % 2, 0));
    // @solution multiply
    //| // TODO: add to `sums`, with one call of sparse_gemm.
    const int half = step / 2;
    sparse_gemm(Cfg::Mma::get_slice(thread_index()), a_(_, _, step), e_(_, step), half, b_(_, _, half), sums);
    // @end
  }

 private:
  using RingA = typename decltype(Cfg::Shared::a)::View;
  using RingB = typename decltype(Cfg::Shared::b)::View;

  // The registers a_(_, i, step), as the 16 bytes that a chunk has for them.
  TW_DEVICE SparseChunk::Kept& kept(int i, int step) { return reinterpret_cast<SparseChunk::Kept&>(a_(0, i, step)); }

  decltype(local_partition(std::declval<RingA>(), WarpsM{}, 0)) tCsA_;                       // (MMA_M,1,STAGE)
  decltype(Cfg::ReadB::get_slice(0).partition_S(std::declval<RingB>())) tCsB_;               // (CPY,CPY_N,HALF,STAGE)
  decltype(make_tensor<typename Cfg::T>(Shape<_8, Int<kStepChunks>, _4>{})) a_;              // (MMA,CHUNK,STEP)
  decltype(make_tensor<std::uint32_t>(Shape<Int<kStepChunks>, _4>{})) e_;                    // (CHUNK,STEP)
  decltype(Cfg::Mma::get_slice(0).partition_fragment_B(std::declval<RingB>()(_, _, 0))) b_;  // (MMA,MMA_N,HALF)
};

namespace tw::ch17::sparse {

// @region kernel
template <class Cfg>
__global__ void __launch_bounds__(Cfg::kThreads, 1) gemm_kernel(const __grid_constant__ typename Cfg::Params params) {
  constexpr Shape<Int<Cfg::kBM>, Int<Cfg::kBN>> kTileMN;
  const auto& p = params.problem;
  const auto [m, n] = params.tiles[blockIdx.x];
  auto& shared = shared_storage<typename Cfg::Storage>();
  const auto mma = Cfg::Mma::get_slice(thread_index());
  Tensor tCrC = partition_fragment_C(mma, kTileMN);  // (MMA,MMA_M,MMA_N)
  clear(tCrC);
  if (p.k > 0) {
    multistage_mainloop<Cfg>(shared.operands, ChunkLoader<Cfg>(p, m), make_loader_b<Cfg>(p, n), ceil_div(p.k, Cfg::kBK),
                             tCrC);
  }

  const auto shape = make_shape(p.m, p.n);
  const Tensor tCcC = mma.partition_C(local_tile(make_identity_tensor(shape), kTileMN, make_coord(m, n)));
  apply_alpha_beta(p, tCrC, tCcC);
  apply_epilogue(params.epilogue, tCrC, tCcC, shape);
  store_through_shared(tCrC, shared, p.tensor_c(), make_coord(m, n));
}
// @end

// C = epilogue(alpha * A * B^T + beta * C), where compress_chunks<ChoosePlaces>() has made A.
template <class Cfg>
Status gemm(const typename Cfg::Problem& problem, const typename Cfg::Epilogue& epilogue = {},
            cudaStream_t stream = nullptr) {
  TW_TRY(problem.validate());
  if (problem.m == 0 || problem.n == 0) return {};
  TW_TRY(validate_epilogue(epilogue));
  typename Cfg::Params params{problem, epilogue, {}};
  TW_TRY(params.tiles.cover(problem.m, problem.n, Cfg::kBM, Cfg::kBN));
  const LaunchShape shape{.grid = dim3(params.tiles.count()),
                          .threads = Cfg::kThreads,
                          .shared_bytes = sizeof(typename Cfg::Storage),
                          .stream = stream};
  return launch(gemm_kernel<Cfg>, shape, params);
}

}  // namespace tw::ch17::sparse
