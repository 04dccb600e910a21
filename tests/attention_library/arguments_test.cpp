// Bad arguments are named, and nothing is written. The C API gives the same results and errors.
#include <algorithm>
#include <functional>

#include "calling.hpp"
#include "tilewright/tilewright.h"

using namespace tw;
using namespace tw::test;
using doctest::Contains;

namespace {

tw_attention_arguments in_c(const AttentionArguments& p) {
  const auto strides = [](const auto& x) {
    return tw_head_strides{x.batch_stride, x.head_stride, x.row_stride, x.feature_stride};
  };
  return {static_cast<int>(p.type),
          p.causal,
          p.batch,
          p.heads,
          p.kv_heads,
          p.queries,
          p.keys,
          p.head_size,
          p.q.data,
          strides(p.q),
          p.k.data,
          strides(p.k),
          p.v.data,
          strides(p.v),
          p.o.data,
          strides(p.o),
          p.log_sum_exp,
          p.query_lengths,
          p.key_lengths,
          p.scale,
          static_cast<int>(p.family),
          p.key_splits};
}

}  // namespace

TEST_SUITE("arguments") {
  TEST_CASE("each bad argument is named, in C++ and in C, and O is left alone") {
    const Trial trial({.batch = 2, .heads = 4, .kv_heads = 2, .queries = 3, .keys = 70, .key_lengths = {70, 5}},
                      AttentionFamily::kAutomatic, 2);
    const harness::DeviceBuffer scratch(1 << 20);
    const std::vector<std::uint16_t> untouched = output_of(trial.arguments);
    using Spoil = std::function<void(AttentionArguments&, Workspace&)>;
    const std::pair<const char*, Spoil> cases[] = {
        {"only fp16 and bf16", [](auto& p, auto&) { p.type = DataType::kF32; }},
        {"batch is -2", [](auto& p, auto&) { p.batch = -2; }},
        {"queries is -1", [](auto& p, auto&) { p.queries = -1; }},
        {"keys is 4294967366", [](auto& p, auto&) { p.keys += std::int64_t{1} << 32; }},
        {"batch * heads * queries is more", [](auto& p, auto&) { p.batch = p.queries = 1 << 20; }},
        {"batch * kv_heads * keys is more", [](auto& p, auto&) { p.batch = p.keys = 1 << 25; }},
        {"head_size is 96, but must be 64, 128 or 256", [](auto& p, auto&) { p.head_size = 96; }},
        {"kv_heads is 3, but must divide heads", [](auto& p, auto&) { p.kv_heads = 3; }},
        {"kv_heads is 8, but must divide heads", [](auto& p, auto&) { p.kv_heads = 8; }},
        {"scale is -1", [](auto& p, auto&) { p.scale = -1; }},
        {"scale is inf", [](auto& p, auto&) { p.scale = INFINITY; }},
        {"scale is nan", [](auto& p, auto&) { p.scale = NAN; }},
        {"no family number 9", [](auto& p, auto&) { p.family = static_cast<AttentionFamily>(9); }},
        {"key_splits is 129", [](auto& p, auto&) { p.key_splits = 129; }},
        {"key_splits is -1", [](auto& p, auto&) { p.key_splits = -1; }},
        {"q is a null pointer", [](auto& p, auto&) { p.q.data = nullptr; }},
        {"v is a null pointer", [](auto& p, auto&) { p.v.data = nullptr; }},
        {"o is a null pointer", [](auto& p, auto&) { p.o.data = nullptr; }},
        {"k is at", [](auto& p, auto&) { p.k.data = off_by(p.k.data, 1); }},
        {"log_sum_exp is at", [](auto& p, auto&) { p.log_sum_exp = off_by(p.log_sum_exp, 2); }},
        {"key_lengths is at", [](auto& p, auto&) { p.key_lengths = off_by(p.key_lengths, 2); }},
        {"o is the same memory as q", [](auto& p, auto&) { p.q.data = p.o.data; }},
        {"elements of o overlap", [](auto& p, auto&) { p.o.head_stride = 0; }},
        {"elements of o overlap", [](auto& p, auto&) { p.o.row_stride = p.o.batch_stride; }},
        {"strides of v spread", [](auto& p, auto&) { p.v.row_stride = INT64_MIN; }},
        {"workspace has 100 bytes", [](auto&, auto& workspace) { workspace.bytes = 100; }},
        {"workspace is a null pointer", [](auto&, auto& workspace) { workspace.data = nullptr; }},
        {"256-byte boundary", [](auto&, auto& workspace) { workspace.data = off_by(workspace.data, 16); }},
    };
    for (const auto& [expected, spoil] : cases) {
      AttentionArguments arguments = trial.arguments;
      Workspace workspace{scratch.data(), scratch.bytes()};
      spoil(arguments, workspace);
      const std::string message = attention(arguments, workspace).message();
      CHECK(message.c_str() == Contains(expected));
      const tw_attention_arguments c_arguments = in_c(arguments);
      CHECK(tw_attention(&c_arguments, workspace.data, workspace.bytes, nullptr) == 1);
      CHECK(tw_last_error() == message);
    }
    CHECK((output_of(trial.arguments) == untouched));
  }

  TEST_CASE("lengths in host memory are refused, unless the card can read them there") {
    Trial trial({.queries = 1, .keys = 1});
    const int length = 1;
    trial.arguments.key_lengths = &length;
    int reads_host_memory = 0;
    REQUIRE(cudaDeviceGetAttribute(&reads_host_memory, cudaDevAttrPageableMemoryAccess, 0) == cudaSuccess);
    if (reads_host_memory) return check(trial);
    CHECK(attention(trial.arguments).message() == Contains("key_lengths is not in memory that the device can reach"));
  }

  TEST_CASE("the automatic family is the card's best, and one that it cannot run is refused") {
    Trial trial({.queries = 5, .keys = 9});
    CHECK(plan_of(trial.arguments).family == families().back());
    check(trial);
    trial.arguments.family = AttentionFamily::kSm90;
    const Status status = attention(trial.arguments);
    CHECK(status.ok() == (families().back() == AttentionFamily::kSm90));
    if (!status.ok()) CHECK(status.message() == Contains("family is SM90, which needs compute capability 9"));
  }

  TEST_CASE("with no output there is nothing to do, and no pointer is needed") {
    CHECK(attention({.queries = 0, .keys = 5, .head_size = 64}).ok());
    CHECK(attention({.batch = 0, .queries = 5, .keys = 5, .head_size = 64}).ok());
    CHECK(attention({.heads = 0, .queries = 5, .keys = 5, .head_size = 64}).ok());
  }

  TEST_CASE("keys are split for a short query and not for a long one, which needs no workspace") {
    for (const AttentionFamily family : families()) {
      AttentionArguments p{.heads = 8, .kv_heads = 1, .queries = 1, .keys = 8192, .head_size = 128, .family = family};
      p.o = {nullptr, 0, 128, 8 * 128};
      CHECK(plan_of(p).key_splits > 1);
      CHECK(plan_of(p).workspace_bytes >= plan_of(p).key_splits * sizeof(float) * 8 * 128);
      p.queries = 65536;
      CHECK(plan_of(p).key_splits == 1);
      CHECK(plan_of(p).workspace_bytes == 0);
    }
  }

  TEST_CASE("the C API computes the same") {
    const Trial trial({.batch = 2,
                       .heads = 4,
                       .kv_heads = 2,
                       .queries = 9,
                       .keys = 150,
                       .causal = true,
                       .scale = 0.3f,
                       .query_lengths = {9, 2},
                       .key_lengths = {11, 150}},
                      AttentionFamily::kAutomatic, 2, 128, DataType::kBf16);
    const tw_attention_arguments arguments = in_c(trial.arguments);
    std::size_t bytes = 0;
    REQUIRE(tw_attention_workspace_bytes(&arguments, &bytes) == 0);
    CHECK(bytes == plan_of(trial.arguments).workspace_bytes);
    const harness::DeviceBuffer workspace(bytes);
    CHECK(tw_attention(&arguments, workspace.data(), bytes, nullptr) == 0);
    CHECK(std::string(tw_last_error()).empty());
    CHECK(trial.fixture.fault() == "");
  }

  TEST_CASE("the C API has the same defaults, and refuses what only C can say") {
    tw_attention_arguments arguments = tw_attention_defaults();
    const tw_attention_arguments expected = in_c({});
    CHECK(std::memcmp(&arguments, &expected, offsetof(tw_attention_arguments, key_splits) + sizeof(int)) == 0);
    const auto error_of = [](int status) { return status == 1 ? std::string(tw_last_error()) : ""; };
    CHECK(error_of(tw_attention(nullptr, nullptr, 0, nullptr)) == "arguments is a null pointer");
    CHECK(error_of(tw_attention_workspace_bytes(&arguments, nullptr)) == "bytes is a null pointer");
    arguments.family = 257;
    CHECK(error_of(tw_attention(&arguments, nullptr, 0, nullptr)) == "there is no family number 257");
    arguments.type = 256;
    CHECK(error_of(tw_attention(&arguments, nullptr, 0, nullptr)) == "there is no type number 256");
  }
}
