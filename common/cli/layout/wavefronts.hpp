#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/layout/value.hpp"

namespace tw::cli::calculator {

inline constexpr int kWarpSize = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;
inline constexpr int kSectorBytes = 32;

/// A memory instruction of one warp.
struct Instruction {
  enum class Kind : std::uint8_t { kSharedLoad, kSharedStore, kMatrix, kGlobal };

  std::string name;
  Kind kind = Kind::kSharedLoad;
  int width = 4;          ///< The bytes that one lane names.
  int lanes = kWarpSize;  ///< The lanes that name any.
};

/// Reads a name such as `ld.shared.b64`, `st.global.v4.f32` or `ldmatrix.x4`; throws Refusal for any other.
Instruction parse_instruction(const std::string& name);

inline constexpr std::int64_t kIdleLane = -1;

/// Wavefronts of shared memory, or 32-byte sectors of global memory.
struct Cost {
  int actual = 0;
  int best = 0;  ///< With no bank conflict, or with every sector full.
};

/// `addresses` holds each lane's byte address, or kIdleLane.
Cost cost_of(const Instruction& instruction, const std::vector<std::int64_t>& addresses);

/// What one instruction does to a tile.
struct Access {
  Instruction instruction;
  int element_bytes = 0;
  std::vector<std::vector<std::int64_t>> indices;  ///< For each lane, the flat indices of its elements.
  Cost cost;
};

/// `lanes` is `down`, `across`, a layout from a lane to the flat index of its first element, or empty for the usual.
Access plan_access(const Mapping& tile, const Instruction& instruction, int element_bytes, const std::string& lanes);

/// For example "ldmatrix.x1 on 2-byte elements: 8 wavefronts (1 at best)".
std::string summary_of(const Access& access);

}  // namespace tw::cli::calculator
