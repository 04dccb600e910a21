/// \file
/// The GPUs that the simulator can stand in for.
#pragma once

#include <array>
#include <cstdint>

namespace tw::sim {

/// The figures in which the cards differ, and as constants those in which they do not.
struct Card {
  static constexpr int kMaxBlockThreads = 1024;
  static constexpr std::array<int, 3> kMaxBlock{1024, 1024, 64};
  static constexpr std::array<int, 3> kMaxGrid{2147483647, 65535, 65535};
  static constexpr int kThreadsPerSm = 2048;
  static constexpr int kBlocksPerSm = 32;
  static constexpr int kRegistersPerSm = 65536;
  static constexpr int kDefaultSharedBytes = 48 << 10;  ///< Per block, without opting in.
  static constexpr int kReservedSharedBytes = 1024;     ///< Per block, for the driver.
  static constexpr int kPortableClusterSize = 8;
  static constexpr int kMaxClusterSize = 16;

  unsigned arch;
  unsigned sm_count;
  int shared_bytes_per_sm;
  int l2_bytes;
  int clock_khz;
  int memory_clock_khz;
  int memory_bus_bits;
  std::uint64_t memory_bytes;

  [[nodiscard]] constexpr int max_shared_bytes() const { return shared_bytes_per_sm - kReservedSharedBytes; }
  [[nodiscard]] constexpr bool has_clusters() const { return arch >= 90; }
};

/// The SXM forms of the A100, H100 and B200.
constexpr std::array<Card, 3> kCards{{
    {80, 108, 164 << 10, 40 << 20, 1410000, 1593000, 5120, std::uint64_t{80} << 30},
    {90, 132, 228 << 10, 50 << 20, 1980000, 2619000, 5120, std::uint64_t{80} << 30},
    {100, 148, 228 << 10, 126 << 20, 1965000, 3996000, 7680, std::uint64_t{180} << 30},
}};

/// The card of an architecture, or null.
constexpr const Card* card_of(std::uint64_t arch) {
  for (const Card& card : kCards) {
    if (card.arch == arch) return &card;
  }
  return nullptr;
}

}  // namespace tw::sim
