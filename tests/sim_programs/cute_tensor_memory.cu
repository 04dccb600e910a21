// The forms of tcgen05 that no GEMM of CUTLASS uses, against CuTe's own layouts and descriptors.
#include <cuda_fp16.h>

#include <array>
#include <cute/tensor.hpp>
// The traits need the line above.
#include <cute/arch/tmem_allocator_sm100.hpp>
#include <cute/atom/copy_traits_sm100.hpp>

#include "ordinary_program.cuh"

namespace tensor_memory_test {  // nvcc confuses an unnamed one with those of CuTe.

using namespace cute;

constexpr int kLanes = 128, kColumns = 32, kTileBytes = kLanes * 32;

/// What a cell holds at first. Its low half alone tells it from every other.
__host__ __device__ constexpr uint32_t label(int lane, int column) { return 0x5a5a0000 | lane << 8 | column; }

struct Block {
  alignas(128) uint8_t tile[kTileBytes];  ///< 128 rows of 32 bytes, in unswizzled core matrices.
  uint64_t barrier;
  uint32_t address;

  static __host__ __device__ int offset(int row, int byte) {
    return row / 8 * 256 + byte / 16 * 128 + row % 8 * 16 + byte % 16;
  }
  __device__ uint64_t descriptor() const {
    UMMA::SmemDescriptor result;
    result.start_address_ = cast_smem_ptr_to_uint(tile) >> 4;
    result.leading_byte_offset_ = 128 >> 4;
    result.stride_byte_offset_ = 256 >> 4;
    result.version_ = 1;
    return result;
  }
  __device__ uint32_t own_lanes() const { return address + (threadIdx.x / 32 * 32 << 16); }
};

__device__ void hand_over() {
  asm volatile("tcgen05.wait::ld.sync.aligned; tcgen05.wait::st.sync.aligned; tcgen05.fence::before_thread_sync;");
  __syncthreads();
  asm volatile("tcgen05.fence::after_thread_sync;");
}

/// Fills the tile and tensor memory, lets every thread take `step`, and writes out the cells.
template <class Step>
__global__ void take_step(const uint8_t* tile, uint32_t* cells, Step step) {
  __shared__ Block block;
  TMEM::Allocator1Sm allocator;
  if (threadIdx.x < 32) allocator.allocate(kColumns, &block.address);
  if (threadIdx.x == 0) initialize_barrier(block.barrier, 1);
  for (int i = threadIdx.x; i < kTileBytes; i += kLanes) block.tile[i] = tile[i];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  uint32_t* row = cells + threadIdx.x * kColumns;
  for (int column = 0; column < kColumns; ++column)
    SM100_TMEM_STORE_32dp32b1x::copy(row[column], block.own_lanes() + column);
  hand_over();
  step(block);
  if (threadIdx.x == 0) {
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"l"(&block.barrier) : "memory");
  }
  wait_barrier(block.barrier, 0);
  hand_over();
  for (int column = 0; column < kColumns; ++column)
    SM100_TMEM_LOAD_32dp32b1x::copy(block.own_lanes() + column, row[column]);
  hand_over();
  if (threadIdx.x < 32) allocator.free(block.address, kColumns);
}

std::vector<uint32_t> labels() {
  return tabulate(kLanes * kColumns, [](int i) { return label(i / kColumns, i % kColumns); });
}

template <class Step>
std::vector<uint32_t> cells_after(Step step, const std::vector<uint8_t>& tile = std::vector<uint8_t>(kTileBytes),
                                  const std::vector<uint32_t>& before = labels()) {
  const DeviceArray<uint8_t> operand(tile);
  const DeviceArray<uint32_t> cells(before);
  take_step<<<1, kLanes>>>(operand.get(), cells.get(), step);
  return cells.read();
}

/// A bit's place, from the offset in bits that CuTe gives it.
struct Bit {
  explicit Bit(int offset) : lane(offset / TMEM::DP_b{}), column(offset % TMEM::DP_b{} / 32), bit(offset % 32) {}
  int lane, column, bit;
};

template <class Load>
constexpr int kRegisters = std::extent_v<typename Load::DRegisters>;

/// Each warp loads from the end of its lanes, and stores the same registers 16 columns further on.
template <class Load, class Store, int kFirstLane>
struct RoundTrip {
  uint32_t* loaded;
  __device__ void operator()(Block& block) const {
    const uint32_t from = block.own_lanes() + (kFirstLane << 16), to = from + 16;
    uint32_t* words = loaded + threadIdx.x * kRegisters<Load>;
    detail::explode(Load::copy, &from, seq<0>{}, words, make_seq<kRegisters<Load>>{});
    detail::explode(Store::copy, words, make_seq<kRegisters<Load>>{}, &to, seq<0>{});
  }
};

template <class Load, class Store, int kFirstLane = 16>
void check_shape() {
  using Traits = Copy_Traits<Load>;
  const DeviceArray<uint32_t> loaded(kLanes * kRegisters<Load>);
  const std::vector<uint32_t> cells = cells_after(RoundTrip<Load, Store, kFirstLane>{loaded.get()});
  const std::vector<uint32_t> words = loaded.read();
  int wrong_loads = 0, wrong_stores = 0;
  for (int thread = 0; thread < kLanes; ++thread) {
    for (int half = 0; half < 2 * kRegisters<Load>; ++half) {
      const Bit at(typename Traits::ValID{}(typename Traits::DstLayout{}(thread % 32, 16 * half)));
      const int lane = thread / 32 * 32 + kFirstLane + at.lane;
      const uint16_t expected = label(lane, at.column) >> at.bit;
      wrong_loads += static_cast<uint16_t>(words[thread * kRegisters<Load> + half / 2] >> half % 2 * 16) != expected;
      wrong_stores += static_cast<uint16_t>(cells[lane * kColumns + 16 + at.column] >> at.bit) != expected;
    }
  }
  CHECK(wrong_loads == 0);
  CHECK(wrong_stores == 0);
}

TEST_CASE("every shape of load and store") {
  check_shape<SM100_TMEM_LOAD_32dp32b4x, SM100_TMEM_STORE_32dp32b4x, 0>();
  check_shape<SM100_TMEM_LOAD_16dp32b4x, SM100_TMEM_STORE_16dp32b4x>();
  check_shape<SM100_TMEM_LOAD_16dp64b4x, SM100_TMEM_STORE_16dp64b4x>();
  check_shape<SM100_TMEM_LOAD_16dp128b2x, SM100_TMEM_STORE_16dp128b2x>();
  check_shape<SM100_TMEM_LOAD_16dp256b2x, SM100_TMEM_STORE_16dp256b2x>();
}

TEST_CASE("every shape, packed") {
  check_shape<SM100_TMEM_LOAD_32dp32b4x_16b, SM100_TMEM_STORE_32dp32b4x_16b, 0>();
  check_shape<SM100_TMEM_LOAD_16dp32b4x_16b, SM100_TMEM_STORE_16dp32b4x_16b>();
  check_shape<SM100_TMEM_LOAD_16dp64b4x_16b, SM100_TMEM_STORE_16dp64b4x_16b>();
  check_shape<SM100_TMEM_LOAD_16dp128b2x_16b, SM100_TMEM_STORE_16dp128b2x_16b>();
  check_shape<SM100_TMEM_LOAD_16dp256b1x_16b, SM100_TMEM_STORE_16dp256b1x_16b>();
}

template <class Copy>
struct CopyIn {
  __device__ void operator()(Block& block) const {
    if (threadIdx.x == 0) Copy::copy(block.descriptor(), block.address);
  }
};

/// CuTe numbers the source's bits by row within a group of `kGroupRows`, then along the row, then by group.
template <class Copy, int kGroupRows, int kRowBits = 128>
void check_copy() {
  using Traits = Copy_Traits<Copy>;
  const auto tile = tabulate(kTileBytes, [](int i) { return static_cast<uint8_t>(i * 2654435761U >> 13); });
  const std::vector<uint32_t> cells = cells_after(CopyIn<Copy>{}, tile);
  int wrong = 0;
  for (int i = 0; i < kLanes * kRowBits; ++i) {
    const Bit at(typename Traits::ValID{}(i));
    const int source = typename Traits::SrcLayout{}(0, i);
    const int row = source % kGroupRows + source / (kGroupRows * kRowBits) * kGroupRows;
    const int bit = source / kGroupRows % kRowBits;
    wrong +=
        (cells[at.lane * kColumns + at.column] >> at.bit & 1) != (tile[Block::offset(row, bit / 8)] >> bit % 8 & 1U);
  }
  CHECK(wrong == 0);
}

TEST_CASE("every shape of copy") {
  check_copy<SM100_UTCCP_128dp256bit_1cta, 128, 256>();
  check_copy<SM100_UTCCP_128dp128bit_1cta, 128>();
  check_copy<SM100_UTCCP_2x64dp128bitlw0213_1cta, 64>();
  check_copy<SM100_UTCCP_2x64dp128bitlw0123_1cta, 32>();
  check_copy<SM100_UTCCP_4x32dp128bit_1cta, 32>();
}

constexpr int kN = 16;
constexpr uint32_t kDisabled = 0x80000006;  // In the second quarter of the lanes.

/// A is the tile, and B its first 16 rows.
template <bool kIsInteger>
struct Multiply {
  uint32_t instruction, first_lane;
  __device__ void operator()(Block& block) const {
    if (threadIdx.x != 0) return;
    static constexpr char kHalf[] = "f16", kInteger[] = "i8";
    asm volatile(
        "tcgen05.mma.cta_group::1.kind::%0 [%1], %2, %2, %3, {%4, %5, %4, %4}, 1;" ::"C"(kIsInteger ? kInteger : kHalf),
        "r"(block.address + (first_lane << 16)), "l"(block.descriptor()), "r"(instruction), "r"(0), "r"(kDisabled));
  }
};

int element(int row, int k) { return (row * 7 + k * k * 3) % 9 - 4; }

template <class T>
uint32_t bits_of(int value) {
  const T converted(value);
  uint32_t bits = 0;
  std::memcpy(&bits, &converted, sizeof(T));
  return bits;
}

/// Adds the product to an accumulator of threes.
template <class T, class Sum, int kM, UMMA::ScaleIn kSign = UMMA::ScaleIn::One>
void check_product(uint32_t first_lane) {
  constexpr int kDepth = 32 / sizeof(T);
  std::vector<uint8_t> tile(kTileBytes);
  for (int i = 0; i < kLanes * kDepth; ++i) {
    const uint32_t bits = bits_of<T>(element(i / kDepth, i % kDepth));
    std::memcpy(&tile[Block::offset(i / kDepth, i % kDepth * sizeof(T))], &bits, sizeof(T));
  }
  const std::vector<uint32_t> before(kLanes * kColumns, bits_of<Sum>(3));
  std::vector<uint32_t> expected = before;
  const auto cells = UMMA::tmem_frg_1sm<float>::make(make_shape(Shape<Int<kM>, Int<kN>>{}, _1{}, _1{})).layout();
  for (int i = 0; i < kM * kN; ++i) {
    int sum = 0;
    for (int k = 0; k < kDepth; ++k) sum += element(i % kM, k) * element(i / kM, k);
    const int lane = first_lane + (cells(i) >> 16);
    if (lane / 32 == 1 && (kDisabled >> lane % 32 & 1) != 0) continue;
    expected[lane * kColumns + cells(i) % 65536] = bits_of<Sum>(3 + (kSign == UMMA::ScaleIn::One ? sum : -sum));
  }
  const uint32_t instruction = UMMA::make_instr_desc<T, T, Sum, kM, kN, UMMA::Major::K, UMMA::Major::K, kSign>().desc_;
  CHECK(cells_after(Multiply<sizeof(T) == 1>{instruction, first_lane}, tile, before) == expected);
}

TEST_CASE("disabled lanes, negation, the upper 16 lanes, and sums in f16 and s32") {
  check_product<half_t, float, 128, UMMA::ScaleIn::Neg>(0);
  check_product<bfloat16_t, float, 64>(16);
  check_product<half_t, half_t, 128>(0);
  check_product<int8_t, int32_t, 64>(0);
}

constexpr int kColumnOfA = 16, kColumnOfScalesA = 24, kColumnOfScalesB = 28;

/// Issues one MMA. Its text may name the registers d, a, tile, shape, sa and sb.
#define ONE_MMA(text)                                                                                              \
  [] __device__(const Block& block, uint32_t instruction) {                                                        \
    asm volatile(                                                                                                  \
        "{.reg .b32 d, a, shape, sa, sb; .reg .b64 tile; mov.b32 d, %0; add.u32 a, d, %1; add.u32 sa, d, %2; "     \
        "add.u32 sb, d, %3; mov.b32 shape, %4; mov.b64 tile, %5; tcgen05.mma.cta_group::1.kind::" text             \
        ";}" ::"r"(block.address),                                                                                 \
        "n"(kColumnOfA), "n"(kColumnOfScalesA), "n"(kColumnOfScalesB), "r"(instruction), "l"(block.descriptor())); \
  }

template <class Mma>
struct Issue {
  Mma mma;
  uint32_t instruction;
  __device__ void operator()(Block& block) const {
    if (threadIdx.x == 0) mma(block, instruction);
  }
};

/// The 32 bytes of one row of an operand.
template <class T>
std::array<uint8_t, 32> packed_row(int row) {
  std::array<uint8_t, 32> bytes{};
  const auto elements = make_tensor(recast_ptr<T>(bytes.data()), Int<256 / sizeof_bits_v<T>>{});
  for (int k = 0; k < size(elements); ++k) elements(k) = T(static_cast<float>(element(row, k)));
  return bytes;
}

int scale_of(int row, int block) { return 1 << (row + block * block) % 3; }

struct Form {
  bool a_is_in_tensor_memory = false;
  float start = 8;  ///< What the product is added to, when the accumulator holds 8.
};

/// With a `Scale`, each row has `kScales` of them. Rows are numbered on from the tile's, so that no operand can stand
/// in for another.
template <class T, class Scale = void, int kScales = 1, class Mma>
void check_kind(Form form, Mma mma) {
  constexpr int kDepth = 256 / sizeof_bits_v<T>;
  constexpr bool kIsScaled = !std::is_void_v<Scale>;
  constexpr auto kMajor = UMMA::Major::K;
  std::vector<uint8_t> tile(kTileBytes);
  std::vector<uint32_t> before(kLanes * kColumns, bits_of<float>(8));
  for (int row = 0; row < kLanes; ++row) {
    for (int byte = 0; byte < 32; ++byte) tile[Block::offset(row, byte)] = packed_row<T>(row)[byte];
    std::memcpy(&before[row * kColumns + kColumnOfA], packed_row<T>(kLanes + row).data(), 32);
  }
  uint32_t instruction = 0;
  if constexpr (kIsScaled) {
    instruction = UMMA::make_instr_desc_block_scaled<T, T, float, Scale, kLanes, kN, kMajor, kMajor>().desc_;
    for (int i = 0; i < kLanes * (kColumns - kColumnOfScalesA); ++i) {
      const int lane = i % kLanes, column = i / kLanes;
      uint32_t& cell = before[lane * kColumns + kColumnOfScalesA + column] = 0;
      for (int block = 0; block < kScales; ++block)
        cell |= bits_of<Scale>(scale_of(32 * column + lane % 32, block)) << 8 * block;
    }
  } else {
    instruction = UMMA::make_instr_desc<T, T, float, kLanes, kN, kMajor, kMajor>().desc_;
  }

  std::vector<uint32_t> expected = before;
  for (int i = 0; i < kLanes * kN; ++i) {
    const int m = i % kLanes, n = i / kLanes;
    float sum = form.start;
    for (int k = 0; k < kDepth; ++k) {
      const int block = k * kScales / kDepth;
      const int scales = kIsScaled ? scale_of(m, block) * scale_of(kLanes + n, block) : 1;
      sum += static_cast<float>(element(form.a_is_in_tensor_memory ? kLanes + m : m, k) * element(n, k) * scales);
    }
    std::memcpy(&expected[m * kColumns + n], &sum, sizeof(sum));
  }
  CHECK(cells_after(Issue<Mma>{mma, instruction}, tile, before) == expected);
}

TEST_CASE("every kind takes A from tensor memory") {
  const Form form{.a_is_in_tensor_memory = true};
  check_kind<half_t>(form, ONE_MMA("f16 [d], [a], tile, shape, 1"));
  check_kind<bfloat16_t>(form, ONE_MMA("f16 [d], [a], tile, shape, 1"));
  check_kind<tfloat32_t>(form, ONE_MMA("tf32 [d], [a], tile, shape, 1"));
  check_kind<float_e4m3_t>(form, ONE_MMA("f8f6f4 [d], [a], tile, shape, 1"));
  check_kind<float_e5m2_t, float_ue8m0_t>(form, ONE_MMA("mxf8f6f4.block_scale [d], [a], tile, shape, [sa], [sb], 1"));
  check_kind<float_e2m1_t, float_ue4m3_t, 4>(
      form, ONE_MMA("mxf4nvf4.block_scale.block16 [d], [a], tile, shape, [sa], [sb], 1"));
}

TEST_CASE("a scaled accumulator, and the narrow kinds in a lone block") {
  check_kind<half_t>({.start = 2}, ONE_MMA("f16 [d], tile, tile, shape, 1, 2"));
  check_kind<float_e5m2_t>({.start = 0}, ONE_MMA("f8f6f4 [d], tile, tile, shape, 0"));
  check_kind<float_e4m3_t, float_ue8m0_t>({}, ONE_MMA("mxf8f6f4.block_scale [d], tile, tile, shape, [sa], [sb], 1"));
  check_kind<float_e2m1_t, float_ue8m0_t, 2>({}, ONE_MMA("mxf4.block_scale [d], tile, tile, shape, [sa], [sb], 1"));
  check_kind<float_e2m1_t, float_ue4m3_t, 4>(
      {}, ONE_MMA("mxf4nvf4.block_scale.scale_vec::4X [d], tile, tile, shape, [sa], [sb], 1"));
}

}  // namespace tensor_memory_test
