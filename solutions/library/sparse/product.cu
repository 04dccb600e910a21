// The kernel of exercise 17.4, for the type that TW_TYPE names.
#include "17_narrow_operands/4_sparse/kernel.cuh"
#include "card.hpp"
#include "gemm/typed_call.cuh"
#include "sparse/kernels.hpp"

namespace tw::library {
namespace {

// A RuntimeEpilogue whose bias runs along M.
template <class T>
struct RowEpilogue : RuntimeEpilogue<T> {};

template <class T, AnyTensor Sums, AnyTensor Coords>
TW_DEVICE void apply_epilogue(const RowEpilogue<T>& epilogue, Sums& sums, const Coords& coords, Shape<int, int> shape) {
  epilogue.for_each_step([&](const auto& step) {
    const auto transposed = [&](float value, Point<3> at) { return step(value, Point<3>{{at[1], at[0], at[2]}}); };
    tw::apply_epilogue(transposed, sums, coords, shape);
  });
}

// The large tile, if the card has room for it and the product has enough tiles to fill the card.
template <class Large>
Status prefers_large_tile(const Call& call, bool& large) {
  Card card;
  TW_TRY(find_card(card));
  const std::int64_t tiles = std::int64_t{ceil_div(call.m, Large::kBM)} * ceil_div(call.n, Large::kBN);
  constexpr int kBytesNeeded = sizeof(typename Large::Storage);
  large = card.shared_bytes >= kBytesNeeded && call.m > Large::kBM / 2 && 2 * tiles > card.multiprocessors;
  return {};
}

template <class T, Major kB>
Status run(const Call& call, cudaStream_t stream) {
  using Problem = SparseGemmProblem<T, T, kB>;
  using Small = ch17::sparse::Config<Problem, RowEpilogue<T>>;
  using Large = ch17::sparse::LargeConfig<Problem, RowEpilogue<T>>;
  const Problem problem{.m = call.m,
                        .n = call.n,
                        .k = call.k,
                        .a = static_cast<const SparseChunk*>(call.a.data),
                        .b = static_cast<const T*>(call.b.data),
                        .ldb = call.b.ld,
                        .c = static_cast<T*>(call.c),
                        .ldc = call.ldc,
                        .alpha = call.alpha,
                        .beta = call.beta};
  bool large = false;
  TW_TRY(prefers_large_tile<Large>(call, large));
  return (large ? ch17::sparse::gemm<Large> : ch17::sparse::gemm<Small>)(problem, {epilogue_of<T>(call)}, stream);
}

}  // namespace

template <DataType kType>
Status run_sparse(const Call& call, cudaStream_t stream) {
  using T = ElementOf<kType>;
  return call.b.major == Major::K ? run<T, Major::K>(call, stream) : run<T, Major::MN>(call, stream);
}

template Status run_sparse<DataType::TW_TYPE>(const Call&, cudaStream_t);

}  // namespace tw::library
