// One tcgen05.mma of 128 x 32 x 16 on a tile of ones, in inline PTX.
#include <cstdint>

__global__ void tile(float* out) {
  __shared__ alignas(128) uint16_t ones[128 * 16];
  __shared__ uint64_t done;
  __shared__ uint32_t slot;
  const auto smem = [](const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); };
  for (int i = threadIdx.x; i < 128 * 16; i += 128) ones[i] = 0x3f80;
  asm volatile("fence.proxy.async;" ::: "memory");
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(smem(&done)));
  if (threadIdx.x < 32)
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(smem(&slot)) : "memory");
  __syncthreads();

  if (threadIdx.x == 0) {
    const uint64_t operand = smem(ones) >> 4 | 8ull << 16 | 16ull << 32 | 1ull << 46;
    const uint32_t shape = 1 << 4 | 1 << 7 | 1 << 10 | 32 / 8 << 17 | 128 / 16 << 24;
    asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %1, %2, 0;" ::"r"(slot), "l"(operand), "r"(shape));
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(smem(&done)));
  }
  asm volatile(
      "{ .reg .pred p; W: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra W; }" ::"r"(smem(&done)));
  asm volatile("tcgen05.fence::after_thread_sync;");
  float sum;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];"
               : "=f"(sum)
               : "r"(slot + (threadIdx.x / 32 * 32 << 16)));
  asm volatile("tcgen05.wait::ld.sync.aligned;");
  asm volatile("tcgen05.fence::before_thread_sync;");
  out[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x < 32) asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" ::"r"(slot));
}

int main() {
  float* out;
  cudaMallocManaged(&out, 128 * sizeof(float));
  tile<<<1, 128>>>(out);
  cudaDeviceSynchronize();
  return out[127] != 16;
}
