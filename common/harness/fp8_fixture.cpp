#include "harness/fp8_fixture.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "harness/error_map.hpp"
#include "harness/seed.hpp"

namespace tw::harness {
namespace {

constexpr int kBlock = 128;
constexpr int kInstructionDepth = 32;
constexpr std::uint8_t kNanCode = 0x7f;
constexpr std::uint16_t kPoison = 0xffff;
constexpr double kDeviation = 100;  // Of normal elements, so that 448 is about the largest in a million.
constexpr const char* kWhyNotANumber =
    "NaN means that an element was never written, or that a read strayed outside A, B or their scales.\n";

const std::array<double, 256> kValues = [] {
  std::array<double, 256> values{};
  for (int code = 0; code < 128; ++code) {
    const int exponent = code / 8;
    values[code] = exponent == 0 ? std::ldexp(code, -9) : std::ldexp(8 + code % 8, exponent - 10);
    values[code + 128] = -values[code];
  }
  values[kNanCode] = NAN;
  values[kNanCode + 128] = -NAN;
  return values;
}();

std::int64_t round_up(std::int64_t count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

double uniform(std::mt19937_64& random) { return std::ldexp(static_cast<double>(random() >> 11), -53); }

// Elements are drawn from this by 16 random bits, since a benchmark needs hundreds of millions of them.
std::vector<std::uint8_t> make_urn(Fp8Values values) {
  std::mt19937_64 random(0);
  std::vector<std::uint8_t> urn(1 << 16);
  for (std::uint8_t& code : urn) {
    if (values == Fp8Values::kConstant) {
      code = nearest_e4m3(1.125);
    } else if (values == Fp8Values::kSmallIntegers) {
      code = nearest_e4m3(static_cast<double>(random() % 7) - 3);
    } else {
      const double radius = std::sqrt(-2 * std::log(1 - uniform(random)));
      code = nearest_e4m3(kDeviation * radius * std::cos(2 * M_PI * uniform(random)));
    }
  }
  return urn;
}

const std::vector<std::uint8_t>& urn_of(Fp8Values values) {
  static std::vector<std::uint8_t> urns[4];
  std::vector<std::uint8_t>& urn = urns[static_cast<int>(values)];
  if (urn.empty()) urn = make_urn(values);
  return urn;
}

float draw_scale(Fp8Values values, bool may_stand_out, std::mt19937_64& random) {
  if (values == Fp8Values::kConstant) return 1;
  if (values == Fp8Values::kSmallIntegers) return std::ldexp(0.25f, static_cast<int>(random() % 4));
  const auto scale = static_cast<float>((0.7 + 0.6 * uniform(random)) / kDeviation);
  if (values != Fp8Values::kOutliers || !may_stand_out) return scale;
  const std::uint64_t lot = random() % 8;
  return lot == 0 ? 1e6f * scale : lot == 1 ? 0 : scale;
}

double value_of(Element element, std::uint16_t bits) {
  return element == Element::kF16 ? __half2float(__half_raw{bits}) : __bfloat162float(__nv_bfloat16_raw{bits});
}

double rounded(Element element, double value) {
  const auto single = static_cast<float>(value);
  return element == Element::kF16 ? __half2float(__float2half(single)) : __bfloat162float(__float2bfloat16(single));
}

std::vector<std::uint16_t> to_host(const DeviceBuffer& buffer) {
  std::vector<std::uint16_t> bits(buffer.bytes() / sizeof(std::uint16_t));
  buffer.download(bits.data());
  return bits;
}

}  // namespace

double e4m3_value(std::uint8_t code) { return kValues[code]; }

std::uint8_t nearest_e4m3(double value) {
  if (std::isnan(value)) return kNanCode;
  const double magnitude = std::fabs(value);
  auto code = std::lower_bound(&kValues[1], &kValues[kNanCode - 1], magnitude) - kValues.data();
  const double middle = (kValues[code - 1] + kValues[code]) / 2;
  if (magnitude < middle || (magnitude == middle && code % 2 == 1)) --code;
  return code + (std::signbit(value) ? 128 : 0);
}

Fp8Operand Fp8Fixture::make_operand(bool is_a, Operand& operand) const {
  const int rows = is_a ? problem_.m : problem_.n;
  const int gap = !problem_.gaps ? 0 : is_a ? 1 : 2;  // They differ, so that a kernel which mixes up two strides fails.
  std::mt19937_64 random(2 * problem_.seed + (is_a ? 1 : 2));
  Fp8Operand view{.ld = round_up(std::max(1, problem_.k), form_.row_alignment) + gap * form_.row_alignment};
  if (rows == 0 || problem_.k == 0) return view;

  const std::vector<std::uint8_t>& urn = urn_of(problem_.values);
  operand.codes.assign((rows - 1) * view.ld + problem_.k, kNanCode);
  for (int row = 0; row < rows; ++row) {
    std::uint64_t bits = 0;
    for (int k = 0; k < problem_.k; ++k, bits >>= 16) {
      if (k % 4 == 0) bits = random();
      operand.codes[row * view.ld + k] = urn[bits & 0xffff];
    }
  }

  const std::int64_t scale_rows = !form_.block_scales ? 1 : is_a ? rows : round_up(rows, kBlock) / kBlock;
  const std::int64_t blocks = form_.block_scales ? round_up(problem_.k, kBlock) / kBlock : 1;
  if (form_.block_scales) {
    const bool along_rows = is_a == problem_.cublas_scales;
    view.scale_row_stride = along_rows ? 1 : round_up(blocks, 4) + gap;
    view.scale_k_stride = along_rows ? scale_rows + gap : 1;
  }
  operand.scales.assign((scale_rows - 1) * view.scale_row_stride + (blocks - 1) * view.scale_k_stride + 1, NAN);
  for (std::int64_t row = 0; row < scale_rows; ++row) {
    for (std::int64_t block = 0; block < blocks; ++block) {
      operand.scales[row * view.scale_row_stride + block * view.scale_k_stride] =
          draw_scale(problem_.values, is_a && form_.block_scales, random);
    }
  }
  operand.device_codes = to_device(operand.codes);
  operand.device_scales = to_device(operand.scales);
  view.data = operand.device_codes.data();
  view.scales = operand.device_scales.data<float>();
  return view;
}

Fp8Fixture::Fp8Fixture(const Fp8Form& form, const Fp8Case& problem) : form_(form), problem_(problem) {
  problem_.seed += class_seed();
  const int multiple = std::max(1, form.row_alignment / bytes_of(form.output));
  const std::int64_t ldc = round_up(std::max(1, problem.n), multiple) + (problem.gaps ? 3 * multiple : 0);
  product_ = {.a = make_operand(true, a_),
              .b = make_operand(false, b_),
              .c = {nullptr, form.output, problem.m, problem.n, true, ldc},
              .k = problem.k,
              .alpha = problem.alpha,
              .beta = problem.beta,
              .bias = {nullptr, form.output, form.bias_and_relu ? 1 : 0, problem.n, true, ldc}};
  c_ = DeviceBuffer(product_.c.bytes());
  bias_ = DeviceBuffer(product_.bias.bytes());
  product_.c.data = c_.data();
  product_.bias.data = bias_.data();
  fill(product_.bias, {Values::kSmallIntegers, ~problem_.seed});
  host_bias_ = to_host(bias_);
  reset_output();
  if (problem.beta != 0) old_c_ = to_host(c_);
}

void Fp8Fixture::reset_output() const {
  c_.poison();
  if (problem_.beta != 0) fill(product_.c, {Values::kSmallIntegers, problem_.seed});
}

// An instruction aligns its terms to the largest, which is soon the sum so far, and drops what lies 13 bits below that.
Fp8Fixture::Reference Fp8Fixture::scaled_sum(int row, int column) const {
  const Fp8Operand& a = product_.a;
  const Fp8Operand& b = product_.b;
  double total = 0;
  double in_tensor_core = 0;
  double peaks = 0;
  double squared_peaks = 0;
  for (int first = 0; first < problem_.k; first += kInstructionDepth) {
    const int block = first / kBlock;
    const double scale = double{a_.scales[row * a.scale_row_stride + block * a.scale_k_stride]} *
                         b_.scales[column / kBlock * b.scale_row_stride + block * b.scale_k_stride];
    if (form_.promotes && first % kBlock == 0) in_tensor_core = 0;
    double sum = 0;
    double peak = std::fabs(in_tensor_core);
    for (int k = first; k < std::min(first + kInstructionDepth, problem_.k); ++k) {
      const double term = kValues[a_.codes[row * a.ld + k]] * kValues[b_.codes[column * b.ld + k]];
      sum += term;
      peak = std::max(peak, std::fabs(term));
    }
    in_tensor_core += sum;
    total += scale * sum;
    peaks += scale * std::max(peak, std::fabs(in_tensor_core));
    squared_peaks += scale * peak * scale * peak;
  }
  // What 32 terms lose has a deviation of at most 3.3 units of the last place kept, and each result loses up to one.
  constexpr double kSevenDeviations = 23;
  return {total, 0x1p-13 * (kSevenDeviations * std::sqrt(squared_peaks) + peaks)};
}

Fp8Fixture::Reference Fp8Fixture::reference(int row, int column) const {
  const Element output = form_.output;
  const Reference sum = scaled_sum(row, column);
  double value = problem_.alpha * sum.value;
  if (problem_.beta != 0) value += problem_.beta * value_of(output, old_c_[row * product_.c.ld + column]);
  if (form_.bias_and_relu) value = std::max(0.0, value + value_of(output, host_bias_[column]));
  if (problem_.values == Fp8Values::kSmallIntegers || problem_.values == Fp8Values::kConstant) {
    return {rounded(output, value), 0};
  }
  const double summing = std::fabs(problem_.alpha) * sum.tolerance + 0x1p-20;
  return {value, (output == Element::kF16 ? 0x1p-11 : 0x1p-8) * (std::fabs(value) + summing) + summing};
}

Fp8Judgement Fp8Fixture::judge() const {
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) {
    return {fmt::format("the kernel stopped with an error: {}", cudaGetErrorString(error))};
  }
  const Matrix& c = product_.c;
  const std::vector<std::uint16_t> bits = to_host(c_);
  const auto sampling = 1 + static_cast<std::uint64_t>(1.0 * c.rows * c.columns * problem_.k / 0x1p28);
  std::mt19937_64 random(0);
  std::uint64_t to_skip = 0;
  std::vector<Verdict> verdicts(c.span(), Verdict::kRight);
  double squared_error = 0;
  double squared_norm = 0;
  std::int64_t wrong = 0;
  std::string first_wrong;
  for (int row = 0; row < c.rows; ++row) {
    for (std::int64_t place = row * c.ld; place < std::min((row + 1) * c.ld, c.span()); ++place) {
      const auto column = static_cast<int>(place - row * c.ld);
      if (column >= c.columns) {
        if (bits[place] == kPoison) continue;
        return {fmt::format("the kernel wrote outside C: at row {}, column {}", row, column)};
      }
      const double actual = value_of(c.element, bits[place]);
      if (std::isnan(actual)) {
        verdicts[place] = Verdict::kNotANumber;
      } else if (to_skip-- == 0) {
        to_skip = random() % (2 * sampling - 1);
        const auto [expected, tolerance] = reference(row, column);
        squared_error += (actual - expected) * (actual - expected);
        squared_norm += expected * expected;
        if (!(std::fabs(actual - expected) <= tolerance)) verdicts[place] = Verdict::kWrong;
      }
      if (verdicts[place] == Verdict::kRight || wrong++ > 0) continue;
      first_wrong = fmt::format("C({},{}): expected {:.7g}, got {:.7g}.\n{}", row, column, reference(row, column).value,
                                actual, std::isnan(actual) ? kWhyNotANumber : "");
    }
  }
  if (wrong == 0) return {"", squared_norm > 0 ? std::sqrt(squared_error / squared_norm) : 0};
  return {fmt::format("{} of the {} elements of C are wrong. The first is {}{}", wrong,
                      std::int64_t{c.rows} * c.columns, first_wrong, error_map(c, verdicts.data()))};
}

std::string describe(const Fp8Case& problem) {
  constexpr const char* kNames[] = {"small integers", "random values", "random values with outliers",
                                    "every element 1.125"};
  std::string text = fmt::format("M={} N={} K={}", problem.m, problem.n, problem.k);
  if (problem.alpha != 1 || problem.beta != 0) text += fmt::format(" alpha={} beta={}", problem.alpha, problem.beta);
  return text + ", " + kNames[static_cast<int>(problem.values)];
}

}  // namespace tw::harness
