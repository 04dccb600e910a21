// Device, pinned and managed memory.
#include <cstdlib>

#include "exec/address.hpp"
#include "runtime/runtime.hpp"

using namespace tw::sim;

namespace {

constexpr size_t kPitchAlignment = 512;
constexpr size_t kPageBytes = 4096;

/// What the real card would refuse is refused alike; what only the simulator cannot hold ends the run.
void require_room(Runtime& runtime, size_t bytes) {
  require(bytes < runtime.context().card.memory_bytes, cudaErrorMemoryAllocation);
  if (bytes + runtime.memory().bytes_in_use() > runtime.memory().limit()) runtime.exceed_memory_limit(bytes);
}

void* allocate_device(Runtime& runtime, size_t bytes) {
  if (bytes == 0) return nullptr;
  require_room(runtime, bytes);
  const std::uint64_t address = runtime.memory().allocate(bytes);
  if (address == 0) runtime.exceed_memory_limit(bytes);
  return pointer_to(address);
}

void* allocate_host(Runtime& runtime, size_t bytes, HostBlock::Kind kind, unsigned flags) {
  if (bytes == 0) return nullptr;
  require_room(runtime, bytes);
  // The spare page keeps a kernel that runs off the end from reaching the next block.
  const std::shared_ptr<void> storage(std::calloc(bytes + 2 * kPageBytes, 1), &std::free);
  require(storage != nullptr, cudaErrorMemoryAllocation);
  const std::uint64_t address = round_up(address_of(storage.get()), kPageBytes);
  runtime.memory().map_host(pointer_to(address), bytes);
  runtime.context().host_blocks.insert_or_assign(address, HostBlock{kind, flags, storage});
  return pointer_to(address);
}

/// The block that holds `pointer`, or null.
const HostBlock* host_block(Runtime& runtime, const void* pointer) {
  const Allocation* allocation = runtime.memory().find(address_of(pointer));
  if (allocation == nullptr) return nullptr;
  const auto entry = runtime.context().host_blocks.find(allocation->address);
  return entry == runtime.context().host_blocks.end() ? nullptr : &entry->second;
}

bool release_host(Runtime& runtime, void* pointer, HostBlock::Kind kind) {
  const HostBlock* block = host_block(runtime, pointer);
  if (block == nullptr || block->kind != kind || !runtime.memory().release(address_of(pointer))) return false;
  runtime.context().host_blocks.erase(address_of(pointer));
  return true;
}

[[noreturn]] void refuse_free(const char* function, const char* allocator) {
  throw ApiError(
      cudaErrorInvalidValue,
      host_finding("invalid-free",
                   text(function, " was given a pointer that ", allocator, " did not return, or that is already freed"),
                   "Free each allocation once, by its first address, with the function that matches it."));
}

void release_device(Runtime& runtime, void* pointer) {
  if (pointer == nullptr || release_host(runtime, pointer, HostBlock::Kind::kManaged)) return;
  const Allocation* allocation = runtime.memory().find(address_of(pointer));
  if (allocation == nullptr || allocation->kind != Allocation::Kind::kDevice ||
      !runtime.memory().release(address_of(pointer))) {
    refuse_free("cudaFree", "cudaMalloc");
  }
}

/// An entry point that allocates or frees, which a capture may forbid.
cudaError_t allocating(const ApiBody& body) {
  return api([&](Runtime& runtime) {
    runtime.streams().require_allocation_allowed();
    body(runtime);
  });
}

/// Managed memory never migrates here, so a hint about it is only checked.
cudaError_t managed_hint(const void* pointer, size_t bytes) {
  return api([&](Runtime& runtime) {
    const Allocation* allocation = runtime.memory().find(address_of(pointer));
    require(allocation != nullptr && allocation->kind == Allocation::Kind::kHost &&
            allocation->contains(address_of(pointer), bytes));
  });
}

/// The one pool's handle points at its one setting that can be read back.
std::uint64_t pool_release_threshold = 0;

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocating([&](Runtime& runtime) { give(pointer, allocate_device(runtime, bytes)); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocating([&](Runtime& runtime) {
    size_t bytes = 0;
    give(pitch, round_up(width, kPitchAlignment));
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes), cudaErrorMemoryAllocation);
    give(pointer, allocate_device(runtime, bytes));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  size_t rows = 0;
  if (pitched == nullptr || __builtin_mul_overflow(extent.height, extent.depth, &rows))
    return Runtime::last_error = cudaErrorInvalidValue;
  *pitched = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return allocating([&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    give(pointer, allocate_host(runtime, bytes, HostBlock::Kind::kManaged, flags));
  });
}

cudaError_t cudaFree(void* pointer) {
  return allocating([&](Runtime& runtime) { release_device(runtime, pointer); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return allocating(
      [&](Runtime& runtime) { give(pointer, allocate_host(runtime, bytes, HostBlock::Kind::kPinned, flags)); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaFreeHost(void* pointer) {
  return allocating([&](Runtime& runtime) {
    if (pointer != nullptr && !release_host(runtime, pointer, HostBlock::Kind::kPinned))
      refuse_free("cudaFreeHost", "cudaMallocHost");
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return allocating([&](Runtime& runtime) {
    require(pointer != nullptr && bytes != 0);
    auto& blocks = runtime.context().host_blocks;
    const auto next = blocks.lower_bound(address_of(pointer));
    require(runtime.memory().find(address_of(pointer)) == nullptr &&
                (next == blocks.end() || next->first - address_of(pointer) >= bytes),
            cudaErrorHostMemoryAlreadyRegistered);
    runtime.memory().map_host(pointer, bytes);
    blocks.emplace(address_of(pointer), HostBlock{HostBlock::Kind::kRegistered, flags, nullptr});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return allocating([&](Runtime& runtime) {
    require(release_host(runtime, pointer, HostBlock::Kind::kRegistered), cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned flags) {
  return api([&](Runtime& runtime) {
    require(flags == 0 && host_block(runtime, pointer) != nullptr);
    give(device_pointer, pointer);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api([&](Runtime& runtime) {
    const HostBlock* block = host_block(runtime, pointer);
    require(block != nullptr);
    give(flags, block->flags | cudaHostAllocMapped);
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api([&](Runtime& runtime) {
    runtime.streams().at(stream);
    give(pointer, allocate_device(runtime, bytes));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&](Runtime& runtime) {
    // A graph uses the same address each time it is launched, so it keeps its memory.
    if (!runtime.streams().at(stream).capture) release_device(runtime, pointer);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&](Runtime&) {
    require(device == 0, cudaErrorInvalidDevice);
    give(pool, reinterpret_cast<cudaMemPool_t>(&pool_release_threshold));
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t, cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr attribute, void* value) {
  return api([&](Runtime&) {
    if (attribute != cudaMemPoolAttrReleaseThreshold) throw unimplemented(text("memory pool attribute ", attribute));
    require(value != nullptr);
    pool_release_threshold = *static_cast<std::uint64_t*>(value);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr attribute, void* value) {
  return api([&](Runtime&) {
    if (attribute != cudaMemPoolAttrReleaseThreshold) throw unimplemented(text("memory pool attribute ", attribute));
    give(static_cast<std::uint64_t*>(value), pool_release_threshold);
  });
}

/// Freed memory is never kept, so there is none to trim.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation, unsigned, cudaStream_t) {
  return managed_hint(pointer, bytes);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, cudaMemLocation) {
  return managed_hint(pointer, bytes);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t bytes, unsigned) {
  return managed_hint(pointer, bytes);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api([&](Runtime& runtime) {
    if (free != nullptr) *free = runtime.memory().limit() - runtime.memory().bytes_in_use();
    if (total != nullptr) *total = runtime.memory().limit();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&](Runtime& runtime) {
    give(attributes, cudaPointerAttributes{});
    const Allocation* allocation = runtime.memory().find(address_of(pointer));
    if (allocation == nullptr) {
      attributes->device = cudaInvalidDeviceId;
      attributes->hostPointer = const_cast<void*>(pointer);
      return;
    }
    attributes->type = cudaMemoryTypeDevice;
    attributes->devicePointer = const_cast<void*>(pointer);
    if (allocation->kind != Allocation::Kind::kHost) return;
    const HostBlock* block = host_block(runtime, pointer);
    attributes->type =
        block == nullptr || block->kind == HostBlock::Kind::kManaged ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
    attributes->hostPointer = attributes->devicePointer;
  });
}
}
