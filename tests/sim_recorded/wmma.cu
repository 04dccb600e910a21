// CUDA's WMMA API in each shape and type, and the layout of its 16 by 16 fragments.
#include <cuda_bf16.h>
#include <mma.h>

#include "recording.cuh"

using namespace recording;
using std::uint32_t;
namespace wmma = nvcuda::wmma;

namespace {

constexpr int kStride = 48;
constexpr int kWords = 32 * kStride;

template <class Fragment>
__device__ void keep_registers(const Fragment& fragment, uint32_t* words) {
  memcpy(words + threadIdx.x * 8, fragment.x, sizeof fragment.x);
}

template <int kM, int kN, int kK, class Factor, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const void* a, const void* b, void* d, uint32_t* registers, wmma::layout_t layout) {
  wmma::fragment<wmma::matrix_a, kM, kN, kK, Factor, LayoutA> a_fragment;
  wmma::fragment<wmma::matrix_b, kM, kN, kK, Factor, LayoutB> b_fragment;
  wmma::fragment<wmma::accumulator, kM, kN, kK, Sum> sum;
  using Stored = typename decltype(a_fragment)::storage_element_type;
  wmma::load_matrix_sync(a_fragment, static_cast<const Stored*>(a), kStride);
  wmma::load_matrix_sync(b_fragment, static_cast<const Stored*>(b), kStride);
  wmma::load_matrix_sync(sum, static_cast<Sum*>(d), kStride, layout);
  keep_registers(a_fragment, registers);
  keep_registers(b_fragment, registers + 256);
  keep_registers(sum, registers + 512);
  wmma::mma_sync(sum, a_fragment, b_fragment, sum);
  wmma::store_matrix_sync(static_cast<Sum*>(d), sum, kStride, layout);
}

template <int kM, int kN, int kK, class Factor, class Sum>
void record(const std::string& name, Format factor, Format sum) {
  for (const bool rows : {true, false}) {
    const DeviceArray<uint32_t> a(random_words(kWords, factor, sum, Range::kWide, Role::kA));
    const DeviceArray<uint32_t> b(random_words(kWords, factor, sum, Range::kWide, Role::kB));
    const DeviceArray<uint32_t> d(random_words(kWords, sum, sum, Range::kWide, Role::kC));
    const DeviceArray<uint32_t> registers(std::vector<uint32_t>(3 * 256));
    const auto kernel = rows ? multiply<kM, kN, kK, Factor, Sum, wmma::row_major, wmma::row_major>
                             : multiply<kM, kN, kK, Factor, Sum, wmma::col_major, wmma::col_major>;
    kernel<<<1, 32>>>(a.get(), b.get(), d.get(), registers.get(), rows ? wmma::mem_row_major : wmma::mem_col_major);
    const std::string title = name + (rows ? ", row-major" : ", column-major");
    print(title, d.read());
    if (kM == 16) print(title + ", fragments", registers.read());
  }
}

}  // namespace

int main() {
  record<16, 16, 16, __half, float>("m16n16k16 f32 += f16", kF16, kF32);
  record<16, 16, 16, __half, __half>("m16n16k16 f16 += f16", kF16, kF16);
  record<32, 8, 16, __half, float>("m32n8k16 f32 += f16", kF16, kF32);
  record<8, 32, 16, __half, __half>("m8n32k16 f16 += f16", kF16, kF16);
  record<16, 16, 16, __nv_bfloat16, float>("m16n16k16 f32 += bf16", kBf16, kF32);
  record<8, 32, 16, __nv_bfloat16, float>("m8n32k16 f32 += bf16", kBf16, kF32);
  record<16, 16, 8, wmma::precision::tf32, float>("m16n16k8 f32 += tf32", kF32, kF32);
  record<16, 16, 16, signed char, int>("m16n16k16 s32 += s8", kInt8, kInt32);
  record<32, 8, 16, unsigned char, int>("m32n8k16 s32 += u8", kInt8, kInt32);
}
