// hazards NAME|all faulty|sound
// Launches kernels of this folder. Some of the faulty ones hang a real GPU.
#include <cstdio>

#ifdef TW_BLACKWELL
#include "sm100_allocation.cuh"
#include "sm100_clusters.cuh"
#include "sm100_operands.cuh"
#include "sm100_ordering.cuh"
#include "sm100_pairs.cuh"
#else
#include "asynchronous.cuh"
#include "barriers.cuh"
#include "counted.cuh"
#include "instructions.cuh"
#include "memory.cuh"
#include "races.cuh"
#endif

namespace {

CUtensorMap map_of(int* data, cuuint64_t columns, cuuint32_t box_columns, CUtensorMapSwizzle swizzle) {
  const cuuint64_t extents[] = {columns, 8}, strides[] = {128};
  const cuuint32_t box[] = {box_columns, 8}, steps[] = {1, 1};
  CUtensorMap map{};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, extents, strides, box, steps, {}, swizzle, {},
                         {});
  return map;
}

Memory make_memory() {
  Memory m{};
  for (int** allocation : {&m.data, &m.out, &m.unwritten, &m.freed}) cudaMalloc(allocation, kWords * sizeof(int));
  for (int* allocation : {m.data, m.out}) cudaMemset(allocation, 0, kWords * sizeof(int));
  cudaFree(m.freed);
  m.swizzled = map_of(m.data, 32, 32, CU_TENSOR_MAP_SWIZZLE_128B);
  m.narrow = map_of(m.data, 8, 8, CU_TENSOR_MAP_SWIZZLE_NONE);
  m.ragged = map_of(m.data, 6, 8, CU_TENSOR_MAP_SWIZZLE_NONE);
  return m;
}

cudaError_t run(const Hazard& hazard, bool faulty) {
  cudaLaunchAttribute attributes[] = {{.id = cudaLaunchAttributeProgrammaticStreamSerialization},
                                      {.id = cudaLaunchAttributeClusterDimension}};
  attributes[0].val.programmaticStreamSerializationAllowed = hazard.overlaps_previous;
  attributes[1].val.clusterDim = {static_cast<unsigned>(hazard.cluster), 1, 1};
  const cudaLaunchConfig_t config{
      dim3(hazard.blocks), dim3(hazard.threads), static_cast<size_t>(hazard.shared_bytes), nullptr, attributes, 2};
  const cudaError_t status = cudaLaunchKernelEx(&config, hazard.kernel, faulty, make_memory());
  return status != cudaSuccess ? status : cudaDeviceSynchronize();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argc == 3 ? argv[1] : "";
  const std::string variant = argc == 3 ? argv[2] : "";
  if ((name != "all" && !hazards.contains(name)) || (variant != "faulty" && variant != "sound")) {
    std::puts("usage: hazards NAME|all faulty|sound, with one of these names:");
    for (const auto& entry : hazards) std::puts(entry.first.c_str());
    return 2;
  }
  for (const auto& [kernel, hazard] : hazards) {
    if (name != "all" && name != kernel) continue;
    const cudaError_t status = run(hazard, variant == "faulty");
    std::printf("%s: %s\n", kernel.c_str(), cudaGetErrorName(status));
    if (status != cudaSuccess) return 1;
  }
}
