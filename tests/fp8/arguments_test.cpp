// Bad arguments are named, and nothing is written. The C API gives the same results, and calls can be captured.
#include <algorithm>

#include "../support/library_calls.hpp"
#include "bench/library_fp8.hpp"
#include "harness/device_vector.hpp"
#include "tilewright/tilewright.h"

using namespace tw;
using namespace tw::harness;
using namespace tw::test;
using doctest::Contains;

namespace {

// Its rows of 200 bytes are not what TMA can address, so it needs a workspace.
struct Call {
  static constexpr Fp8Form kForm{.block_scales = true, .promotes = true, .row_alignment = 1};
  Fp8Fixture fixture{kForm, {.m = 20, .n = 136, .k = 200, .alpha = 2, .gaps = false}};
  Fp8GemmArguments arguments = bench::arguments_of(kForm, fixture.product());
  DeviceBuffer scratch{1 << 20};
  Workspace workspace{scratch.data(), scratch.bytes()};
};

// Two rows of two blocks, all 0 but for a 7.
struct Rounding {
  static std::vector<float> values() {
    std::vector<float> all(400);
    all[330] = 7;
    return all;
  }
  DeviceVector<float> from{values()};
  DeviceVector<std::uint8_t> codes{400};
  DeviceVector<float> scales{4};
  QuantiseArguments arguments{
      DataType::kF32, 2, 200, {from.data(), 200}, {codes.data(), 200, Scaling::kRowBlocks, scales.data()}};
};

tw_fp8_matrix in_c(const Fp8Matrix<const void>& matrix) {
  return {TW_E4M3,
          static_cast<int32_t>(matrix.scaling),
          const_cast<void*>(matrix.data),
          matrix.row_stride,
          const_cast<float*>(matrix.scales),
          matrix.scale_row_stride,
          matrix.scale_column_stride};
}

}  // namespace

TEST_SUITE("arguments") {
  TEST_CASE("fp8_gemm names each bad argument, and leaves C alone") {
    const Call call;
    const std::pair<const char*, void (*)(Fp8GemmArguments&, Workspace&)> cases[] = {
        {"m is -1", [](auto& p, auto&) { p.m = -1; }},
        {"k is 1099511627776", [](auto& p, auto&) { p.k = std::int64_t{1} << 40; }},
        {"must be fp16 or bf16", [](auto& p, auto&) { p.output = DataType::kF32; }},
        {"no accumulation number 2", [](auto& p, auto&) { p.accumulation = static_cast<Accumulation>(2); }},
        {"a.format", [](auto& p, auto&) { p.a.format = static_cast<Fp8Format>(1); }},
        {"no scaling number 3", [](auto& p, auto&) { p.b.scaling = static_cast<Scaling>(3); }},
        {"a.scaling must be", [](auto& p, auto&) { p.a.scaling = Scaling::kSquareBlocks; }},
        {"b.scaling must be", [](auto& p, auto&) { p.b.scaling = Scaling::kRowBlocks; }},
        {"fast accumulation needs", [](auto& p, auto&) { p.accumulation = Accumulation::kFast; }},
        {"b.row_stride is 199", [](auto& p, auto&) { p.b.row_stride = 199; }},
        {"c_row_stride is 135", [](auto& p, auto&) { p.c_row_stride = 135; }},
        {"strides of a spread", [](auto& p, auto&) { p.a.row_stride = INT64_MAX; }},
        {"strides of b.scales spread", [](auto& p, auto&) { p.b.scale_row_stride = INT64_MIN; }},
        {"a is a null pointer", [](auto& p, auto&) { p.a.data = nullptr; }},
        {"b.scales is a null pointer", [](auto& p, auto&) { p.b.scales = nullptr; }},
        {"a.scales is at", [](auto& p, auto&) { p.a.scales = off_by(p.a.scales, 1); }},
        {"c is a null pointer", [](auto& p, auto&) { p.c = nullptr; }},
        {"c is the same memory as a", [](auto& p, auto&) { p.a.data = p.c; }},
        {"plan is 99", [](auto& p, auto&) { p.plan = 99; }},
        {"fp8_gemm_workspace_bytes() asks for", [](auto&, auto& workspace) { workspace.bytes = 256; }},
    };
    for (const auto& [message, spoil] : cases) {
      Fp8GemmArguments arguments = call.arguments;
      Workspace workspace = call.workspace;
      spoil(arguments, workspace);
      const Status status = fp8_gemm(arguments, workspace);
      CHECK(status.message() == Contains(message));
    }
    CHECK(call.fixture.judge().fault.c_str() == Contains("2720 of the 2720 elements"));
  }

  TEST_CASE("quantise names each bad argument, and writes nothing") {
    const Rounding rounding;
    const std::pair<const char*, void (*)(QuantiseArguments&)> cases[] = {
        {"no type number 4", [](auto& p) { p.type = static_cast<DataType>(4); }},
        {"columns is -1", [](auto& p) { p.columns = -1; }},
        {"to.row_stride is 0", [](auto& p) { p.to.row_stride = 0; }},
        {"too many tiles", [](auto& p) { p.rows = p.columns = p.to.row_stride = 1 << 23; }},
        {"to.scales overlap", [](auto& p) { p.to.scale_row_stride = 1; }},
        {"strides of from spread", [](auto& p) { p.from.row_stride = INT64_MAX; }},
        {"from is at", [](auto& p) { p.from.data = off_by(p.from.data, 1); }},
        {"from is a null pointer", [](auto& p) { p.from.data = nullptr; }},
        {"to.scales is a null pointer", [](auto& p) { p.to.scales = nullptr; }},
        {"same memory", [](auto& p) { p.from.data = p.to.data; }},
    };
    for (const auto& [message, spoil] : cases) {
      QuantiseArguments arguments = rounding.arguments;
      spoil(arguments);
      const Status status = quantise(arguments);
      CHECK(status.message() == Contains(message));
    }
    require_ok(quantise({.rows = 0, .columns = 5}));
    CHECK(std::ranges::count(rounding.codes.to_host(), 0xff) == 400);
  }

  TEST_CASE("the C API computes the same, and both calls can be captured in a graph") {
    const Call call;
    tw_fp8_gemm_arguments product = tw_fp8_gemm_defaults();
    product.m = call.arguments.m;
    product.n = product.c_row_stride = call.arguments.n;
    product.k = call.arguments.k;
    product.a = in_c(call.arguments.a);
    product.b = in_c(call.arguments.b);
    product.c = call.arguments.c;
    product.alpha = call.arguments.alpha;
    std::size_t bytes = 0;
    REQUIRE(tw_fp8_gemm_workspace_bytes(&product, &bytes) == 0);
    const DeviceBuffer workspace(bytes);

    const Rounding rounding;
    tw_quantise_arguments narrow = tw_quantise_defaults();
    narrow.type = TW_F32;
    narrow.rows = 2;
    narrow.columns = narrow.from_strides.row = 200;
    narrow.from = rounding.from.data();
    narrow.to = in_c(rounding.arguments.to);
    narrow.to.scaling = TW_TENSOR_SCALE;

    cudaStream_t stream = nullptr;
    require_cuda(cudaStreamCreate(&stream), "create a stream");
    const Graph graph = capture(stream, [&] {
      CHECK(tw_quantise(&narrow, stream) == 0);
      CHECK(tw_fp8_gemm(&product, workspace.data(), bytes, stream) == 0);
    });
    require_cuda(cudaGraphLaunch(graph.get(), stream), "launch a graph");
    CHECK(call.fixture.judge().fault == "");
    CHECK(rounding.scales.to_host()[0] == 7.0f / 448);
    CHECK(e4m3_value(rounding.codes.to_host()[330]) == 448);
    cudaStreamDestroy(stream);

    product.b.scaling = 256;
    CHECK(tw_fp8_gemm(&product, workspace.data(), bytes, nullptr) == 1);
    CHECK(tw_last_error() == Contains("no scaling number 256"));
    CHECK(tw_quantise(nullptr, nullptr) == 1);
    CHECK(tw_last_error() == Contains("arguments is a null pointer"));
  }
}

TEST_CASE("a card before Hopper is refused in words" * doctest::test_suite("card")) {
  const int generation = card_generation();
  const Call call;
  const Rounding rounding;
  const Status multiplied = fp8_gemm(call.arguments, call.workspace);
  const Status rounded = quantise(rounding.arguments);
  CHECK(multiplied.ok() == (generation == 9));
  CHECK(rounded.ok() == (generation >= 9));
  if (!multiplied.ok()) CHECK(multiplied.message() == Contains("tw::fp8_gemm needs 9"));
  if (!rounded.ok()) CHECK(rounded.message() == Contains("tw::quantise needs 9"));
  require_cuda(cudaDeviceSynchronize(), "finish");
}
