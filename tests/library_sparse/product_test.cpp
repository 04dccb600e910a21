// tw::sparse_gemm is right in every form, and names a bad argument.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <functional>

#include "bench/library_sparse.hpp"
#include "harness/device_vector.hpp"
#include "harness/gemm_check.hpp"
#include "harness/gemm_fixture.hpp"
#include "tilewright/tilewright.h"

using namespace tw;
using bench::SparseProduct;
using doctest::Contains;
using harness::DeviceBuffer;
using harness::DeviceVector;
using harness::Element;

namespace {

Status multiply(const harness::Product& product, cudaStream_t stream) {
  const SparseProduct sparse(product);
  std::size_t bytes = 0;
  TW_TRY(sparse_gemm_workspace_bytes(sparse.arguments, bytes));
  const DeviceBuffer workspace(bytes);
  TW_TRY(sparse_gemm(sparse.arguments, {workspace.data(), bytes}, stream));
  return cudaStreamSynchronize(stream) == cudaSuccess ? Status() : Status::failure("the kernel stopped");
}

harness::GemmKernel kernel(Element type, bool k_major, int row_alignment) {
  return {{type, type, k_major, k_major, row_alignment}, multiply};
}

// Of an integer from -255 to 255, or of an infinity.
std::uint16_t bf16(float value) { return std::bit_cast<std::uint32_t>(value) >> 16; }

}  // namespace

TEST_CASE("both types and both majors are right at ragged sizes, with either tile") {
  int multiprocessors = 0;
  REQUIRE(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess);
  for (const Element type : {Element::kF16, Element::kBf16}) {
    for (const bool k_major : {true, false}) {
      harness::check_gemm(kernel(type, k_major, 16), {{130, 141, 267}, {35, 79, 19, 0.5, 2}});
      harness::check_gemm_once(kernel(type, k_major, 16), {128 * multiprocessors + 7, 9, 70});
      harness::check_gemm_on_gpu(kernel(type, k_major, 16), {{3000, 5001, 2051, 0.5, 2}});
    }
  }
}

TEST_CASE("sizes of 0 and 1, and rows of any alignment, are served") {
  for (const bool k_major : {true, false}) {
    harness::check_gemm(kernel(Element::kBf16, k_major, 1),
                        {{35, 79, 71}, {1, 1, 1}, {17, 1, 65}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0, 1, 3}});
  }
  harness::check_gemm_on_gpu(kernel(Element::kBf16, true, 16), {{4200000, 16, 1032}, {16, 4200000, 520}});
}

TEST_CASE("a layer y = relu(x W^T + bias) is right through the C API, and skips what W does not keep") {
  constexpr int kTokens = 5, kInputs = 8, kOutputs = 19;
  std::vector<std::uint16_t> w, x, bias, expected;
  for (int output = 0; output < kOutputs; ++output) {
    for (const int weight : {0, output, 0, -3, 2, 0, 1, 0}) w.push_back(bf16(static_cast<float>(weight)));
    bias.push_back(bf16(static_cast<float>(2 * output - 20)));
  }
  for (int token = 0; token < kTokens; ++token) {
    for (const float input : {7.0F, static_cast<float>(token), INFINITY, 1.0F, 4.0F, NAN, -2.0F, 9.0F}) {
      x.push_back(bf16(input));
    }
    for (int output = 0; output < kOutputs; ++output) {
      expected.push_back(bf16(static_cast<float>(std::max(0, output * token + 3 + 2 * output - 20))));
    }
  }
  const DeviceVector<std::uint16_t> device_w(w), device_x(x), device_bias(bias), y(expected.size());
  const DeviceBuffer compressed(2304);
  tw_sparse_gemm_arguments layer = tw_sparse_gemm_defaults();
  layer.a = {layer.a.format, layer.a.type, kOutputs, kInputs, compressed.data()};
  REQUIRE(tw_sparse_compress(device_w.data(), {kInputs, 1, 0}, &layer.a, nullptr) == 0);
  layer.n = kTokens;
  layer.b = device_x.data();
  layer.b_strides = {1, kInputs, 0};
  layer.c = y.data();
  layer.c_strides = {1, kOutputs, 0};
  layer.row_bias = device_bias.data();
  layer.activation = TW_RELU;
  std::size_t bytes = 0;
  REQUIRE(tw_sparse_gemm_workspace_bytes(&layer, &bytes) == 0);
  const DeviceBuffer workspace(bytes);
  REQUIRE(tw_sparse_gemm(&layer, workspace.data(), bytes, nullptr) == 0);
  CHECK(y.to_host() == expected);

  layer.row_bias = nullptr;  // Without a bias, tw::gemm would swap the sides of a product like this.
  layer.beta = -1;
  REQUIRE(tw_sparse_gemm(&layer, workspace.data(), bytes, nullptr) == 0);
  for (int i = 0; i < kTokens * kOutputs; ++i) {
    const int product = i % kOutputs * (i / kOutputs) + 3;
    expected[i] = bf16(static_cast<float>(std::max(0, product - std::max(0, product + 2 * (i % kOutputs) - 20))));
  }
  CHECK(y.to_host() == expected);
  layer.activation = 256;
  CHECK(tw_sparse_gemm(&layer, workspace.data(), bytes, nullptr) == 1);
  CHECK(doctest::String(tw_last_error()) == "there is no activation number 256");
}

TEST_CASE("each bad argument of the product is named, and C is left alone") {
  // B's rows of 100 elements are off 16-byte boundaries, so it needs a workspace.
  const harness::GemmFixture fixture({Element::kBf16, Element::kBf16}, {.m = 20, .n = 24, .k = 100, .gaps = false});
  const SparseProduct sparse(fixture.product());
  const DeviceBuffer scratch(1 << 20);
  const std::uint64_t untouched = fixture.digest();
  const std::pair<const char*, std::function<void(SparseGemmArguments&, Workspace&)>> cases[] = {
      {"has format 0", [](auto& p, auto&) { p.a.format = 0; }},
      {"must be fp16 or bf16", [](auto& p, auto&) { p.a.type = DataType::kF32; }},
      {"n is -1", [](auto& p, auto&) { p.n = -1; }},
      {"a is a null pointer", [](auto& p, auto&) { p.a.data = nullptr; }},
      {"must be on a 16-byte boundary", [&](auto& p, auto&) { p.a.data = scratch.data<char>() + 8; }},
      {"b is a null pointer", [](auto& p, auto&) { p.b.data = nullptr; }},
      {"c is the same memory as a", [](auto& p, auto&) { p.a.data = p.c.data; }},
      {"elements of c overlap", [](auto& p, auto&) { p.c.row_stride = 23; }},
      {"sparse_gemm_workspace_bytes() asks for", [](auto&, auto& workspace) { workspace.bytes = 100; }},
  };
  for (const auto& [phrase, spoil] : cases) {
    SparseGemmArguments arguments = sparse.arguments;
    Workspace workspace{scratch.data(), scratch.bytes()};
    spoil(arguments, workspace);
    CHECK(doctest::String(sparse_gemm(arguments, workspace).message()) == Contains(phrase));
  }
  CHECK(fixture.digest() == untouched);
}
