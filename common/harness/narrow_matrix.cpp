#include "harness/narrow_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <stdexcept>
#include <vector>

#include "harness/seed.hpp"

namespace tw::harness {
namespace {

struct SmallFloat {
  int exponent_bits, fraction_bits;
  float largest;
};
constexpr SmallFloat kE4m3{4, 3, 448}, kE5m2{5, 2, 57344}, kE2m1{2, 1, 6};

struct Coded {
  unsigned code;
  float value;
};

Coded nearest(SmallFloat format, float value) {
  const int least_exponent = 2 - (1 << (format.exponent_bits - 1));
  const float magnitude = std::min(std::fabs(value), format.largest);
  const int exponent = std::max(std::ilogb(magnitude), least_exponent);
  const float units = std::nearbyint(std::ldexp(magnitude, format.fraction_bits - exponent));
  const unsigned sign = std::signbit(value) ? 1U << (format.exponent_bits + format.fraction_bits) : 0;
  return {sign + ((exponent - least_exponent) << format.fraction_bits) + static_cast<unsigned>(units),
          std::copysign(std::ldexp(units, exponent - format.fraction_bits), value)};
}

// With these, small integers become multiples of a quarter, whose sums are still exact. Choice 0 is one.
Coded scale_of(Narrow format, unsigned choice) {
  constexpr int kBias = 127;
  constexpr int kExponents[] = {0, -2, 1, 3};
  constexpr float kFactors[] = {1, 0.5, 1.5, 2};
  if (format == Narrow::kNvfp4) return nearest(kE4m3, kFactors[choice % 4]);
  const int exponent = format == Narrow::kMxfp8 ? kExponents[choice % 4] : 0;
  return {static_cast<unsigned>(kBias + exponent), std::ldexp(1.0F, exponent)};
}

}  // namespace

NarrowMatrix::NarrowMatrix(const Matrix& original, Narrow format) {
  if (original.element != Element::kBf16) throw std::invalid_argument("a NarrowMatrix is made from bf16");
  if (original.span() == 0) return;
  const bool in_halves = format == Narrow::kNvfp4;
  const SmallFloat element = in_halves ? kE2m1 : format == Narrow::kE5m2 ? kE5m2 : kE4m3;
  const int block = in_halves ? 16 : 32;
  const std::int64_t chunks = (original.columns + 4 * block - 1) / (4 * block);

  std::vector<std::uint16_t> wide(original.span());
  require_cuda(cudaMemcpy(wide.data(), original.data, original.bytes(), cudaMemcpyDeviceToHost), "read an operand");
  std::vector<std::uint8_t> values(in_halves ? (wide.size() + 1) / 2 : wide.size(), 0xff);
  std::vector<std::uint8_t> scales((original.rows + 127) / 128 * chunks * 512, scale_of(format, 0).code);
  std::mt19937 random(original.rows + class_seed());

  for (std::int64_t row = 0; row < original.rows; ++row) {
    for (int first = 0; first < original.columns; first += block) {
      const Coded scale = scale_of(format, random());
      const std::int64_t chunk = row / 128 * chunks + first / block / 4;
      scales[chunk * 512 + row % 32 * 16 + row % 128 / 32 * 4 + first / block % 4] = scale.code;
      for (int k = first; k < std::min(first + block, original.columns); ++k) {
        const std::int64_t place = original.row_major ? row * original.ld + k : k * original.ld + row;
        const Coded coded = nearest(element, std::bit_cast<float>(std::uint32_t{wide[place]} << 16) / scale.value);
        wide[place] = std::bit_cast<std::uint32_t>(coded.value * scale.value) >> 16;
        if (in_halves) {
          values[place / 2] &= ~((0xf - coded.code) << place % 2 * 4);
        } else {
          values[place] = coded.code;
        }
      }
    }
  }
  require_cuda(cudaMemcpy(original.data, wide.data(), original.bytes(), cudaMemcpyHostToDevice), "round an operand");
  values_ = to_device(values);
  scales_ = to_device(scales);
}

}  // namespace tw::harness
