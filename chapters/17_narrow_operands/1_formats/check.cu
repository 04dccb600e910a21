#include <cuda_fp8.h>

#include <cfloat>
#include <cstdio>
#include <kernel.cuh>

#include "harness/device_vector.hpp"

using namespace tw::harness;
using namespace tw::ch17::formats;

namespace {

struct Subject {
  const char* name;
  Format format;
  __nv_fp8_interpretation_t kind;
};
constexpr Subject kSubjects[] = {{"e4m3", kE4m3, __NV_E4M3}, {"e5m2", kE5m2, __NV_E5M2}};

// From SM89 on, each of these is a cvt instruction.
__global__ void decode_kernel(__nv_fp8_interpretation_t kind, float* values) {
  values[threadIdx.x] = __half2float(__nv_cvt_fp8_to_halfraw(threadIdx.x, kind));
}
__global__ void encode_kernel(__nv_fp8_interpretation_t kind, const float* values, std::uint8_t* codes) {
  codes[threadIdx.x] = __nv_cvt_float_to_fp8(values[threadIdx.x], __NV_SATFINITE, kind);
}

std::vector<float> values_of(const Subject& subject) {
  const DeviceVector<float> values(256);
  decode_kernel<<<1, 256>>>(subject.kind, values.data());
  return values.to_host();
}

template <class... Arguments>
void require(bool right, const char* format, Arguments... arguments) {
  char text[200]{};
  std::snprintf(text, sizeof(text), format, arguments...);
  REQUIRE_MESSAGE(right, std::string(text));
}

// Those of both signs for which `wanted(format, code without its sign)` holds.
void check_decoding(bool (*wanted)(Format, int)) {
  for (const Subject& subject : kSubjects) {
    const std::vector<float> values = values_of(subject);
    for (int code = 0; code < 256; ++code) {
      if (!wanted(subject.format, code % 128)) continue;
      const float expected = values[code];
      const float actual = decode(subject.format, code);
      const bool same = actual == expected && std::signbit(actual) == std::signbit(expected);
      require(same || (std::isnan(actual) && std::isnan(expected)),
              "In %s the code 0x%02x is %.9g, but decode gives %.9g.", subject.name, code, expected, actual);
    }
  }
}

void check_encoding(const Subject& subject, std::vector<float> values) {
  for (const float value : std::vector(values)) values.push_back(-value);
  const DeviceVector<float> input(values);
  const DeviceVector<std::uint8_t> output(values.size());
  encode_kernel<<<1, values.size()>>>(subject.kind, input.data(), output.data());
  const std::vector<std::uint8_t> codes = output.to_host();
  const std::vector<float> table = values_of(subject);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint8_t actual = encode(subject.format, values[i]);
    require(actual == codes[i] || (std::isnan(values[i]) && std::isnan(table[actual])),
            "In %s, %.9g becomes 0x%02x (%.9g), but encode gives 0x%02x (%.9g).", subject.name, values[i], codes[i],
            table[codes[i]], actual, table[actual]);
  }
}

// Encodes `pick(low, high)` for every two neighbouring values.
void check_every_gap(float (*pick)(float, float)) {
  for (const Subject& subject : kSubjects) {
    const std::vector<float> table = values_of(subject);
    std::vector<float> values(subject.format.largest_code);
    for (std::size_t code = 0; code < values.size(); ++code) values[code] = pick(table[code], table[code + 1]);
    check_encoding(subject, values);
  }
}

}  // namespace

TEST_CASE("decodes normal numbers") {
  check_decoding(
      [](Format format, int code) { return code >> format.fraction_bits > 0 && code <= format.largest_code; });
}

TEST_CASE("decodes subnormal numbers, and both zeros") {
  INFO("With the field 0 there is no leading 1, and the exponent is that of the field 1.");
  check_decoding([](Format format, int code) { return code >> format.fraction_bits == 0; });
}

TEST_CASE("decodes infinity and NaN") {
  check_decoding([](Format format, int code) { return code > format.largest_code; });
}

TEST_CASE("encodes the values that have a code") {
  check_every_gap([](float /*low*/, float high) { return high; });
  INFO("std::signbit tells -0 from 0.");
  for (const Subject& subject : kSubjects) check_encoding(subject, {0.0f});
}

TEST_CASE("rounds to the nearest") {
  check_every_gap([](float low, float high) { return std::nextafter((low + high) / 2, low); });
  check_every_gap([](float low, float high) { return std::nextafter((low + high) / 2, high); });
  for (const Subject& subject : kSubjects) check_encoding(subject, {1e-10f, FLT_MIN, FLT_TRUE_MIN});
}

TEST_CASE("breaks a tie towards the even code") {
  INFO("This value lies halfway between two codes. std::nearbyint rounds a half to even, and std::round does not.");
  check_every_gap([](float low, float high) { return (low + high) / 2; });
}

TEST_CASE("saturates, and keeps NaN") {
  INFO("Whatever is too large gets the largest finite code, even where there is an infinity.");
  for (const Subject& subject : kSubjects) {
    check_encoding(subject, {449, 464, 465, 480, 512, 57345, 61440, 65536, FLT_MAX, INFINITY, NAN});
  }
}
