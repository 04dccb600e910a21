/// @file
/// The instructor's seed, with which a check draws other data and sizes than those that a learner has seen.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace tw::harness {

/// The variable `TW_SEED`, scrambled so that neighbouring seeds share no samples; 0 if it is unset or 0. Add it to
/// whatever seeds a check's data. Throws std::runtime_error if the variable is no whole number.
inline std::uint64_t class_seed() {
  static const std::uint64_t seed = [] {
    const char* setting = std::getenv("TW_SEED");
    const std::string_view text = setting == nullptr || *setting == '\0' ? "0" : setting;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
      throw std::runtime_error("TW_SEED must be a whole number");
    }
    value *= 0x9e3779b97f4a7c15;
    return value ^ value >> 32;
  }();
  return seed;
}

}  // namespace tw::harness
