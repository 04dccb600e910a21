#include "exec/matrix_descriptor.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "exec/fragments.hpp"
#include "exec/numerics/tensor_core.hpp"

namespace tw::sim {
namespace {

constexpr uint32_t kCoreRowBytes = 16;  // One row of a core matrix: the piece that a swizzle moves whole.
constexpr uint32_t kAtomRows = 8;

/// Where a piece of 16 bytes lies. `outer` counts the lines of the tile (rows if K-major, steps of K otherwise), and
/// `inner` the pieces along a line. An atom is 8 lines of `span` bytes.
uint32_t piece_address(const MatrixDescriptor& tile, uint32_t outer, uint32_t inner) {
  const uint32_t pieces = tile.span / kCoreRowBytes;
  const bool swaps = !tile.is_k_major && pieces == 1;
  const uint32_t atom_rows = tile.swaps_32_bytes ? kAtomRows / 2 : kAtomRows;
  const uint32_t atom = outer >> std::countr_zero(atom_rows);
  const uint32_t line = outer & (atom_rows - 1);
  const uint32_t address = tile.start + atom * (swaps ? tile.leading_offset : tile.stride_offset) +
                           inner / pieces * (swaps ? tile.stride_offset : tile.leading_offset) + line * tile.span +
                           inner % pieces * kCoreRowBytes;
  const uint32_t row = (address >> 7) - tile.base_offset;
  return address ^ (tile.swaps_32_bytes ? (row & 3) << 5 : (row & (pieces - 1)) << 4);
}

}  // namespace

MatrixDescriptor MatrixDescriptor::from_wgmma(uint64_t bits, bool is_k_major) {
  const auto bytes_at = [bits](unsigned bit) { return static_cast<uint32_t>((bits >> bit) & 0x3fff) << 4; };
  constexpr std::array<uint32_t, 4> kSpans{16, 128, 64, 32};
  return {bytes_at(0),        bytes_at(16), bytes_at(32), static_cast<uint32_t>(bits >> 49) & 7,
          kSpans[bits >> 62], is_k_major};
}

void MatrixDescriptor::fetch(MemoryAccess& access, unsigned lane, unsigned rank, unsigned element_bytes,
                             unsigned first_row, unsigned rows, unsigned depth_bytes, std::byte* packed) const {
  const unsigned lines = is_k_major ? rows : depth_bytes / element_bytes;
  const unsigned pieces = (is_k_major ? depth_bytes : rows * element_bytes) / kCoreRowBytes;
  const unsigned first_line = is_k_major ? first_row : 0;
  const unsigned first_piece = is_k_major ? 0 : first_row * element_bytes / kCoreRowBytes;
  const uint64_t window = with_rank(kSharedWindow, rank);

  for (unsigned line = 0; line < lines; ++line) {
    for (unsigned piece = 0; piece < pieces; ++piece, packed += kCoreRowBytes) {
      const uint64_t address = window + piece_address(*this, first_line + line, first_piece + piece);
      const std::byte* data = access.at(lane, address, kCoreRowBytes);
      if (access.unwritten() != 0) access.require_written(lane, address);
      data != nullptr ? std::memcpy(packed, data, kCoreRowBytes) : std::memset(packed, 0, kCoreRowBytes);
    }
  }
}

void MatrixDescriptor::read(MemoryAccess& access, unsigned rank, Type type, unsigned first_row, unsigned rows,
                            float* values) const {
  std::array<std::byte, size_t{TileProduct::kMaxN} * kDepthBytes> packed;
  fetch(access, 0, rank, bytes_of(type), first_row, rows, kDepthBytes, packed.data());
  if (values != nullptr) unpack_elements(type, packed.data(), rows * kDepthBytes / bytes_of(type), values);
}

}  // namespace tw::sim
