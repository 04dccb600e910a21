// Every form in scalar_forms.inc, on all pairs of 32 awkward values and on as many random ones.
#include <algorithm>
#include <array>

#include "recording.cuh"

using namespace recording;
using std::uint64_t;

namespace {

constexpr int kAwkward = 32;
constexpr int kCases = 2 * kAwkward * kAwkward;
constexpr int kSlots = 4;

enum Kind : std::uint8_t { I16, I32, I64, Count, F16, Bf16, F16x2, Bf16x2, F32, F64, kInputKinds, Class };

uint64_t awkward_integer(int bits, int i) {
  const uint64_t top = 1ULL << (bits - 1);
  const std::array<uint64_t, kAwkward / 2> values{
      0,      1,        2,         6,          127,     128,     255,     0x7fff,
      0xffff, 0x7fffff, 0x1000001, 0x7fffffff, top - 1, top - 2, top / 2, (1ULL << 53) + 1};
  return i % 2 == 0 ? values[i / 2] : ~values[i / 2];
}

uint64_t awkward_float(Format format, int i) {
  const uint64_t one = format.bias();
  const uint64_t top = 2 * one + 1;
  const uint64_t half = 1ULL << (format.fraction_bits - 1);
  const std::array<std::array<uint64_t, 2>, kAwkward / 2> fields{{{0, 0},
                                                                  {0, 1},
                                                                  {0, ~0ULL},
                                                                  {1, 0},
                                                                  {1, 1},
                                                                  {one - format.fraction_bits - 1, 0},
                                                                  {one - 1, 0},
                                                                  {one - 1, ~0ULL},
                                                                  {one, 0},
                                                                  {one, 1},
                                                                  {one, half},
                                                                  {one + 1, half / 2},
                                                                  {std::min(one + 31, top - 2), 0},
                                                                  {top - 1, ~0ULL},
                                                                  {top, 0},
                                                                  {top, half + 1}}};
  return format.make(i, fields[i / 2][0], fields[i / 2][1]);
}

/// Any bits, or a value near 1, or one with few digits (which makes ties).
uint64_t random_float(std::mt19937_64& random, Format format) {
  const uint64_t bits = random();
  const uint64_t choice = random();
  if (choice % 4 == 0) return bits >> (64 - format.bits());
  const int cleared = choice % 4 == 1 ? static_cast<int>((choice >> 16) % format.fraction_bits) : 0;
  return format.make(choice >> 8, format.bias() - 12 + (choice >> 32) % 26, bits << cleared);
}

uint64_t input(std::mt19937_64& random, int kind, int slot, int index) {
  const bool awkward = index < kAwkward * kAwkward;
  const int i = std::array{index, index / kAwkward, index + 7 * (index / kAwkward), 5 * index / 3}[slot] % kAwkward;
  const auto value = [&](Format format) { return awkward ? awkward_float(format, i) : random_float(random, format); };
  const auto pair = [&](Format format) {
    const uint64_t low = value(format);
    return low | random_float(random, format) << 16;
  };
  switch (kind) {
    case Count: return random() % 70;
    case F16: return value(kF16);
    case Bf16: return value(kBf16);
    case F16x2: return pair(kF16);
    case Bf16x2: return pair(kBf16);
    case F32: return value(kF32);
    case F64: return value(kF64);
    default: break;
  }
  const uint64_t bits = random();
  return awkward ? awkward_integer(16 << kind, i)
                 : static_cast<std::int64_t>(bits) >> (bits % 2 == 0 ? 0 : random() % 64);
}

/// What is compared of a result. The ISA leaves open which NaN an instruction gives.
uint64_t compared(Kind kind, uint64_t bits) {
  const auto one_nan = [](Format format, uint64_t value) {
    const uint64_t all_ones = format.make(0, 2 * format.bias() + 1, ~0ULL);
    return (value & all_ones) > format.make(0, 2 * format.bias() + 1, 0) ? all_ones : value;
  };
  switch (kind) {
    case F16: return one_nan(kF16, bits);
    case Bf16: return one_nan(kBf16, bits);
    case F16x2: return one_nan(kF16, bits >> 16) << 16 | one_nan(kF16, bits & 0xffff);
    case Bf16x2: return one_nan(kBf16, bits >> 16) << 16 | one_nan(kBf16, bits & 0xffff);
    case F32: return one_nan(kF32, bits);
    case F64: return one_nan(kF64, bits);
    case Class:
      return (bits & 0x7fffffff) != 0 && (bits & 0x7fffffff) < 0x7f800000 ? (bits & 0x80000000) + 1
                                                                          : one_nan(kF32, bits);
    default: return bits;
  }
}

}  // namespace

// Each kind's register, as a constraint and a member of Registers.
#define REGISTER_I16(prefix, value) prefix "h"((value).b16)
#define REGISTER_I32(prefix, value) prefix "r"((value).b32)
#define REGISTER_I64(prefix, value) prefix "l"((value).b64)
#define REGISTER_Count REGISTER_I32
#define REGISTER_F16 REGISTER_I16
#define REGISTER_Bf16 REGISTER_I16
#define REGISTER_F16x2 REGISTER_I32
#define REGISTER_Bf16x2 REGISTER_I32
#define REGISTER_F32 REGISTER_I32
#define REGISTER_F64 REGISTER_I64
#define REGISTER_Class REGISTER_I32
#define FORM1(opcode, D, A) TEXT(opcode " %0, %1;", D, A, A, A, A)
#define FORM2(opcode, D, A, B) TEXT(opcode " %0, %1, %2;", D, A, B, A, A)
#define FORM3(opcode, D, A, B, C) TEXT(opcode " %0, %1, %2, %3;", D, A, B, C, A)

struct Registers {
  std::uint16_t b16;
  std::uint32_t b32;
  uint64_t b64;
};

__global__ void run_forms(const uint64_t* inputs, uint64_t* results) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  Registers in[kInputKinds][kSlots];
#pragma unroll
  for (int i = 0; i < kInputKinds * kSlots; ++i) {
    const uint64_t bits = inputs[i * kCases + index];
    in[i / kSlots][i % kSlots] = {static_cast<std::uint16_t>(bits), static_cast<std::uint32_t>(bits), bits};
  }
  results += index;
  Registers out;
#define TEXT(ptx, D, A, B, C, E)                                                               \
  out = {};                                                                                    \
  asm volatile(ptx                                                                             \
               : REGISTER_##D("=", out)                                                        \
               : REGISTER_##A(, in[A][0]), REGISTER_##B(, in[B][1]), REGISTER_##C(, in[C][2]), \
                 REGISTER_##E(, in[E][3]));                                                    \
  *results = out.b16 | out.b32 | out.b64;                                                      \
  results += kCases;
#include "scalar_forms.inc"
#undef TEXT
}

int main() {
  struct Form {
    const char* ptx;
    Kind result;
  };
  static constexpr Form kForms[] = {
#define TEXT(ptx, D, A, B, C, E) {ptx, D},
#include "scalar_forms.inc"
#undef TEXT
  };
  std::mt19937_64 random(1);
  std::vector<uint64_t> inputs;
  for (int row = 0; row < kInputKinds * kSlots; ++row) {
    for (int index = 0; index < kCases; ++index) inputs.push_back(input(random, row / kSlots, row % kSlots, index));
  }
  if (std::getenv("RECORD_VALUES") != nullptr) print("inputs", inputs);
  const DeviceArray<uint64_t> device_inputs(inputs);
  const DeviceArray<uint64_t> device_results(std::vector<uint64_t>(std::size(kForms) * kCases));
  run_forms<<<kCases / 128, 128>>>(device_inputs.get(), device_results.get());
  const std::vector<uint64_t> results = device_results.read();
  const uint64_t* next = results.data();
  for (const Form& form : kForms) {
    std::vector<uint64_t> values(kCases);
    for (uint64_t& value : values) value = compared(form.result, *next++);
    print(form.ptx, values);
  }
}
