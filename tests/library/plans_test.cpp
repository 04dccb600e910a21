// Every kernel of the library, and its choice among them, on awkward problems.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "bench/library_gemm.hpp"
#include "harness/device_vector.hpp"
#include "harness/gemm_fixture.hpp"

using namespace tw::harness;
using tw::bench::LibraryGemm;

namespace {

constexpr Element kTypes[] = {Element::kBf16, Element::kF16, Element::kTf32, Element::kF32};

GemmForm form_of(Element type, bool a_k_major, bool b_k_major, int alignment = 16) {
  return {type, type == Element::kTf32 ? Element::kF32 : type, a_k_major, b_k_major, alignment};
}

std::string fault_of(const GemmForm& form, const GemmCase& problem, int plan = 0) {
  const GemmFixture fixture(form, problem);
  const LibraryGemm gemm(plan);
  require_ok(gemm(fixture.product(), nullptr));
  return fixture.fault();
}

// Returns the plans' descriptions, end to end.
std::string check_every_plan(const GemmForm& form, const GemmCase& problem) {
  const std::vector<tw::GemmPlan> plans = tw::bench::plans_for(form, problem);
  REQUIRE_FALSE(plans.empty());
  std::string all;
  for (int plan = 0; plan < std::ssize(plans); ++plan) {
    INFO(describe(problem), ", type ", static_cast<int>(form.input), ", K-major ", form.a_k_major, form.b_k_major, ", ",
         plans[plan].description);
    CHECK(fault_of(form, problem, plan) == "");
    all += plans[plan].description + "\n";
  }
  return all;
}

}  // namespace

TEST_SUITE("plans") {
  TEST_CASE("every kernel gives the exact result, with a ragged edge on every side") {
    const int scale = simulated() ? 1 : 9;
    const GemmCase problem{.m = 70 * scale, .n = 45 * scale, .k = 75 * scale, .values = Values::kSmallIntegers};
    for (const Element type : kTypes) {
      for (const int majors : {0, 1, 2, 3}) check_every_plan(form_of(type, majors & 1, majors & 2), problem);
    }
  }

  TEST_CASE("every schedule applies alpha, beta, the bias and the activation once") {
    GemmForm form = form_of(Element::kBf16, true, true);
    form.bias = true;
    form.activation = Activation::kGelu;
    const std::string plans =
        check_every_plan(form, {.m = 136, .n = 41, .k = 900, .alpha = 0.125, .beta = 2, .batch = 2});
    for (const char* schedule : {"cooperative\n", "ping-pong", "split-K", "Stream-K", "mma.sync"}) {
      CHECK(plans.c_str() == doctest::Contains(schedule));
    }
  }

  TEST_CASE("every grouped kernel keeps to its groups' rows") {
    static constexpr int kRows[] = {0, 130, 1, 0, 23, 16, 0};
    for (const Element type : kTypes) {
      for (const bool b_k_major : {true, false}) {
        check_every_plan(form_of(type, b_k_major, b_k_major),
                         {.m = 190, .n = 72, .k = 40, .beta = -1, .values = Values::kSmallIntegers, .groups = kRows});
      }
    }
  }

  TEST_CASE("operands may pass 2^31 elements" * doctest::skip(simulated())) {
    for (const GemmCase& problem :
         {GemmCase{4200000, 16, 520}, GemmCase{16, 4200000, 520}, GemmCase{47000, 47000, 16}}) {
      CHECK(fault_of(form_of(Element::kBf16, true, true), problem) == "");
    }
    CHECK(fault_of(form_of(Element::kBf16, true, true, 1), {4200001, 3, 519}) == "");  // Repacked.
  }
}

TEST_CASE("a seeded sweep of odd problems" * doctest::test_suite("sweep")) {
  const int problems = simulated() ? 60 : 600;
  const double longest = simulated() ? 280 : 3000;
  std::mt19937 random(6);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto extent = [&] {  // A tenth are 0 or 1, and the rest favour the long end.
    return below(10) == 0 ? below(2) : static_cast<int>(std::pow(longest, 0.4 + 0.6 * std::ldexp(random(), -32)));
  };
  for (int trial = 0; trial < problems; ++trial) {
    const Element type = kTypes[below(4)];
    const int majors = below(4);
    GemmForm form = form_of(type, majors & 1, majors & 2, below(2) ? 16 : 1);
    form.bias = below(3) == 0;
    form.activation = static_cast<Activation>(below(3));
    GemmCase problem{.m = extent(),
                     .n = extent(),
                     .k = extent(),
                     .alpha = below(2) ? 1 : -0.5f,
                     .beta = below(2) ? 0 : 2.0f,
                     .gaps = below(2) == 0,
                     .values = below(2) ? Values::kNormal : Values::kSmallIntegers,
                     .seed = static_cast<std::uint64_t>(trial)};
    std::vector<int> groups;
    if (const int kind = below(4); kind == 0) {
      problem.batch = below(4);
      problem.same_a = below(3) == 0;
      problem.same_b = below(3) == 0;
    } else if (kind == 1) {
      for (int left = problem.m, count = 1 + below(6); count > 0; --count) {
        groups.push_back(below(3) == 0 ? 0 : below(left + 1));
        left -= groups.back();
      }
      problem.groups = groups;
    }
    // Every other trial takes a plan that the cost model would not.
    const int plans = static_cast<int>(tw::bench::plans_for(form, problem).size());
    const unsigned draw = random();
    const int plan = trial % 2 == 0 || plans == 0 ? 0 : static_cast<int>(draw % plans);
    INFO("trial ", trial, ": ", describe(problem), ", plan ", plan);
    CHECK(fault_of(form, problem, plan) == "");
  }
}
