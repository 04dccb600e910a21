// Which arguments cuTensorMapEncodeTiled accepts: each rule at its limit, then random combinations.
#include <cuda.h>

#include <array>

#include "recording.cuh"

namespace {

struct Request {
  unsigned type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  unsigned rank = 3;
  std::uintptr_t address = 0;
  std::array<cuuint64_t, 6> extents{64, 64, 4, 4, 4, 4};
  std::array<cuuint64_t, 6> strides{128, 8192, 32768, 131072, 524288, 0};
  std::array<cuuint32_t, 6> box{16, 8, 1, 1, 1, 1};
  std::array<cuuint32_t, 6> steps{1, 1, 1, 1, 1, 1};
  unsigned interleave = 0, swizzle = 0, promotion = 0, fill = 0;
  unsigned map_offset = 0;
  bool has_strides = true;
};

CUresult encode(const Request& r) {
  alignas(CUtensorMap) char storage[2 * sizeof(CUtensorMap)];
  return cuTensorMapEncodeTiled(
      reinterpret_cast<CUtensorMap*>(storage + r.map_offset), static_cast<CUtensorMapDataType>(r.type), r.rank,
      reinterpret_cast<void*>(r.address), r.extents.data(), r.has_strides ? r.strides.data() : nullptr, r.box.data(),
      r.steps.data(), static_cast<CUtensorMapInterleave>(r.interleave), static_cast<CUtensorMapSwizzle>(r.swizzle),
      static_cast<CUtensorMapL2promotion>(r.promotion), static_cast<CUtensorMapFloatOOBfill>(r.fill));
}

template <class Change>
void sweep(Request request, const char* change_text, std::initializer_list<std::uint64_t> values, Change change) {
  for (const std::uint64_t value : values) {
    Request changed = request;
    change(changed, value);
    const char* name = nullptr;
    cuGetErrorName(encode(changed), &name);
    std::printf("%s with x = %llu\t%s\n", change_text, static_cast<unsigned long long>(value), name);
  }
}

Request random_request(std::mt19937& random, Request r) {
  const auto pick = [&](std::initializer_list<unsigned> values) { return values.begin()[random() % values.size()]; };
  r.type = random() % 13;
  r.rank = 1 + random() % 5;
  r.address += pick({0, 0, 0, 16, 32});
  r.interleave = pick({0, 0, 0, 1, 2});
  r.swizzle = pick({0, 0, 1, 2, 3});
  r.fill = pick({0, 0, 0, 1});
  for (unsigned i = 0; i < r.rank; ++i) {
    r.extents[i] = pick({1, 7, 64, 1000});
    r.strides[i] = pick({0, 32, 48, 4096, 4096, 1 << 20});
    r.box[i] = i == 0 ? pick({2, 4, 8, 16, 16, 24, 32, 64, 256}) : pick({1, 1, 2, 3, 8, 57, 256});
    r.steps[i] = pick({1, 1, 1, 1, 2, 3, 8});
  }
  return r;
}

}  // namespace

#define SWEEP(change, ...) sweep(base, #change, {__VA_ARGS__}, [](Request& r, std::uint64_t x) { change; })

int main() {
  const recording::DeviceArray<char> tensor(std::vector<char>(1 << 20));
  const Request base{.address = reinterpret_cast<std::uintptr_t>(tensor.get())};
  SWEEP(r.type = x, 0, 12, 13, 14, 15, 16);
  SWEEP(r.rank = x, 0, 1, 5, 6);
  SWEEP(r.address += x, 2, 8, 16);
  SWEEP(r.address = x, 0, 4096, 1ULL << 48, (1ULL << 57) - 16, 1ULL << 57);
  SWEEP(r.map_offset = x, 8, 16, 32, 64);
  SWEEP(r.extents[0] = x, 0, 1, 100, 1ULL << 32, (1ULL << 32) + 1);
  SWEEP(r.extents[2] = x, 0, 1ULL << 32, (1ULL << 32) + 1);
  SWEEP(r.strides[0] = x, 0, 8, 16, 200, (1ULL << 40) - 16, 1ULL << 40);
  SWEEP(r.extents[2] = 1; r.strides[1] = x, 0, 2);
  SWEEP(r.has_strides = false; r.rank = x, 1, 2);
  SWEEP(r.box[0] = x, 0, 4, 8, 12, 128, 256, 264);
  SWEEP(r.box[1] = x, 0, 256, 257);
  SWEEP(r.box[0] = 256; r.box[1] = 2; r.box[2] = x, 227, 228, 229, 256);
  SWEEP(r.box[0] = 256; r.box[1] = 4; r.steps[1] = 2; r.box[2] = x, 114, 115, 228, 229);
  SWEEP(r.steps[0] = x, 0, 2, 8, 9);
  SWEEP(r.steps[1] = x, 0, 8, 9);
  SWEEP(r.swizzle = x, 1, 2, 3, 4, 5, 6, 7);
  SWEEP(r.swizzle = 1; r.box[0] = x, 8, 16, 24, 48);
  SWEEP(r.swizzle = 2; r.box[0] = x, 24, 32, 40);
  SWEEP(r.swizzle = 3; r.box[0] = x, 8, 64, 72);
  SWEEP(r.interleave = x, 1, 2, 3);
  SWEEP(r.interleave = 1; r.rank = x, 2, 3);
  SWEEP(r.interleave = 1; r.swizzle = 1; r.box[0] = x, 1, 4, 8, 64);
  SWEEP(r.interleave = 2; r.swizzle = x, 0, 1, 2, 3);
  SWEEP(r.interleave = 2; r.swizzle = 1; r.address += x, 16, 32);
  SWEEP(r.interleave = 2; r.swizzle = 1; r.strides[0] = x, 144, 160);
  SWEEP(r.promotion = x, 3, 4);
  SWEEP(r.fill = x, 1, 2);
  SWEEP(r.fill = 1; r.type = x, 0, 5, 6, 7, 8, 9, 10, 11, 12);

  std::mt19937 random(1);
  for (int line = 0; line < 40; ++line) {
    std::printf("random %d, + for accepted\t", line);
    for (int i = 0; i < 100; ++i) std::putchar(encode(random_request(random, base)) == CUDA_SUCCESS ? '+' : '.');
    std::putchar('\n');
  }
}
