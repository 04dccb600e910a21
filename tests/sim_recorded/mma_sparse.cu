// mma.sp on random fragments and metadata, which tests the layouts, the selectors and the arithmetic at once.
#include "recording.cuh"

using namespace recording;
using std::uint32_t;

namespace {

constexpr int kThreads = 4 * 32;
constexpr int kWords = kThreads * 4;

using Kernel = void (*)(const uint4*, const uint4*, const uint32_t*, uint4*);

// Operands %0 to %3 are the accumulator, %4 to %7 are A, %8 to %11 are B, %12 is the metadata and %13 the selector.
#define SPARSE_KERNEL(name, variant, form, sums, factors)                                           \
  template <int kSelector>                                                                          \
  __global__ void name(const uint4* as, const uint4* bs, const uint32_t* es, uint4* ds) {           \
    const uint4 a = as[threadIdx.x];                                                                \
    const uint4 b = bs[threadIdx.x];                                                                \
    uint4 d = ds[threadIdx.x];                                                                      \
    asm volatile("mma." variant ".sync.aligned." form " " sums ", " factors ", " sums ", %12, %13;" \
                 : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w)                                       \
                 : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(b.z), "r"(b.w),  \
                   "r"(es[threadIdx.x]), "n"(kSelector));                                           \
    ds[threadIdx.x] = d;                                                                            \
  }
#define ORDERED "sp::ordered_metadata"
#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define FULL_K "{%4,%5,%6,%7}, {%8,%9,%10,%11}"
#define HALF_K "{%4,%5}, {%8,%9}"

SPARSE_KERNEL(f16_k32, ORDERED, "m16n8k32.row.col.f32.f16.f16.f32", D4, FULL_K)
SPARSE_KERNEL(f16_k16, ORDERED, "m16n8k16.row.col.f32.f16.f16.f32", D4, HALF_K)
SPARSE_KERNEL(f16_k32_f16, ORDERED, "m16n8k32.row.col.f16.f16.f16.f16", D2, FULL_K)
SPARSE_KERNEL(f16_k16_f16, ORDERED, "m16n8k16.row.col.f16.f16.f16.f16", D2, HALF_K)
SPARSE_KERNEL(bf16_k32, ORDERED, "m16n8k32.row.col.f32.bf16.bf16.f32", D4, FULL_K)
SPARSE_KERNEL(bf16_k16, ORDERED, "m16n8k16.row.col.f32.bf16.bf16.f32", D4, HALF_K)
SPARSE_KERNEL(tf32_k16, ORDERED, "m16n8k16.row.col.f32.tf32.tf32.f32", D4, FULL_K)
SPARSE_KERNEL(tf32_k8, ORDERED, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, HALF_K)
SPARSE_KERNEL(any_f16_k32, "sp", "m16n8k32.row.col.f32.f16.f16.f32", D4, FULL_K)
SPARSE_KERNEL(any_bf16_k16, "sp", "m16n8k16.row.col.f32.bf16.bf16.f32", D4, HALF_K)
SPARSE_KERNEL(any_tf32_k16, "sp", "m16n8k16.row.col.f32.tf32.tf32.f32", D4, FULL_K)

using Fields = std::vector<uint32_t>;
const Fields kOrdered = {0b0100, 0b1000, 0b1001, 0b1100, 0b1101, 0b1110};
const Fields kAnyOrder = {0b0100, 0b1000, 0b1001, 0b1100, 0b1101, 0b1110,
                          0b0001, 0b0010, 0b0110, 0b0011, 0b0111, 0b1011};
const Fields kOneOfTwo = {0b0100, 0b1110};

// Lanes that the selector passes over hold zeros, which would be invalid if they were read.
std::vector<uint32_t> random_metadata(const Fields& fields, int selector, int selectors) {
  std::mt19937_64 random(selector);
  std::vector<uint32_t> words(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    if (thread % 4 * selectors / 4 != selector) continue;
    for (int bit = 0; bit < 32; bit += 4) words[thread] |= fields[random() % fields.size()] << bit;
  }
  return words;
}

// `kernels` has one for each selector. The first runs on every range of values.
void record(const std::string& name, const std::vector<Kernel>& kernels, Format factor, Format sum,
            const Fields& fields) {
  const auto selectors = static_cast<int>(kernels.size());
  for (int selector = 0; selector < selectors; ++selector) {
    for (const auto& [range, range_name] : kRanges) {
      if (selector > 0 && range != Range::kOrdinary) continue;
      const DeviceArray<uint32_t> a(random_words(kWords, factor, sum, range, Role::kA));
      const DeviceArray<uint32_t> b(random_words(kWords, factor, sum, range, Role::kB));
      const DeviceArray<uint32_t> d(random_words(kWords, sum, sum, range, Role::kC));
      const DeviceArray<uint32_t> e(random_metadata(fields, selector, selectors));
      kernels[selector]<<<1, kThreads>>>(reinterpret_cast<uint4*>(a.get()), reinterpret_cast<uint4*>(b.get()), e.get(),
                                         reinterpret_cast<uint4*>(d.get()));
      print(name + ", selector " + std::to_string(selector) + ", " + range_name, d.read());
    }
  }
}

}  // namespace

#define TWO(kernel) {kernel<0>, kernel<1>}
#define FOUR(kernel) {kernel<0>, kernel<1>, kernel<2>, kernel<3>}

int main() {
  record("m16n8k32 f32 += f16", TWO(f16_k32), kF16, kF32, kOrdered);
  record("m16n8k16 f32 += f16", FOUR(f16_k16), kF16, kF32, kOrdered);
  record("m16n8k32 f16 += f16", TWO(f16_k32_f16), kF16, kF16, kOrdered);
  record("m16n8k16 f16 += f16", FOUR(f16_k16_f16), kF16, kF16, kOrdered);
  record("m16n8k32 f32 += bf16", TWO(bf16_k32), kBf16, kF32, kOrdered);
  record("m16n8k16 f32 += bf16", FOUR(bf16_k16), kBf16, kF32, kOrdered);
  record("m16n8k16 f32 += tf32", TWO(tf32_k16), kF32, kF32, kOneOfTwo);
  record("m16n8k8 f32 += tf32", FOUR(tf32_k8), kF32, kF32, kOneOfTwo);
  record("any order, m16n8k32 f32 += f16", TWO(any_f16_k32), kF16, kF32, kAnyOrder);
  record("any order, m16n8k16 f32 += bf16", FOUR(any_bf16_k16), kBf16, kF32, kAnyOrder);
  record("any order, m16n8k16 f32 += tf32", TWO(any_tf32_k16), kF32, kF32, kOneOfTwo);
}
