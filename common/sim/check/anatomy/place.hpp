/// \file
/// How an anatomy names instructions and bytes of shared memory.
#pragma once

#include <cstdint>
#include <string>

#include "check/finding.hpp"

namespace tw::sim {

class Launch;
class Warp;

/// An instruction in the source. Many authors wrap each instruction in a function, so the caller is kept too.
struct Place {
  SourceLine source;
  SourceLine caller;  ///< Where the function of `source` was inlined; line 0 in the kernel's own body.
  std::string instruction;
  auto operator<=>(const Place&) const = default;
};

/// That of the warp's current instruction.
Place place_of(const Warp& warp);

/// Such as "byte 128 of shared `tile`", for a shared address of any block.
std::string shared_byte_name(const Launch& launch, uint64_t address);

/// The set bits as ranges, such as "0, 4-11".
std::string ranges_of(uint32_t bits);

}  // namespace tw::sim
