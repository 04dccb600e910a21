// The error with which a faulty kernel ends, and what later calls return. Each fault runs in a process of its own.
#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>

#include "recording.cuh"

namespace {

enum Fault : std::uint8_t {
  kNone,
  kNullStore,
  kMisalignedGlobal,
  kMisalignedShared,
  kBeyondShared,
  kTrap,
  kAssert,
  kTmaMisalignedTile,
  kTmaMisalignedColumn,
  kTmaNegativeStore,
  kFaults,
};
constexpr const char* kNames[] = {"no fault",
                                  "store through null",
                                  "misaligned global store",
                                  "misaligned shared store",
                                  "store far beyond shared memory",
                                  "trap",
                                  "assert",
                                  "TMA store from a tile 16 bytes off alignment",
                                  "TMA store to a column 4 bytes off alignment",
                                  "TMA store to a negative row"};

__global__ void commit(Fault fault, char* global, char* null, const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) int words[64];
  for (int& word : words) word = 0;
  const auto shared = static_cast<unsigned>(__cvta_generic_to_shared(words));
  const unsigned shared_offset = fault == kMisalignedShared ? 2 : (fault == kBeyondShared) << 20;
  asm volatile("st.global.u32 [%0], 1;" ::"l"(fault == kNullStore ? null : global + (fault == kMisalignedGlobal))
               : "memory");
  asm volatile("st.volatile.shared.u32 [%0], 1;" ::"r"(shared + shared_offset) : "memory");
  if (fault == kTrap) __trap();
  assert(fault != kAssert);
  asm volatile(
      "fence.proxy.async; cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map),
      "r"(fault == kTmaMisalignedColumn ? 1 : 0), "r"(fault == kTmaNegativeStore ? -1 : 1),
      "r"(shared + (fault == kTmaMisalignedTile ? 16 : 0))
      : "memory");
}

void record(Fault fault) {
  const recording::DeviceArray<char> global(std::vector<char>(1024));
  const cuuint64_t extents[] = {16, 16}, strides[] = {64};
  const cuuint32_t box[] = {8, 2}, steps[] = {1, 1};
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, global.get(), extents, strides, box, steps, {}, {}, {},
                         {});
  commit<<<1, 1>>>(fault, global.get(), nullptr, map);
  std::printf("%s\t%s", kNames[fault], cudaGetErrorName(cudaDeviceSynchronize()));
  if (fault == kNullStore) {
    for (int i = 0; i < 2; ++i) std::printf(", last error %s", cudaGetErrorName(cudaGetLastError()));
    std::printf(", memset %s", cudaGetErrorName(cudaMemset(global.get(), 0, 1)));
  }
  std::printf("\n");
}

}  // namespace

int main() {
  for (int fault = 0; fault < kFaults; ++fault) {
    if (fork() == 0) {
      record(static_cast<Fault>(fault));
      return 0;
    }
    wait(nullptr);
  }
}
