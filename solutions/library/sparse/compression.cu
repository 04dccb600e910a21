// The compressor of exercise 17.4, with the search for a group that it cannot take, and its reverse.
#include "17_narrow_operands/4_sparse/kernel.cuh"
#include "sparse/kernels.hpp"

namespace tw::library {
namespace {

using ConstMatrix = GroupedMatrix<const std::uint16_t>;
using Place = unsigned long long;  // NOLINT(google-runtime-int): what atomicMin takes. A row above, a group below.
constexpr Place kNowhere = ~Place{0};

template <class Bits, class Void>
GroupedMatrix<Bits> grouped(const StridedMatrix<Void>& dense, const SparseMatrix& sparse) {
  return {static_cast<Bits*>(dense.data), static_cast<int>(sparse.rows), static_cast<int>(sparse.columns),
          dense.row_stride, dense.column_stride};
}

struct FindCrowdedGroup {
  ConstMatrix dense;
  Place* first;

  TW_DEVICE void operator()(std::int64_t /*chunk*/, int first_row, int first_group) const {
    for (int field = 0; field < 8; ++field) {  // A lane's fields come in row-major order.
      const auto [r, g] = group_of_field(lane_index(), field);
      if (__popc(dense.nonzeros(first_row + r, first_group + g)) <= 2) continue;
      atomicMin(first, static_cast<Place>(first_row + r) << 32 | static_cast<Place>(first_group + g));
      return;
    }
  }
};

// The library allocates nothing, so the search borrows the word at `scratch`, and puts back what it held.
Status find_crowded_group(const ConstMatrix& dense, Place* scratch, cudaStream_t stream, Place& first) {
  cudaStreamCaptureStatus capture{};
  TW_TRY(cuda_status(cudaStreamIsCapturing(stream, &capture), "look at the stream"));
  if (capture != cudaStreamCaptureStatusNone) {
    return Status::failure("sparse_compress() waits for its stream, so it cannot be captured in a graph");
  }
  const auto copy = [&](Place* to, const Place* from) {
    TW_TRY(cuda_status(cudaMemcpyAsync(to, from, sizeof(Place), cudaMemcpyDefault, stream), "copy a word"));
    return cuda_status(cudaStreamSynchronize(stream), "wait for the stream");
  };
  Place borrowed = 0;
  first = kNowhere;
  TW_TRY(copy(&borrowed, scratch));
  TW_TRY(copy(scratch, &first));
  TW_TRY(for_each_chunk(dense.rows, dense.columns, FindCrowdedGroup{dense, scratch}, stream));
  TW_TRY(copy(&first, scratch));
  return first == kNowhere ? Status() : copy(scratch, &borrowed);
}

struct ExpandChunk {
  const SparseChunk* chunks;
  GroupedMatrix<std::uint16_t> dense;

  TW_DEVICE void operator()(std::int64_t number, int first_row, int first_group) const {
    const SparseChunk& chunk = chunks[number];
    for (int i = 0; i < 8; ++i) {
      const auto [row, group] = group_of_pair(i / 4, lane_index(), i % 4);
      const auto [lane, field] =
          idx2crd(right_inverse(SparseMmaLayouts::ELayout{})(row + 16 * group), Shape<_32, _8>{});
      const std::uint32_t places = chunk.metadata[lane] >> 4 * field;
      const std::uint32_t pair = chunk.values[i / 4][lane_index()].pairs[i % 4];
      for (unsigned place = 0; place < 4; ++place) {
        std::uint16_t* element = dense.find(first_row + row, first_group + group, place);
        if (element != nullptr) *element = place == places % 4 ? pair : place == places / 4 % 4 ? pair >> 16 : 0;
      }
    }
  }
};

}  // namespace

Status compress(const StridedMatrix<const void>& dense, const SparseMatrix& sparse, cudaStream_t stream) {
  const ConstMatrix matrix = grouped<const std::uint16_t>(dense, sparse);
  Place first = 0;
  TW_TRY(find_crowded_group(matrix, static_cast<Place*>(sparse.data), stream, first));
  if (first != kNowhere) {
    const int column = 4 * static_cast<int>(first & UINT32_MAX);
    return Status::failure("the matrix is not 2:4 sparse: in row %d, more than two of columns %d to %d are not zero",
                           static_cast<int>(first >> 32), column, std::min(column + 3, matrix.columns - 1));
  }
  return compress_chunks<ch17::sparse::ChoosePlaces>(matrix, static_cast<SparseChunk*>(sparse.data), stream);
}

Status decompress(const SparseMatrix& sparse, const StridedMatrix<void>& dense, cudaStream_t stream) {
  const ExpandChunk expand{static_cast<const SparseChunk*>(sparse.data), grouped<std::uint16_t>(dense, sparse)};
  return for_each_chunk(expand.dense.rows, expand.dense.columns, expand, stream);
}

}  // namespace tw::library
