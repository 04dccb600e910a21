// On a B200, tw::gemm has chapter 19's kernel as a second plan.
#include "../support/library_calls.hpp"
#include "bench/library_gemm.hpp"
#include "harness/device_vector.hpp"
#include "harness/gemm_check.hpp"
#include "harness/gemm_fixture.hpp"

using namespace tw::harness;
using tw::bench::plans_for;
using tw::test::on_blackwell;

namespace {

constexpr GemmForm kBf16{Element::kBf16, Element::kBf16, true, true, 16};
constexpr GemmCase kRagged{.m = 270, .n = 45, .k = 75, .alpha = 2, .beta = -1, .values = Values::kSmallIntegers};

void check_plan(const GemmForm& form, const GemmCase& problem, int plan) {
  const GemmFixture fixture(form, problem);
  const tw::bench::LibraryGemm gemm(plan);
  require_ok(gemm(fixture.product(), nullptr));
  if (simulated()) CHECK((counter("max_tmem_columns") > 0) == (plan == 1));
  CHECK(fixture.fault() == "");
}

}  // namespace

TEST_CASE("only a B200 has the tcgen05 plan" * doctest::test_suite("plans")) {
  const std::string last = plans_for(kBf16, kRagged).back().description;
  CHECK(last.starts_with("tcgen05") == on_blackwell());
}

TEST_SUITE("blackwell" * doctest::skip(!on_blackwell())) {
  TEST_CASE("tcgen05 runs only when it is asked for") {
    const std::vector<tw::GemmPlan> plans = plans_for(kBf16, kRagged);
    REQUIRE(plans.size() == 2);
    CHECK(plans[1].description.c_str() == doctest::Contains("not run on hardware"));
    CHECK(plans[1].microseconds == 0);
    check_plan(kBf16, kRagged, 0);
  }

  TEST_CASE("it is exact for both types and every pair of major modes") {
    for (const Element type : {Element::kBf16, Element::kF16}) {
      for (const int majors : {0, 1, 2, 3}) {
        INFO("type ", static_cast<int>(type), ", majors ", majors);
        const GemmForm form{type, type, (majors & 1) != 0, (majors & 2) != 0, 16};
        check_plan(form, kRagged, 1);
        if (!simulated()) check_plan(form, {3001, 5003, 1030, 0.5, 2}, 1);
      }
    }
  }

  TEST_CASE("it takes rows of any alignment, and a single row") {
    check_plan({Element::kF16, Element::kF16, false, true, 1}, kRagged, 1);
    check_plan(kBf16, {.m = 1, .n = 300, .k = 9}, 1);
  }

  TEST_CASE("it is not offered for what it cannot compute") {
    static constexpr int kRows[] = {8};
    GemmForm with_bias = kBf16, with_activation = kBf16;
    with_bias.bias = true;
    with_activation.activation = Activation::kRelu;
    for (const GemmForm& form : {with_bias, with_activation, GemmForm{Element::kTf32}, GemmForm{}}) {
      CHECK(plans_for(form, kRagged).size() == 1);
    }
    for (const GemmCase& problem : {GemmCase{8, 8, 0}, GemmCase{.m = 8, .n = 8, .k = 8, .batch = 2},
                                    GemmCase{.m = 8, .n = 8, .k = 8, .groups = kRows}}) {
      CHECK(plans_for(kBf16, problem).size() == 1);
    }
  }
}
