#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tw::sim {

/// What the simulator keeps in the 128 opaque bytes of a `CUtensorMap`. Programs copy those by value, so it holds no
/// pointer but the tensor's. The enumerators have the driver's numbers.
struct TensorMap {
  enum class Type : std::uint8_t {
    kU8,
    kU16,
    kU32,
    kS32,
    kU64,
    kS64,
    kF16,
    kF32,
    kF64,
    kBf16,
    kF32Ftz,
    kTf32,
    kTf32Ftz
  };
  enum class Swizzle : std::uint8_t { kNone, k32B, k64B, k128B, k128BAtom32B, k128BAtom32BFlip8B, k128BAtom64B };
  enum class Interleave : std::uint8_t { kNone, k16B, k32B };

  static constexpr int kMaxRank = 5;
  static constexpr std::uint32_t kMagic = 0x70616d54;

  std::uint64_t address = 0;
  std::uint32_t reserved = 0;  ///< CuTe clears bit 21 of this word behind the driver's back.
  std::uint32_t magic = kMagic;
  std::array<std::uint64_t, kMaxRank> extent{1, 1, 1, 1, 1};  ///< In elements; dimension 0 is contiguous.
  std::array<std::uint64_t, kMaxRank> stride{};               ///< In bytes; `stride[0]` is the element's size.
  std::array<std::uint16_t, kMaxRank> box{1, 1, 1, 1, 1};     ///< Elements that a copy spans.
  std::array<std::uint8_t, kMaxRank> step{1, 1, 1, 1, 1};     ///< A copy takes every `step`-th element of its span.
  std::uint8_t rank = 0;
  Type type = Type::kU8;
  Swizzle swizzle = Swizzle::kNone;
  Interleave interleave = Interleave::kNone;
  bool fill_nan = false;     ///< Elements outside the tensor are loaded as `kNanFill` instead of zero.
  bool packs_pairs = false;  ///< Of 4-bit values: the map is that of their bytes, but coordinates count values.
  std::array<std::uint8_t, 11> padding{};

  /// Repeated in every 16 bits of an element that `fill_nan` fills; a NaN in each floating-point type.
  static constexpr std::uint16_t kNanFill = 0x7ff7;

  /// False for bytes that `cuTensorMapEncodeTiled` did not write.
  [[nodiscard]] constexpr bool valid() const { return magic == kMagic && rank >= 1 && rank <= kMaxRank; }

  [[nodiscard]] constexpr std::uint32_t element_bytes() const {
    switch (type) {
      case Type::kU8: return 1;
      case Type::kU16:
      case Type::kF16:
      case Type::kBf16: return 2;
      case Type::kU64:
      case Type::kS64:
      case Type::kF64: return 8;
      default: return 4;
    }
  }

  /// Elements that one copy moves along `dimension`.
  [[nodiscard]] constexpr std::uint32_t box_count(unsigned dimension) const {
    return (box[dimension] + step[dimension] - 1U) / step[dimension];
  }

  /// Bytes that one copy moves, and reports to its mbarrier.
  [[nodiscard]] constexpr std::uint64_t box_bytes() const {
    std::uint64_t bytes = element_bytes();
    for (unsigned dimension = 0; dimension < rank; ++dimension) bytes *= box_count(dimension);
    return bytes;
  }

  /// Bytes within which the swizzle permutes; 0 for none. Its pattern repeats after eight times as many.
  [[nodiscard]] constexpr std::uint32_t swizzle_span() const {
    switch (swizzle) {
      case Swizzle::kNone: return 0;
      case Swizzle::k32B: return 32;
      case Swizzle::k64B: return 64;
      default: return 128;
    }
  }

  /// Where the byte that belongs at an absolute shared address lands.
  [[nodiscard]] constexpr std::uint32_t swizzled(std::uint32_t shared) const {
    const std::uint32_t row = shared >> 7;
    switch (swizzle) {
      case Swizzle::kNone: return shared;
      case Swizzle::k32B: return shared ^ ((row & 1) << 4);
      case Swizzle::k64B: return shared ^ ((row & 3) << 4);
      case Swizzle::k128B: return shared ^ ((row & 7) << 4);
      case Swizzle::k128BAtom32B: return shared ^ ((row & 3) << 5);
      case Swizzle::k128BAtom32BFlip8B: return shared ^ ((row & 3) << 5) ^ ((row & 1) << 3);
      case Swizzle::k128BAtom64B: return shared ^ ((row & 1) << 6);
    }
    return shared;
  }
};

static_assert(sizeof(TensorMap) == 128 && std::is_trivially_copyable_v<TensorMap>);
static_assert(offsetof(TensorMap, reserved) == 8);

}  // namespace tw::sim
