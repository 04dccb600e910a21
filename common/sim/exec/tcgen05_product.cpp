#include "exec/tcgen05_product.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "check/anatomy/anatomy.hpp"
#include "exec/cta.hpp"
#include "exec/fragments.hpp"
#include "exec/launch.hpp"
#include "exec/numerics/tensor_core.hpp"
#include "exec/tensor_memory.hpp"

namespace tw::sim {
namespace {

using Matrix = InstructionDescriptor::Matrix;
using Column = TensorMemory::Column;

constexpr unsigned kDepthBytes = MatrixDescriptor::kDepthBytes;
constexpr unsigned kMaxN = TileProduct::kMaxN, kMaxK = TileProduct::kMaxK;
/// Every layout keeps this many neighbouring rows in neighbouring lanes.
constexpr unsigned kRun = 16;

/// A part of one block's accumulator that has a row in each of its lanes, and a row of B for each of its columns.
struct Slice {
  unsigned rows, columns;
  unsigned first_lane, first_b_row;
  unsigned run_pitch;  ///< Lanes from one run of rows to the next.

  [[nodiscard]] unsigned lane_of(unsigned row) const { return first_lane + row / kRun * run_pitch + row % kRun; }
  [[nodiscard]] TensorRegion::Lanes lanes() const {
    TensorRegion::Lanes lanes{};
    for (unsigned row = 0; row < rows; row += kRun)
      lanes[lane_of(row) / kWarpSize] |= 0xffffU << lane_of(row) % kWarpSize;
    return lanes;
  }
};

/// The ISA's data-path layouts A and D, F, and B.
std::vector<Slice> slices_of(const TensorProduct& product) {
  const unsigned n = product.shape.n;
  if (product.shape.m == kTensorLanes * product.form.cta_group) return {{kTensorLanes, n, 0, 0, kRun}};
  if (product.form.cta_group == 1) return {{64, n, product.d.lane, 0, kWarpSize}};
  return {{64, n / 2, 0, 0, kRun}, {64, n / 2, 64, n / 2, kRun}};
}

void widen_elements(Type type, const std::byte* packed, unsigned count, float* values) {
  if (type != Type::kU4) {
    unpack_elements(type, packed, count, values);
    return;
  }
  constexpr std::array<float, 16> kE2m1{0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};
  for (unsigned i = 0; i < count; ++i) values[i] = kE2m1[std::to_integer<unsigned>(packed[i / 2] >> i % 2 * 4) % 16];
}

float scale_value(uint8_t code, bool is_ue8m0) {
  if (!is_ue8m0) return widen(Format::kE4m3, code & 0x7f);
  return code == 0xff ? std::bit_cast<float>(kCanonicalNan) : std::ldexp(1.0F, code - 127);
}

/// Operands as rows by K, and the accumulator as columns by rows. Too large for the stack of a host thread.
struct Scratch {
  std::array<std::byte, size_t{kMaxN} * kDepthBytes> packed;
  std::array<float, size_t{kMaxN} * kMaxK> a, b, scaled_b, turned;
  std::array<float, size_t{kMaxN} * kTensorLanes> d;
};

/// Tensor memory is kept column by column, so this computes the transpose: D' += B A'.
class Multiplier {
 public:
  Multiplier(Warp& warp, unsigned lane, const TensorProduct& product, Scratch& scratch)
      : warp_(warp), lane_(lane), product_(product), shape_(product.shape), scratch_(scratch) {
    access_ = start_tensor_access(warp, TensorAccess::Kind::kMma, lane);
    access_.pipeline = static_cast<uint16_t>(product.d.column << 7 | (shape_.n / 8 - 1) << 2 | shape_.m / 128);
  }

  EventId run() {
    check_lanes();
    const std::vector<Cta*> blocks = blocks_of_group(warp_, product_.form.cta_group);
    const unsigned b_rows = shape_.n / product_.form.cta_group;
    for (unsigned i = 0; i < blocks.size(); ++i) {
      read_shared(*blocks[i], product_.b, shape_.b, "B", b_rows, &scratch_.b[size_t{i} * b_rows * shape_.k]);
    }
    for (unsigned i = 0; i < blocks.size(); ++i) {
      for (const Slice& slice : slices_of(product_)) multiply(*blocks[i], slice, product_.disabled[i]);
    }
    return access_.event;
  }

 private:
  void check_lanes() const {
    const bool is_half_height = shape_.m == 64;
    const unsigned lane = product_.d.lane;
    const unsigned a_lane = product_.form.a_is_in_tensor_memory ? TensorAddress::from(product_.a).lane : lane;
    if ((lane == 0 || (is_half_height && lane == kRun)) && a_lane == lane &&
        (product_.a_scales.lane | product_.b_scales.lane) == 0) {
      return;
    }
    warp_.report("tmem-lane", lane_, "An address that this MMA has in tensor memory does not start at lane 0.",
                 "Add only columns to the address from tcgen05.alloc. With M = 64, D and A may both start at lane 16.");
    warp_.stop(Outcome::kIllegalInstruction);
  }

  void negate_if_asked(const Matrix& matrix, unsigned rows, float* values) const {
    if (matrix.is_negated) std::transform(values, values + rows * shape_.k, values, std::negate());
  }

  void read_shared(Cta& cta, uint64_t bits, const Matrix& matrix, const char* name, unsigned rows, float* values) {
    MemoryAccess access(warp_, access_.event);
    const MatrixDescriptor descriptor = decode_shared_descriptor(bits, matrix, name);
    if (Anatomy* anatomy = Anatomy::current()) anatomy->descriptors.matrix(warp_, *name, descriptor, matrix.type, rows);
    descriptor.fetch(access, lane_, cta.rank, std::max(bits_of(matrix.type) / 8, 1U), 0, rows, kDepthBytes,
                     scratch_.packed.data());
    widen_elements(matrix.type, scratch_.packed.data(), rows * shape_.k,
                   matrix.is_k_major ? values : scratch_.turned.data());
    if (!matrix.is_k_major) transpose(scratch_.turned.data(), shape_.k, rows, values);
    negate_if_asked(matrix, rows, values);
  }

  std::span<const Column> read_written(TensorMemory& memory, const TensorRegion& region) {
    const std::span<const Column> columns = memory.access(warp_, access_, region, Effect::kRead);
    memory.shadow().require_written(warp_, lane_, region);
    return columns;
  }

  /// A row of A lies in the same lane as that row of D.
  void read_a_from(TensorMemory& memory, const Slice& slice) {
    constexpr unsigned kWords = kDepthBytes / sizeof(uint32_t);
    const auto columns = read_written(memory, {slice.lanes(), TensorAddress::from(product_.a).column, kWords});
    for (unsigned row = 0; row < slice.rows; ++row) {
      for (unsigned word = 0; word < kWords; ++word) {
        std::memcpy(&scratch_.packed[row * kDepthBytes + word * sizeof(uint32_t)], &columns[word][slice.lane_of(row)],
                    sizeof(uint32_t));
      }
    }
    widen_elements(shape_.a.type, scratch_.packed.data(), slice.rows * shape_.k, scratch_.a.data());
    negate_if_asked(shape_.a, slice.rows, scratch_.a.data());
  }

  /// The scales of row r lie in column r / 32, at lane r % 32 of every quarter that the slice covers. Multiplying them
  /// into the elements is exact.
  void apply_scales(TensorMemory& memory, const Slice& slice, TensorAddress address, const Matrix& matrix,
                    unsigned rows, const float* values, float* scaled) {
    const unsigned count = product_.form.scales;
    const unsigned block = shape_.k / count;
    for (unsigned first = 0; first < rows; first += kWarpSize) {
      TensorRegion region{slice.lanes(), address.column + first / kWarpSize, 1};
      const unsigned present = std::min(rows - first, kWarpSize);
      for (LaneMask& lanes : region.lanes) lanes &= kAllLanes >> (kWarpSize - present);
      const Column& column = read_written(memory, region)[0];
      const auto codes_at = [&](unsigned lane) {
        return column[lane] >> (8 * matrix.scale_byte) & kAllLanes >> (32 - 8 * count);
      };
      for (unsigned i = 0; i < present; ++i) {
        const uint32_t codes = codes_at(slice.first_lane + i);
        for (unsigned lane = slice.first_lane + i; lane < slice.first_lane + slice.rows; lane += kWarpSize) {
          if (codes_at(lane) != codes) report_unlike_scales(slice.first_lane + i, lane, region.column);
        }
        for (unsigned j = 0; j < count; ++j) {
          const float scale = scale_value(static_cast<uint8_t>(codes >> 8 * j), shape_.scales_are_ue8m0);
          const unsigned at = (first + i) * shape_.k + j * block;
          for (unsigned k = at; k < at + block; ++k) scaled[k] = values[k] * scale;
        }
      }
    }
  }

  void report_unlike_scales(unsigned lane, unsigned other, unsigned column) {
    warp_.report("tmem-lane", lane_,
                 "The scale factors in lanes " + std::to_string(lane) + " and " + std::to_string(other) +
                     " of column " + std::to_string(column) +
                     " differ, but each quarter of the lanes needs the same copy.",
                 "Write them with tcgen05.cp.32x128b.warpx4.");
  }

  void load_accumulator(std::span<const Column> columns, const Slice& slice) {
    const std::span d = std::span(scratch_.d).first(size_t{slice.columns} * slice.rows);
    if (!product_.accumulates) {
      std::ranges::fill(d, 0.0F);
      return;
    }
    for (unsigned column = 0; column < slice.columns; ++column) {
      for (unsigned row = 0; row < slice.rows; row += kRun) {
        std::memcpy(&d[column * slice.rows + row], &columns[column][slice.lane_of(row)], kRun * sizeof(float));
      }
    }
    if (shape_.d != Type::kF16 && product_.input_shift == 0) return;
    const float factor = std::ldexp(1.0F, -static_cast<int>(product_.input_shift));
    for (float& value : d)
      value = factor * (shape_.d == Type::kF16 ? widen_f16(std::bit_cast<uint32_t>(value)) : value);
  }

  void store_accumulator(std::span<Column> columns, const Slice& slice, const TensorRegion::Lanes& enabled) {
    const bool is_plain = shape_.d != Type::kF16 && enabled == slice.lanes();
    for (unsigned column = 0; column < slice.columns; ++column) {
      const float* values = &scratch_.d[size_t{column} * slice.rows];
      for (unsigned row = 0; row < slice.rows; row += is_plain ? kRun : 1) {
        const unsigned lane = slice.lane_of(row);
        if (is_plain) {
          std::memcpy(&columns[column][lane], values + row, kRun * sizeof(float));
        } else if (has_lane(enabled[lane / kWarpSize], lane % kWarpSize)) {
          columns[column][lane] =
              shape_.d == Type::kF16 ? narrow_f16(values[row]) : std::bit_cast<uint32_t>(values[row]);
        }
      }
    }
  }

  void multiply(Cta& cta, const Slice& slice, const TensorRegion::Lanes& disabled) {
    TensorMemory& memory = TensorMemory::of(cta);
    if (product_.form.a_is_in_tensor_memory) {
      read_a_from(memory, slice);
    } else {
      read_shared(cta, product_.a, shape_.a, "A", slice.rows, scratch_.a.data());
    }
    const float* b = &scratch_.b[size_t{slice.first_b_row} * shape_.k];
    MmaShape turned{.m = static_cast<uint16_t>(slice.columns),
                    .n = static_cast<uint16_t>(slice.rows),
                    .k = static_cast<uint16_t>(shape_.k),
                    .a = shape_.b.type,
                    .b = shape_.a.type,
                    .d = shape_.d,
                    .saturates = shape_.saturates};
    if (product_.form.scales != 0) {
      apply_scales(memory, slice, product_.a_scales, shape_.a, slice.rows, scratch_.a.data(), scratch_.a.data());
      apply_scales(memory, slice, product_.b_scales, shape_.b, slice.columns, b, scratch_.scaled_b.data());
      b = scratch_.scaled_b.data();
      turned.a = turned.b = Type::kF32;
    }
    transpose(scratch_.a.data(), slice.rows, shape_.k, scratch_.turned.data());

    TensorRegion region{slice.lanes(), product_.d.column, slice.columns};
    for (unsigned quarter = 0; quarter < kTensorQuarters; ++quarter) region.lanes[quarter] &= ~disabled[quarter];
    const std::span<Column> columns =
        memory.access(warp_, access_, region, product_.accumulates ? Effect::kUpdate : Effect::kWrite);
    load_accumulator(columns, slice);
    multiply_accumulate(turned, b, scratch_.turned.data(), scratch_.d.data());
    store_accumulator(columns, slice, region.lanes);
  }

  Warp& warp_;
  unsigned lane_;
  const TensorProduct& product_;
  const InstructionDescriptor& shape_;
  Scratch& scratch_;
  TensorAccess access_;
};

}  // namespace

EventId multiply_in_tensor_memory(Warp& warp, unsigned lane, const TensorProduct& product) {
  static Scratch scratch;  // Launches run one at a time.
  return Multiplier(warp, lane, product, scratch).run();
}

}  // namespace tw::sim
