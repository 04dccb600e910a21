// What the library's calls ask about the current device.
#pragma once

#include "tw/arch/status.hpp"

namespace tw::library {

struct Card {
  int device = 0;
  int generation = 0;  // 9 for compute capability 9.0.
  int minor = 0;
  int multiprocessors = 0;
  int shared_bytes = 0;  // The most that a block can have.

  [[nodiscard]] bool runs_sm100a() const { return generation == 10 && minor == 0; }
};

Status find_card(Card& card);

}  // namespace tw::library
