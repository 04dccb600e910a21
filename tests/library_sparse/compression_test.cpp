// The compressed form is what docs/sparse-library.md says, and a matrix that is not 2:4 is refused.
#include <doctest/doctest.h>

#include <algorithm>

#include "harness/device_vector.hpp"
#include "tilewright/sparse.hpp"
#include "tilewright/tilewright.h"

using namespace tw;
using doctest::Contains;
using doctest::String;
using harness::DeviceVector;
using harness::require_ok;

namespace {

using Halves = std::vector<std::uint16_t>;

constexpr int kRows = 35;
constexpr int kColumns = 135;
constexpr int kHalvesInAll = 3 * 3 * 1152 / 2;

// Row-major. Its groups go through all eleven patterns of at most two nonzeros, and no two nonzeros are equal.
Halves sample_matrix() {
  constexpr unsigned kPatterns[] = {0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 12};
  Halves dense(std::size_t{kRows} * kColumns);
  for (int i = 0; i < kRows * kColumns; ++i) {
    const int column = i % kColumns;
    if ((kPatterns[(i / kColumns * 3 + column / 4) % 11] >> column % 4 & 1) != 0) dense[i] = 1 + 13 * i;
  }
  return dense;
}

// Format 1, from the manual's formulas. Stored matrices depend on it, so this function must never change.
Halves format_1(const Halves& dense) {
  Halves stored(kHalvesInAll);
  for (int row = 0; row < 48; ++row) {
    for (int group = 0; group < 48; ++group) {
      const auto at = [&](int place) {
        return row < kRows && 4 * group + place < kColumns ? dense[row * kColumns + 4 * group + place] : 0;
      };
      std::vector<int> places = {0, 1, 2, 3};
      std::ranges::sort(places, {}, [&](int place) { return at(place) != 0 ? place : 4 + place; });
      const auto [lower, higher] = std::minmax(places[0], places[1]);
      const int chunk = 1152 * (row / 16 * 3 + group / 16);
      const int r = row % 16, g = group % 16;
      const int values = chunk + 512 * (g / 8) + 64 * (r % 8) + 16 * (g % 4) + 8 * (g / 4 % 2) + 4 * (r / 8);
      stored[values / 2] = at(lower);
      stored[values / 2 + 1] = at(higher);
      stored[(chunk + 1024 + 16 * (r % 8) + 4 * (g / 4) + 2 * (r / 8)) / 2] |= (lower | higher << 2) << 4 * (g % 4);
    }
  }
  return stored;
}

struct Compression {
  explicit Compression(const Halves& values) : dense(values) {}

  [[nodiscard]] String refusal() const { return sparse_compress({dense.data(), kColumns, 1}, sparse).message(); }

  DeviceVector<std::uint16_t> dense;
  DeviceVector<std::uint16_t> stored{kHalvesInAll};
  SparseMatrix sparse{.type = DataType::kF16, .rows = kRows, .columns = kColumns, .data = stored.data()};
};

}  // namespace

TEST_CASE("the compressed form is format 1, padding included") {
  const Compression compression(sample_matrix());
  std::size_t bytes = 0;
  require_ok(sparse_bytes(compression.sparse, bytes));
  CHECK(bytes == 2 * kHalvesInAll);
  CHECK(compression.refusal() == "");
  CHECK(compression.stored.to_host() == format_1(sample_matrix()));
}

TEST_CASE("any strides compress and decompress, through the C API") {
  const DeviceVector<std::uint16_t> stored(format_1(sample_matrix()));
  tw_sparse_matrix sparse{1, TW_BF16, kRows, kColumns, stored.data()};
  const DeviceVector<std::uint16_t> dense(std::size_t{kRows + 1} * kColumns);
  const tw_strides upside_down{.row = -1, .column = kRows + 1, .batch = 0};
  REQUIRE(tw_sparse_decompress(&sparse, dense.data() + kRows - 1, upside_down, nullptr) == 0);
  Halves expected(std::size_t{kRows + 1} * kColumns, 0xffff);
  const Halves sample = sample_matrix();
  for (int i = 0; i < kRows * kColumns; ++i)
    expected[i % kColumns * (kRows + 1) + kRows - 1 - i / kColumns] = sample[i];
  CHECK(dense.to_host() == expected);

  std::size_t bytes = 0;
  REQUIRE(tw_sparse_bytes(&sparse, &bytes) == 0);
  const DeviceVector<std::uint16_t> again(bytes / 2);
  sparse.data = again.data();
  REQUIRE(tw_sparse_compress(dense.data() + kRows - 1, upside_down, &sparse, nullptr) == 0);
  CHECK(again.to_host() == stored.to_host());
}

TEST_CASE("the first group that is not 2:4 is named, and nothing is written") {
  Halves dense = sample_matrix();
  const auto refusal_after_filling = [&](int row, int column, std::uint16_t bits) {
    std::fill_n(&dense[row * kColumns + column], 3, bits);
    const Compression compression(dense);
    const String refusal = compression.refusal();
    CHECK(compression.stored.to_host() == Halves(kHalvesInAll, 0xffff));
    return refusal;
  };
  CHECK(refusal_after_filling(34, 132, 0x3c00) ==
        "the matrix is not 2:4 sparse: in row 34, more than two of columns 132 to 134 are not zero");
  CHECK(refusal_after_filling(25, 1, 0x7e00) == Contains("row 25, more than two of columns 0 to 3"));  // NaN
  CHECK(refusal_after_filling(17, 128, 0x8001) == Contains("row 17, more than two of columns 128 to 131"));
  CHECK(refusal_after_filling(17, 69, 0x0001) == Contains("row 17, more than two of columns 68 to 71"));
}

TEST_CASE("negative zero is zero, as a mask leaves it") {
  Halves dense = sample_matrix();
  std::ranges::replace(dense, 0, 0x8000);
  CHECK(Compression(dense).refusal() == "");
}

TEST_CASE("each bad argument of the compressor is named") {
  Compression compression(sample_matrix());
  const SparseMatrix good = compression.sparse;
  const auto refusal = [&](auto field, auto value) {
    compression.sparse = good;
    compression.sparse.*field = value;
    return compression.refusal();
  };
  CHECK(refusal(&SparseMatrix::format, 2) == Contains("has format 2, but this release knows only format 1"));
  CHECK(refusal(&SparseMatrix::type, DataType::kTf32) == Contains("must be fp16 or bf16"));
  CHECK(refusal(&SparseMatrix::rows, -1) == Contains("has -1 rows"));
  CHECK(refusal(&SparseMatrix::columns, std::int64_t{1} << 32) == Contains("has 4294967296 columns"));
  CHECK(refusal(&SparseMatrix::data, nullptr) == Contains("sparse.data is a null pointer"));
  CHECK(refusal(&SparseMatrix::data, compression.stored.data() + 4) == Contains("16-byte boundary"));
  CHECK(refusal(&SparseMatrix::data, compression.dense.data()) == Contains("cannot be done in place"));
  CHECK(refusal(&SparseMatrix::rows, 0) == "");
  CHECK(String(sparse_compress({nullptr, kColumns, 1}, good).message()) == Contains("dense is a null pointer"));
  CHECK(String(sparse_compress({compression.dense.data(), INT64_MAX, 1}, good).message()) == Contains("2^48"));
  CHECK(String(sparse_decompress(good, {compression.dense.data(), 8, 1}).message()) == Contains("overlap"));
  CHECK(tw_sparse_compress(compression.dense.data(), {}, nullptr, nullptr) == 1);
  CHECK(String(tw_last_error()) == "the sparse matrix is a null pointer");
}

TEST_CASE("the compressor refuses a stream that is being captured, and leaves the capture sound") {
  const Compression compression(sample_matrix());
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  const Status status = sparse_compress({compression.dense.data(), kColumns, 1}, compression.sparse, stream);
  CHECK(String(status.message()) == Contains("cannot be captured"));
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}
