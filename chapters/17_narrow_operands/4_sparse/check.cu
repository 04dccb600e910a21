#include <bitset>
#include <kernel.cuh>

#include "harness/device_vector.hpp"
#include "harness/gemm_check.hpp"
#include "harness/prune.hpp"

using namespace tw;
using namespace tw::harness;
using ch17::sparse::ChoosePlaces;

namespace {

using Problem = SparseGemmProblem<bfloat16_t>;
// Your kernel is checked with a small tile, which compiles sooner. tests/library_sparse has the other forms.
#ifdef TW_FINISHED_KERNEL
using Config = ch17::sparse::Config<Problem>;
#else
using Config = ch17::sparse::Config<Problem, NoEpilogue, Shape<_64, _32>>;
#endif

__global__ void choose_for_every_group(unsigned* fields) {
  if (__popc(threadIdx.x) <= 2) fields[threadIdx.x] = ChoosePlaces{}(threadIdx.x);
}

// Prunes A where it lies, so that the reference multiplies the same matrix.
Status prune_and_multiply(const Product& p, cudaStream_t stream) {
  prune(p.a);
  const DeviceBuffer a(count_chunks(p.a.rows, p.a.columns) * sizeof(SparseChunk));
  TW_TRY(compress_chunks<ChoosePlaces>({static_cast<const std::uint16_t*>(p.a.data), p.a.rows, p.a.columns, p.a.ld},
                                       a.data<SparseChunk>(), stream));
  TW_TRY(ch17::sparse::gemm<Config>(
      {p.c.rows, p.c.columns, p.a.columns, a.data<SparseChunk>(), static_cast<const bfloat16_t*>(p.b.data), p.b.ld,
       static_cast<bfloat16_t*>(p.c.data), p.c.ld, p.alpha, p.beta},
      {}, stream));
  return cuda_status(cudaStreamSynchronize(stream), "run the kernel");
}

constexpr GemmKernel kKernel{{.input = Element::kBf16, .output = Element::kBf16, .row_alignment = 16},
                             prune_and_multiply};

}  // namespace

TEST_CASE("gives every group valid metadata") {
  const DeviceVector<unsigned> device_fields(16);
  choose_for_every_group<<<1, 16>>>(device_fields.data());
  const std::vector<unsigned> fields = device_fields.to_host();
  for (const unsigned nonzeros : {0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100, 0b0001, 0b0010, 0b0100, 0b1000, 0}) {
    const unsigned lower = fields[nonzeros] % 4;
    const unsigned higher = fields[nonzeros] / 4;
    const std::string got = "For nonzeros = 0b" + std::bitset<4>(nonzeros).to_string() +
                            ", the metadata names places " + std::to_string(lower) + " and " + std::to_string(higher) +
                            ". ";
    const bool valid = lower < higher && higher < 4;
    REQUIRE_MESSAGE(valid, (got + "They must be two different places from 0 to 3, the lower one first."));
    const bool covers = (nonzeros & ~(1U << lower | 1U << higher)) == 0;
    REQUIRE_MESSAGE(covers, (got + "That drops an element which is not zero."));
  }
}

TEST_CASE("multiplies whole tiles, with a K shorter and longer than the ring") {
  check_gemm(kKernel, {{128, 128, 64}, {256, 128, 448}});
}

TEST_CASE("multiplies matrices of any size") {
  check_gemm(kKernel, {{130, 141, 267}, {35, 79, 19, 0.5, 2}, {1, 1, 1}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0, 1, 3}});
}

TEST_CASE("moves half of A's values, once") {
  constexpr int kTiles = 6;
  check_gemm_once(kKernel, {.m = Config::kBM, .n = Config::kBN, .k = kTiles * Config::kBK, .gaps = false});
  constexpr int kTileBytes = Config::kChunks * sizeof(SparseChunk) + Config::kBN * Config::kBK * sizeof(bfloat16_t);
  require_at_most("global_load_bytes", kTiles * kTileBytes,
                  "Let one thread copy each vector of a chunk, and read nothing for a tile below zero.");
  require_at_least("async_copy_bytes", kTiles * kTileBytes, "Copy the chunks with cp.async, so that nobody waits.");
}

TEST_CASE("is right at large sizes") {
  check_gemm_on_gpu(kKernel, {{3072, 3072, 3072}, {3000, 5001, 2051, 0.5, 2}, {4200000, 16, 1032}});
}
