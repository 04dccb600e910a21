// Every plan of tw::fp8_gemm, in every form; and the judge that they face.
#include <set>

#include "bench/library_fp8.hpp"
#include "harness/device_vector.hpp"
#include "harness/fp8_check.hpp"

using namespace tw::harness;
using tw::bench::arguments_of;
using tw::bench::library_fp8;

namespace {

constexpr Fp8Form kFast{};
constexpr Fp8Form kPromoted{.promotes = true};
constexpr Fp8Form kBlocks{.block_scales = true, .promotes = true};

// Returns the plans' descriptions.
std::set<std::string> check_every_plan(const Fp8Form& form, const Fp8Case& problem) {
  const Fp8Fixture fixture(form, problem);
  std::vector<tw::GemmPlan> plans;
  require_ok(tw::fp8_gemm_plans(arguments_of(form, fixture.product()), plans));
  REQUIRE_FALSE(plans.empty());
  std::set<std::string> descriptions;
  for (int plan = 0; plan < std::ssize(plans); ++plan) {
    INFO(plans[plan].description);
    fixture.reset_output();
    check_fp8_on(library_fp8(form, plan), problem, fixture);
    descriptions.insert(plans[plan].description);
  }
  return descriptions;
}

}  // namespace

TEST_SUITE("gemm") {
  TEST_CASE("every kernel is exact on a ragged product, with alpha, beta, a bias and an activation") {
    for (Fp8Form form : {kFast, kBlocks}) {
      for (const Element output : {Element::kBf16, Element::kF16}) {
        form.output = output;
        form.bias_and_relu = true;
        CHECK(check_every_plan(form, {133, 270, 200, -0.5, 2, true, Fp8Values::kSmallIntegers}).size() == 3);
      }
    }
  }

  TEST_CASE("sums that are split along K get each scale once") {
    for (const Fp8Form& form : {kFast, kBlocks}) {
      const auto plans = check_every_plan(form, {9, 130, 2100, 2, 1, true, Fp8Values::kSmallIntegers});
      CHECK(plans.contains("wgmma 128x256x128, cluster 2x1, cooperative, split-K"));
    }
  }

  TEST_CASE("takes any size, and rows of any alignment") {
    for (Fp8Form form : {kFast, kPromoted, kBlocks}) {
      form.row_alignment = 1;
      form.bias_and_relu = true;
      check_fp8(library_fp8(form), {{35, 79, 19}, {1, 1, 1}, {70, 131, 259}, {0, 5, 3}, {5, 0, 3}, {5, 3, 0, 1, 2}});
    }
  }

  TEST_CASE("promotion keeps the bits that fast accumulation loses, and the judge sees the difference") {
    const Fp8Case problem{.m = 4, .n = 16, .k = 2048, .values = Fp8Values::kConstant};
    check_every_plan(kPromoted, problem);
    const Fp8Fixture fixture(kFast, problem);
    std::vector<tw::GemmPlan> plans;
    require_ok(tw::fp8_gemm_plans(arguments_of(kFast, fixture.product()), plans));
    int whole = 0;  // A split along K is a promotion too.
    while (plans.at(whole).workspace_bytes > 0) ++whole;
    require_ok(library_fp8(kFast, whole).launch(fixture.product(), nullptr));
    CHECK(fixture.judge().fault.c_str() == doctest::Contains("expected 2592, got 2560"));
  }

  TEST_CASE("the judge notices an error of three per cent in random sums") {
    const Fp8Fixture fixture(kBlocks, {.m = 16, .n = 16, .k = 256});
    Fp8Product product = fixture.product();
    product.alpha = 1.03f;
    require_ok(library_fp8(kBlocks).launch(product, nullptr));
    CHECK(fixture.judge().fault.c_str() == doctest::Contains("elements of C are wrong"));
  }

  TEST_CASE("is right at large sizes") {
    if (simulated()) return;
    for (const Fp8Form& form : {kFast, kBlocks}) {
      check_every_plan(form, {.m = 1500, .n = 5001, .k = 2051, .values = Fp8Values::kSmallIntegers});
      check_every_plan(form, {.m = 16, .n = 4096, .k = 7168});
    }
  }
}
