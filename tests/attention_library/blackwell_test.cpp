// The SM100 family, which runs only when it is asked for.
#include "calling.hpp"

namespace tw::test {
namespace {

using doctest::Contains;
using enum AttentionFamily;

std::string refusal_of(const AttentionArguments& arguments) {
  AttentionPlan plan;
  return attention_plan(arguments, plan).message();
}

TEST_SUITE("blackwell") {
  TEST_CASE("SM100 is never chosen automatically, and is refused where it cannot serve") {
    AttentionArguments p{.queries = 1, .keys = 8192, .head_size = 128};
    CHECK(plan_of(p).family != kSm100);
    p.family = kSm100;
    if (on_blackwell()) {
      CHECK(plan_of(p).key_splits == 1);
      CHECK(plan_of(p).workspace_bytes == 0);
    } else {
      CHECK(refusal_of(p).c_str() == Contains("family is SM100, which needs compute capability 10.0"));
    }
    p.key_splits = 2;
    CHECK(refusal_of(p).c_str() == Contains("family is SM100, which does not split keys"));
    p.key_splits = 1;
    p.head_size = 256;
    CHECK(refusal_of(p).c_str() == Contains("family is SM100, which takes heads of 64 and 128"));
  }

  TEST_CASE("SM100 is right for each type and head size") {
    if (!on_blackwell()) return;
    const harness::AttentionCase sizes{.batch = 2,
                                       .heads = 3,
                                       .kv_heads = 1,
                                       .queries = 90,
                                       .keys = 270,
                                       .causal = true,
                                       .scale = 0.5,
                                       .query_lengths = {90, 7},
                                       .key_lengths = {270, 33}};
    for (const DataType type : {DataType::kF16, DataType::kBf16}) {
      for (const int head_size : {64, 128}) check(Trial(sizes, kSm100, 0, head_size, type));
    }
  }
}

}  // namespace
}  // namespace tw::test
