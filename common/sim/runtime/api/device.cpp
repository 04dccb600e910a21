// Choosing, describing and setting up the one simulated device.
#include "runtime/runtime.hpp"

using namespace tw::sim;

namespace {

void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// Textures, graphics and everything between devices or processes are not simulated, and are reported as 0.
int attribute_value(const Card& card, int attribute) {
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return Card::kMaxBlockThreads;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return Card::kMaxBlock[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return Card::kMaxGrid[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock: return Card::kDefaultSharedBytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return card.max_shared_bytes();
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return card.shared_bytes_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock: return Card::kReservedSharedBytes;
    case cudaDevAttrTotalConstantMemory: return 64 << 10;
    case cudaDevAttrWarpSize: return 32;
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return Card::kRegistersPerSm;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return Card::kThreadsPerSm;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return Card::kBlocksPerSm;
    case cudaDevAttrMultiProcessorCount: return static_cast<int>(card.sm_count);
    case cudaDevAttrComputeCapabilityMajor: return static_cast<int>(card.arch / 10);
    case cudaDevAttrComputeCapabilityMinor: return static_cast<int>(card.arch % 10);
    case cudaDevAttrClockRate: return card.clock_khz;
    case cudaDevAttrMemoryClockRate: return card.memory_clock_khz;
    case cudaDevAttrGlobalMemoryBusWidth: return card.memory_bus_bits;
    case cudaDevAttrL2CacheSize: return card.l2_bytes;
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrClusterLaunch: return card.has_clusters() ? 1 : 0;
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: require(attribute >= 1 && attribute < cudaDevAttrMax); return 0;
  }
}

cudaDeviceProp properties_of(Runtime& runtime) {
  const Card& card = runtime.context().card;
  const auto value = [&](int attribute) { return attribute_value(card, attribute); };
  cudaDeviceProp device{};
  text("Tilewright simulator (sm_", card.arch, ")").copy(device.name, sizeof device.name - 1);
  device.totalGlobalMem = runtime.memory().limit();
  for (int axis = 0; axis < 3; ++axis) {
    device.maxThreadsDim[axis] = Card::kMaxBlock[axis];
    device.maxGridSize[axis] = Card::kMaxGrid[axis];
  }
  device.major = value(cudaDevAttrComputeCapabilityMajor);
  device.minor = value(cudaDevAttrComputeCapabilityMinor);
  device.sharedMemPerBlock = value(cudaDevAttrMaxSharedMemoryPerBlock);
  device.sharedMemPerBlockOptin = value(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  device.sharedMemPerMultiprocessor = value(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  device.reservedSharedMemPerBlock = value(cudaDevAttrReservedSharedMemoryPerBlock);
  device.regsPerBlock = value(cudaDevAttrMaxRegistersPerBlock);
  device.regsPerMultiprocessor = value(cudaDevAttrMaxRegistersPerMultiprocessor);
  device.warpSize = value(cudaDevAttrWarpSize);
  device.memPitch = value(cudaDevAttrMaxPitch);
  device.maxThreadsPerBlock = value(cudaDevAttrMaxThreadsPerBlock);
  device.maxThreadsPerMultiProcessor = value(cudaDevAttrMaxThreadsPerMultiProcessor);
  device.maxBlocksPerMultiProcessor = value(cudaDevAttrMaxBlocksPerMultiprocessor);
  device.multiProcessorCount = value(cudaDevAttrMultiProcessorCount);
  device.totalConstMem = value(cudaDevAttrTotalConstantMemory);
  device.textureAlignment = value(cudaDevAttrTextureAlignment);
  device.memoryBusWidth = value(cudaDevAttrGlobalMemoryBusWidth);
  device.l2CacheSize = value(cudaDevAttrL2CacheSize);
  device.canMapHostMemory = value(cudaDevAttrCanMapHostMemory);
  device.unifiedAddressing = value(cudaDevAttrUnifiedAddressing);
  device.streamPrioritiesSupported = value(cudaDevAttrStreamPrioritiesSupported);
  device.globalL1CacheSupported = value(cudaDevAttrGlobalL1CacheSupported);
  device.localL1CacheSupported = value(cudaDevAttrLocalL1CacheSupported);
  device.managedMemory = value(cudaDevAttrManagedMemory);
  device.concurrentManagedAccess = value(cudaDevAttrConcurrentManagedAccess);
  device.canUseHostPointerForRegisteredMem = value(cudaDevAttrCanUseHostPointerForRegisteredMem);
  device.cooperativeLaunch = value(cudaDevAttrCooperativeLaunch);
  device.hostRegisterSupported = value(cudaDevAttrHostRegisterSupported);
  device.memoryPoolsSupported = value(cudaDevAttrMemoryPoolsSupported);
  device.clusterLaunch = value(cudaDevAttrClusterLaunch);
  return device;
}

/// Keys of Context::settings beside those of cudaLimit.
enum Setting : int { kDeviceFlags = -1, kCacheConfig = -2 };

cudaError_t set_hint(int key, std::uint64_t value) {
  return api([&](Runtime& runtime) { runtime.context().settings[key] = value; });
}

template <class T>
cudaError_t get_hint(int key, T* result, std::uint64_t initial = 0) {
  return api(
      [&](Runtime& runtime) { give(result, runtime.context().settings.try_emplace(key, initial).first->second); });
}

}  // namespace

extern "C" {

cudaError_t cudaRuntimeGetVersion(int* version) {
  return query([&](Runtime&) { give(version, CUDART_VERSION); });
}
cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
cudaError_t cudaGetDeviceCount(int* count) {
  return query([&](Runtime&) { give(count, 1); });
}
cudaError_t cudaGetDevice(int* device) {
  return query([&](Runtime&) { give(device, 0); });
}
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }
cudaError_t cudaSetDevice(int device) {
  return query([&](Runtime&) { require_device(device); });
}
cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return cudaSetDevice(device); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query([&](Runtime& runtime) {
    require_device(device);
    give(properties, properties_of(runtime));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query([&](Runtime& runtime) {
    require_device(device);
    give(value, attribute_value(runtime.context().card, attribute));
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return query([&](Runtime&) {
    require_device(device);
    require_device(peer);
    give(can_access, 0);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api([](Runtime& runtime) { runtime.streams().forbid_any_capture(); });
}
cudaError_t cudaDeviceReset() {
  return query([](Runtime& runtime) { runtime.reset(); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) { return set_hint(kDeviceFlags, flags); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return get_hint(kDeviceFlags, flags, cudaDeviceMapHost); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) { return set_hint(kCacheConfig, config); }
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) { return get_hint(kCacheConfig, config); }
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return set_hint(limit, value); }

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (limit == cudaLimitStackSize) return get_hint(limit, value, 1024);
  return get_hint(limit, value, limit == cudaLimitPrintfFifoSize || limit == cudaLimitMallocHeapSize ? 8 << 20 : 0);
}

// There is no cache to reset and no profiler to tell.
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
}
