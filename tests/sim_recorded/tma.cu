// Tiled tensor copies: every swizzle, rank and element size, edges, element strides, stores and reductions.
#include <cuda.h>

#include <algorithm>
#include <array>

#include "recording.cuh"

using namespace recording;
using std::uint32_t;

namespace {

constexpr int kThreads = 128;
constexpr int kTileWords = 2048;
constexpr int kTensorWords = 1 << 15;

enum class Direction : std::uint8_t { kLoad, kStore, kAdd, kMax };

struct Copy {
  std::string name;
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  uint32_t element_bytes = 2;
  std::vector<cuuint64_t> extents = {96, 40};
  std::vector<cuuint32_t> box = {64, 16};
  std::array<int, 5> corner = {};
  CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
  uint32_t tile_offset = 0;  // Past a multiple of 1024 bytes.
  std::array<cuuint32_t, 5> steps = {1, 1, 1, 1, 1};
  bool fill_nan = false;
  Direction direction = Direction::kLoad;
};

struct Arguments {
  CUtensorMap map;
  int rank;
  int corner[5];
  uint32_t tile_offset, bytes;
  Direction direction;
  uint32_t* tile;
};

#define TENSOR_COPY(ptx)                                                                                         \
  asm volatile(ptx ::"r"(tile), "l"(&x.map), "r"(barrier), "r"(x.corner[0]), "r"(x.corner[1]), "r"(x.corner[2]), \
               "r"(x.corner[3]), "r"(x.corner[4])                                                                \
               : "memory")
#define IN_EACH_RANK(before, after)                                       \
  switch (x.rank) {                                                       \
    case 1: TENSOR_COPY(before("1d") "[%1, {%3}]" after); break;          \
    case 2: TENSOR_COPY(before("2d") "[%1, {%3,%4}]" after); break;       \
    case 3: TENSOR_COPY(before("3d") "[%1, {%3,%4,%5}]" after); break;    \
    case 4: TENSOR_COPY(before("4d") "[%1, {%3,%4,%5,%6}]" after); break; \
    default: TENSOR_COPY(before("5d") "[%1, {%3,%4,%5,%6,%7}]" after);    \
  }
#define LOAD(rank) "cp.async.bulk.tensor." rank ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
#define STORE(rank) "cp.async.bulk.tensor." rank ".global.shared::cta.bulk_group "
#define REDUCE(operation) \
  "cp.reduce.async.bulk.tensor.2d.global.shared::cta." operation ".bulk_group [%1, {%3,%4}], [%0];"

__device__ void load(const Arguments& x, uint32_t tile, uint32_t barrier) {
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(x.bytes) : "memory");
  IN_EACH_RANK(LOAD, ", [%2];")
  // Bounded, so that a wrong count of bytes shows in the result instead of hanging a GPU.
  uint32_t done = 0;
  for (int tries = 0; tries < 100000 && done == 0; ++tries) {
    asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(barrier)
                 : "memory");
  }
  if (done == 0) printf("the bytes did not add up\n");
}

__device__ void store(const Arguments& x, uint32_t tile, uint32_t barrier) {
  if (x.direction == Direction::kAdd) TENSOR_COPY(REDUCE("add"));
  if (x.direction == Direction::kMax) TENSOR_COPY(REDUCE("max"));
  if (x.direction == Direction::kStore) IN_EACH_RANK(STORE, ", [%0];")
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

__global__ void copy_tile(const __grid_constant__ Arguments x) {
  __shared__ alignas(1024) uint32_t words[kTileWords];
  __shared__ std::uint64_t barrier;
  for (unsigned i = threadIdx.x; i < kTileWords; i += kThreads) words[i] = x.tile[i];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
    const auto tile = static_cast<uint32_t>(__cvta_generic_to_shared(words)) + x.tile_offset;
    const auto signal = static_cast<uint32_t>(__cvta_generic_to_shared(&barrier));
    x.direction == Direction::kLoad ? load(x, tile, signal) : store(x, tile, signal);
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < kTileWords; i += kThreads) x.tile[i] = words[i];
}

void record(const Copy& copy) {
  const Format format = copy.element_bytes == 2 ? kF16 : kF32;
  std::vector<uint32_t> words = random_words(kTensorWords, format, format, Range::kWide, Role::kA);
  // What rounding or flushing would change: ties, subnormals, the largest number, infinity and NaNs.
  const uint32_t awkward[] = {0x3f801000, 0x3f803000, 0xbf801000, 0x00003001, 0x80000001,
                              0x7f7fffff, 0xff800000, 0x7f800001, 0xffffffff};
  if (copy.element_bytes == 4 && copy.direction == Direction::kLoad) std::ranges::copy(awkward, words.begin());
  const DeviceArray<uint32_t> tensor(words);
  const DeviceArray<uint32_t> tile(random_words(kTileWords, format, format, Range::kWide, Role::kB));
  Arguments x{{},        static_cast<int>(copy.box.size()), {}, copy.tile_offset, copy.element_bytes, copy.direction,
              tile.get()};
  std::array<cuuint64_t, 5> strides{};
  for (int i = 0; i < x.rank; ++i) {
    strides[i] = (i == 0 ? copy.element_bytes : strides[i - 1]) * copy.extents[i] / 16 * 16 + 32;
    x.corner[i] = copy.corner[i];
    x.bytes *= i == 0 ? copy.box[i] : (copy.box[i] + copy.steps[i] - 1) / copy.steps[i];
  }
  const CUresult result =
      cuTensorMapEncodeTiled(&x.map, copy.type, x.rank, tensor.get(), copy.extents.data(), strides.data(),
                             copy.box.data(), copy.steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, copy.swizzle,
                             CU_TENSOR_MAP_L2_PROMOTION_NONE, static_cast<CUtensorMapFloatOOBfill>(copy.fill_nan));
  tw::test::require_success(static_cast<cudaError_t>(result));
  copy_tile<<<1, kThreads>>>(x);
  const char* const directions[] = {"load, ", "store, ", "add, ", "max, "};
  print(directions[static_cast<int>(copy.direction)] + copy.name,
        copy.direction == Direction::kLoad ? tile.read() : tensor.read());
}

void record_both_ways(Copy copy) {
  record(copy);
  copy.direction = Direction::kStore;
  record(copy);
}

}  // namespace

int main() {
  for (uint32_t mode = 0; mode < 4; ++mode) {
    const auto swizzle = static_cast<CUtensorMapSwizzle>(mode);
    const uint32_t row = 8 << mode;
    const std::string name = mode == 0 ? "no swizzle" : std::to_string(2 * row) + " B swizzle";
    record_both_ways({.name = name, .box = {row, 24}, .corner = {8, 3}, .swizzle = swizzle});
    record_both_ways({.name = name + ", over the far edges", .box = {row, 16}, .corner = {88, 30}, .swizzle = swizzle});
    record_both_ways(
        {.name = name + ", 128 B off alignment", .box = {row, 16}, .swizzle = swizzle, .tile_offset = 128});
    record({.name = name + ", from negative coordinates", .box = {row, 16}, .corner = {-8, -5}, .swizzle = swizzle});
    if (mode > 1) record_both_ways({.name = name + ", half as wide a box", .box = {row / 2, 16}, .swizzle = swizzle});
  }
  const auto u8 = CU_TENSOR_MAP_DATA_TYPE_UINT8;
  const auto f32 = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  const auto f64 = CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
  const auto swizzle_64 = CU_TENSOR_MAP_SWIZZLE_64B;
  record_both_ways({"rank 1, bytes", u8, 1, {1008}, {256}, {896}});
  record_both_ways({"rank 3, fp32", f32, 4, {20, 9, 7}, {16, 4, 3}, {8, 6, 5}, swizzle_64});
  record_both_ways({"rank 4, fp64", f64, 8, {10, 5, 4, 3}, {8, 3, 2, 2}, {4, 1, 3, 0}, swizzle_64});
  record_both_ways({"rank 5, bytes", u8, 1, {48, 3, 3, 4, 5}, {32, 2, 3, 2, 4}, {16, 2, 0, 1, 2}});
  record_both_ways({.name = "every third row", .box = {32, 16}, .corner = {0, 28}, .steps = {1, 3}});
  record({.name = "wholly outside", .corner = {128, 64}});
  record({.name = "NaN fill, fp16", .corner = {64, 32}, .fill_nan = true});
  record({.name = "NaN fill, fp32", .type = f32, .element_bytes = 4, .corner = {64, 32}, .fill_nan = true});
  record({.name = "NaN fill, fp64",
          .type = f64,
          .element_bytes = 8,
          .box = {16, 16},
          .corner = {88, 32},
          .fill_nan = true});
  record({"fp32, flushed", CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, 4});
  record({"tf32, flushed", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ, 4});
  record_both_ways({"tf32", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4});
  record({.name = "fp16", .corner = {64, 32}, .swizzle = CU_TENSOR_MAP_SWIZZLE_128B, .direction = Direction::kAdd});
  record({.name = "bf16", .type = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, .direction = Direction::kAdd});
  record({.name = "fp32", .type = f32, .element_bytes = 4, .direction = Direction::kAdd});
  record({.name = "s32", .type = CU_TENSOR_MAP_DATA_TYPE_INT32, .element_bytes = 4, .direction = Direction::kMax});
  record({.name = "fp16", .direction = Direction::kMax});
  record_both_ways({.name = "rows that end inside 16 bytes", .extents = {37, 40}});
  record({.name = "rows that end inside 16 bytes", .extents = {37, 40}, .direction = Direction::kAdd});
  record({.name = "a stride along dimension 0, which is ignored", .box = {32, 8}, .steps = {2, 1}});
}
