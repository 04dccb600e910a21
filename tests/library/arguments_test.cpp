// Bad arguments are named, and nothing is written. The C API gives the same results and errors.
#include <doctest/doctest.h>

#include <functional>

#include "../support/library_calls.hpp"
#include "bench/library_gemm.hpp"
#include "harness/device_vector.hpp"
#include "harness/gemm_fixture.hpp"
#include "tilewright/tilewright.h"

using namespace tw;
using doctest::Contains;
using harness::Element;
using harness::GemmFixture;
using test::off_by;

namespace {

// Its rows of 100 elements are not what TMA can address, so it needs a workspace.
GemmFixture unaligned_product() {
  return {{Element::kBf16, Element::kBf16}, {.m = 20, .n = 24, .k = 100, .gaps = false}};
}

}  // namespace

TEST_SUITE("arguments") {
  TEST_CASE("each bad argument is named, and C is left alone") {
    const GemmFixture fixture = unaligned_product();
    const harness::DeviceBuffer scratch(1 << 20);
    const std::uint64_t untouched = fixture.digest();
    static constexpr int kNegative[] = {3, -1};
    static constexpr int kTooMany[] = {15, 6};
    const auto groups = [](GemmArguments& p, const int* rows) {
      p.batch = 2;
      p.a.batch_stride = p.b.batch_stride = p.c.batch_stride = 0;
      p.group_rows = rows;
      p.group_rows_on_host = true;
    };
    using Spoil = std::function<void(GemmArguments&, Workspace&)>;
    const std::pair<const char*, Spoil> cases[] = {
        {"m is -1", [](auto& p, auto&) { p.m = -1; }},
        {"k is 1099511627776", [](auto& p, auto&) { p.k = std::int64_t{1} << 40; }},
        {"batch is -2", [](auto& p, auto&) { p.batch = -2; }},
        {"no type number 9", [](auto& p, auto&) { p.type = static_cast<DataType>(9); }},
        {"no activation number 3", [](auto& p, auto&) { p.activation = static_cast<Activation>(3); }},
        {"b is a null pointer", [](auto& p, auto&) { p.b.data = nullptr; }},
        {"c is a null pointer", [](auto& p, auto&) { p.c.data = nullptr; }},
        {"a is at", [](auto& p, auto&) { p.a.data = off_by(p.a.data, 1); }},
        {"c is the same memory as a", [](auto& p, auto&) { p.a.data = p.c.data; }},
        {"elements of c overlap", [](auto& p, auto&) { p.c.row_stride = 23; }},
        {"elements of c overlap", [](auto& p, auto&) { p.batch = 2, p.c.batch_stride = 0; }},
        {"strides of b spread", [](auto& p, auto&) { p.b.column_stride = INT64_MIN; }},
        {"plan is 99", [](auto& p, auto&) { p.plan = 99; }},
        {"group_rows[1] is -1", [&](auto& p, auto&) { groups(p, kNegative); }},
        {"group_rows adds up to 21, but m is 20", [&](auto& p, auto&) { groups(p, kTooMany); }},
        {"a.batch_stride must be 0", [&](auto& p, auto&) { groups(p, kTooMany), p.a.batch_stride = 8; }},
        {"workspace has 100 bytes", [](auto&, auto& workspace) { workspace.bytes = 100; }},
        {"workspace is a null pointer", [](auto&, auto& workspace) { workspace.data = nullptr; }},
        {"256-byte boundary", [](auto&, auto& workspace) { workspace.data = off_by(workspace.data, 16); }},
    };
    for (const auto& [message, spoil] : cases) {
      GemmArguments arguments = bench::arguments_of(fixture.product());
      Workspace workspace{scratch.data(), scratch.bytes()};
      spoil(arguments, workspace);
      const Status status = gemm(arguments, workspace);
      CHECK(status.message() == Contains(message));
    }
    CHECK(fixture.digest() == untouched);
  }

  TEST_CASE("host memory is refused, unless the device can reach it") {
    int reachable = 0;
    REQUIRE(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0) == cudaSuccess);
    const harness::DeviceVector<float> c(1);
    const float one = 1;
    const Status status =
        gemm({.type = DataType::kF32, .m = 1, .n = 1, .k = 1, .a = {&one}, .b = {&one}, .c = {c.data()}});
    CHECK(std::string(status.message()) == (reachable ? "" : "a is not in memory that the device can reach"));
    CHECK((c.to_host()[0] == 1) == (reachable != 0));
  }

  TEST_CASE("the workspace can be asked for before anything is allocated") {
    std::size_t bytes = 1;
    harness::require_ok(gemm_workspace_bytes(
        {.m = 64, .n = 64, .k = 64, .a = {nullptr, 64}, .b = {nullptr, 64}, .c = {nullptr, 64}}, bytes));
    CHECK(bytes == 0);
    harness::require_ok(gemm_workspace_bytes(
        {.m = 64, .n = 64, .k = 63, .a = {nullptr, 63}, .b = {nullptr, 64}, .c = {nullptr, 64}}, bytes));
    CHECK(bytes == 64 * 64 * 2);
  }

  TEST_CASE("counts on the device that make no sense stay inside C") {
    // With A and B all ones and K = 4, a row is 4 if it belongs to a group.
    const harness::DeviceVector<float> ones(std::vector<float>(5 * 4 * 4, 1));
    const harness::DeviceVector<int> counts(std::vector<int>{-7, 2, INT32_MAX, 1});
    for (const DataType type : {DataType::kTf32, DataType::kF32}) {
      const harness::DeviceVector<float> c(5 * 4);
      harness::require_ok(gemm({.type = type,
                                .m = 5,
                                .n = 4,
                                .k = 4,
                                .a = {ones.data(), 4},
                                .b = {ones.data(), 1, 4, 16},
                                .c = {c.data(), 4},
                                .batch = 4,
                                .group_rows = counts.data()}));
      CHECK(c.to_host() == std::vector<float>(5 * 4, 4));
    }
  }

  TEST_CASE("the C API computes the product, and keeps the last error") {
    const GemmFixture fixture = unaligned_product();
    const harness::Product& product = fixture.product();
    tw_gemm_arguments arguments = tw_gemm_defaults();
    arguments.m = 20, arguments.n = 24, arguments.k = 100;
    arguments.a = product.a.data, arguments.a_strides.row = 100;
    arguments.b = product.b.data, arguments.b_strides = {1, 100, 0};
    arguments.c = product.c.data, arguments.c_strides.row = 24;
    CHECK(tw_gemm(&arguments, nullptr, 0, nullptr) == 1);
    CHECK(tw_last_error() == Contains("workspace has 0 bytes"));
    CHECK(tw_gemm(nullptr, nullptr, 0, nullptr) == 1);
    CHECK(tw_last_error() == Contains("arguments is a null pointer"));

    std::size_t bytes = 0;
    REQUIRE(tw_gemm_workspace_bytes(&arguments, &bytes) == 0);
    const harness::DeviceBuffer workspace(bytes);
    REQUIRE(tw_gemm(&arguments, workspace.data(), bytes, nullptr) == 0);
    CHECK(std::string(tw_last_error()).empty());
    CHECK(fixture.fault() == "");

    arguments.type = 257;  // As a byte, this would be bf16.
    CHECK(tw_gemm_workspace_bytes(&arguments, &bytes) == 1);
    CHECK(tw_last_error() == Contains("no type number 257"));
  }
}
