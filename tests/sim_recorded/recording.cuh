// What the recorded programs share. Each prints one line per case, the same on an H100 and in the simulator.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "../support/device_array.cuh"

namespace recording {

using tw::test::DeviceArray;

/// Prints a case's name and a hash of its results. With RECORD_VALUES set it prints them all, to find where two runs
/// part.
template <class T>
void print(const std::string& name, const std::vector<T>& results) {
  std::uint64_t hash = 0;
  for (const T value : results) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    hash ^= hash >> 29;
  }
  std::printf("%s\t%016llx", name.c_str(), static_cast<unsigned long long>(hash));
  if (std::getenv("RECORD_VALUES") != nullptr) {
    for (const T value : results) std::printf(" %llx", static_cast<unsigned long long>(value));
  }
  std::printf("\n");
  std::fflush(stdout);  // An error in the next case ends the program with an exception.
}

/// A floating-point format's field widths. Integers have no exponent.
struct Format {
  int exponent_bits;
  int fraction_bits;

  constexpr int bits() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << exponent_bits) / 2 - 1; }
  constexpr std::uint64_t make(std::uint64_t sign, std::uint64_t exponent, std::uint64_t fraction) const {
    return ((sign & 1) << exponent_bits | exponent) << fraction_bits | (fraction & ((1ULL << fraction_bits) - 1));
  }
};

constexpr Format kF64{11, 52}, kF32{8, 23}, kF16{5, 10}, kBf16{8, 7}, kE4m3{4, 3}, kE5m2{5, 2}, kInt8{0, 7},
    kInt32{0, 31};

/// Where the factors and the accumulator of a matrix product lie.
enum class Range : std::uint8_t {
  kOrdinary,
  kWide,
  kSubnormalFactor,
  kUnderflow,
  kOverflow,
  kSpecial,
  kZeros,
  kVanishing
};
constexpr std::pair<Range, const char*> kRanges[] = {
    {Range::kOrdinary, "ordinary"},   {Range::kWide, "wide"},          {Range::kSubnormalFactor, "subnormal factor"},
    {Range::kUnderflow, "underflow"}, {Range::kOverflow, "overflow"},  {Range::kSpecial, "infinity and NaN"},
    {Range::kZeros, "signed zeros"},  {Range::kVanishing, "vanishing"}};
enum class Role : std::uint8_t { kA, kB, kC };

/// One value for a product whose accumulator has the format `sum`.
inline std::uint64_t random_value(std::mt19937_64& random, Format format, Format sum, Range range, Role role) {
  const std::uint64_t sign = random();
  const std::uint64_t fraction = random();
  const std::uint64_t choice = random() % 256;
  if (format.exponent_bits == 0)
    return format.make(sign, 0,
                       range == Range::kOverflow && role == Role::kC ? (fraction % 65536) ^ (sign % 2 - 1) : fraction);
  const int top = 2 * format.bias() + 1;
  const int factors = role == Role::kC ? 1 : 2;
  int exponent = static_cast<int>(choice % 4) - 2;
  if (range == Range::kWide) exponent = static_cast<int>(choice % 15) - 8;
  if (range == Range::kSubnormalFactor && role != Role::kB) exponent -= format.bias();
  if (range == Range::kSubnormalFactor && role == Role::kB) exponent += 6;
  if (range == Range::kUnderflow) exponent -= (sum.bias() + 4) / factors;
  if (range == Range::kVanishing && role == Role::kC) return format.make(sign, 0, 0);
  if (range == Range::kVanishing) exponent -= (sum.bias() + sum.fraction_bits) / factors;
  if (range == Range::kOverflow) exponent += (sum.bias() - 1) / factors;
  if (range == Range::kSpecial && choice < 4) return format.make(sign, top, choice == 0 ? ~0ULL : 0);
  if (range == Range::kZeros ? choice > 8 : choice % 16 == 15)
    return format.make(range == Range::kZeros ? role != Role::kB : sign, 0, 0);
  exponent += format.bias();
  return format.make(sign, std::min(std::max(exponent, 0), top - 1),
                     exponent < 0 ? fraction % (1ULL << format.fraction_bits) >> std::min(-exponent, 3) : fraction);
}

/// `count` words packed with such values.
inline std::vector<std::uint32_t> random_words(std::size_t count, Format format, Format sum, Range range, Role role) {
  const auto seed = static_cast<int>(role);
  std::mt19937_64 random(seed);
  std::vector<std::uint32_t> words(count);
  for (std::size_t bit = 0; bit < 32 * count; bit += format.bits()) {
    const std::uint64_t value = random_value(random, format, sum, range, role);
    words[bit / 32] |= static_cast<std::uint32_t>(value << bit % 32);
    if (format.bits() == 64) words[bit / 32 + 1] = value >> 32;
  }
  return words;
}

}  // namespace recording
