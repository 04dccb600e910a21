#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "harness/error_map.hpp"
#include "harness/gemm_fixture.hpp"
#include "review/problems.hpp"

namespace tw::review {
namespace {

using harness::Element;
using harness::GemmCase;
using harness::GemmFixture;
using harness::Values;
using harness::Verdict;

Element element_of(Type type) {
  return type == Type::kF32 ? Element::kF32 : type == Type::kF16 ? Element::kF16 : Element::kBf16;
}

/// The buffers of one call. The harness knows only a row-major C, so for the other kind it is given the transposed
/// product, whose operands change places.
class Call {
 public:
  Call(const GemmAdapter& adapter, const GemmCase& sizes)
      : adapter_(adapter), sizes_(sizes), is_transposed_(adapter.c == kColumnMajor), fixture_(form(), stored_case()) {}

  Result run() const {
    if (Result launched = launch(); !launched.is_right()) return launched;
    const Judgement first = judge();
    if (sizes_.beta != 0 || first.missing != std::int64_t{sizes_.m} * sizes_.n || first.missing == 0)
      return first.result;

    // All of C is NaN, which hides whatever else is wrong. With zeros there, a kernel that reads C shows its work.
    const harness::Matrix& c = fixture_.product().c;
    const std::size_t bytes = harness::bytes_of(c.element);
    cudaMemset2D(c.data, c.ld * bytes, 0, c.columns * bytes, c.rows);
    if (!launch().is_right() || !judge().result.is_right()) return first.result;
    return {"reads-old-output", "The result is right only if C holds no NaN beforehand, although beta is 0.",
            "Do not read C when beta is 0. If the kernel means to add to C, clear C in the adapter."};
  }

 private:
  struct Judgement {
    Result result;
    std::int64_t missing = 0;
  };

  harness::GemmForm form() const {
    harness::GemmForm form{adapter_.tf32 && adapter_.input == Type::kF32 ? Element::kTf32 : element_of(adapter_.input),
                           element_of(adapter_.output), adapter_.a == kRowMajor, adapter_.b == kColumnMajor,
                           adapter_.row_alignment};
    if (is_transposed_) std::swap(form.a_k_major, form.b_k_major);
    return form;
  }

  GemmCase stored_case() const {
    GemmCase stored = sizes_;
    if (is_transposed_) std::swap(stored.m, stored.n);
    return stored;
  }

  Result launch() const {
    const harness::Product& product = fixture_.product();
    const harness::Matrix& a = is_transposed_ ? product.b : product.a;
    const harness::Matrix& b = is_transposed_ ? product.a : product.b;
    return call_launcher([&] {
      return adapter_.launch({sizes_.m, sizes_.n, sizes_.k, a.data, b.data, product.c.data, static_cast<int>(a.ld),
                              static_cast<int>(b.ld), static_cast<int>(product.c.ld), sizes_.alpha, sizes_.beta});
    });
  }

  /// The verdicts on C as the adapter's author sees it, dense and row by row.
  std::vector<Verdict> in_rows(const std::vector<Verdict>& stored) const {
    const std::int64_t ld = fixture_.product().c.ld;
    std::vector<Verdict> verdicts;
    for (int row = 0; row < sizes_.m; ++row) {
      for (int column = 0; column < sizes_.n; ++column)
        verdicts.push_back(stored[is_transposed_ ? column * ld + row : row * ld + column]);
    }
    return verdicts;
  }

  Judgement judge() const {
    std::vector<Verdict> stored(fixture_.product().c.span());
    harness::judge(fixture_.product(), stored.data());
    if (std::ranges::count(stored, Verdict::kGapOverwritten) > 0) {
      return {{"stray-write",
               fmt::format("The kernel wrote into the gaps between C's {}.", is_transposed_ ? "columns" : "rows"),
               "Step by ldc, and mask the stores past the edge."}};
    }
    const std::vector<Verdict> verdicts = in_rows(stored);
    const auto first = std::ranges::find_if(verdicts, [](Verdict verdict) { return verdict != Verdict::kRight; });
    if (first == verdicts.end()) return {};

    const auto row = static_cast<int>((first - verdicts.begin()) / sizes_.n);
    const auto column = static_cast<int>((first - verdicts.begin()) % sizes_.n);
    const auto [expected, actual] =
        harness::compare(fixture_.product(), is_transposed_ ? column : row, is_transposed_ ? row : column);
    const std::int64_t missing = std::ranges::count(verdicts, Verdict::kNotANumber);
    const std::int64_t wrong = std::ranges::count(verdicts, Verdict::kWrong);
    Result result{
        "wrong-result",
        fmt::format("Of the {} elements of C, {} are wrong and {} are NaN. The first is C({},{}): expected "
                    "{:.7g}, got {:.7g}.",
                    verdicts.size(), wrong, missing, row, column, expected, std::isnan(actual) ? NAN : actual),
        "", harness::error_map({.rows = sizes_.m, .columns = sizes_.n, .ld = sizes_.n}, verdicts.data())};
    if (missing > 0) result.cure = "An element is NaN if it was never written, or if a read strayed outside A or B.";
    if (missing == 0 && wrong > std::ssize(verdicts) * 3 / 4)
      result.cure = "If every problem is this wrong, check the adapter's orders of A, B and C.";
    return {result, missing};
  }

  const GemmAdapter& adapter_;
  GemmCase sizes_;
  bool is_transposed_;
  GemmFixture fixture_;
};

/// Earlier buffers stay allocated, so each call has new pointers.
Result run_calls(const GemmAdapter& adapter, const std::vector<GemmCase>& calls) {
  std::deque<Call> made;
  for (GemmCase sizes : calls) {
    sizes.seed = made.size();
    const Result result = made.emplace_back(adapter, sizes).run();
    if (result.is_right()) continue;
    return made.size() > 1 ? as_second_call(result) : result;
  }
  return {};
}

/// Small integers tell a wrong sum from one that is only less precise than fp32's.
Result run_random(const GemmAdapter& adapter, const GemmCase& sizes) {
  GemmCase random = sizes;
  random.values = Values::kNormal;
  const Call first(adapter, random);
  Result result = first.run();
  if (result.kind != "wrong-result") return result;
  if (Result exact = Call(adapter, sizes).run(); !exact.is_right()) return exact;
  return {"imprecise-result",
          "Small integers are right, but random values are less precise than fp32 sums. " + result.message,
          "If it means to sum in fp16 or to multiply as tf32, set the adapter's half_sums or tf32."};
}

class Planner {
 public:
  explicit Planner(const GemmAdapter& adapter) : adapter_(adapter) {}

  GemmCase sizes(int m, int n, int k) const {
    const GemmAdapter::Sizes& multiples = adapter_.multiples;
    return {.m = round_up(m, multiples.m),
            .n = round_up(n, multiples.n),
            .k = round_up(k, multiples.k),
            .gaps = false,
            .values = Values::kSmallIntegers};
  }

  static std::string name_of(const GemmCase& sizes) { return fmt::format("M={} N={} K={}", sizes.m, sizes.n, sizes.k); }

  /// Rounding makes some problems the same.
  void add(const std::string& name, std::function<Result(const GemmAdapter&)> run, int sms = 0) {
    if (std::ranges::count(problems, name, &Problem<GemmAdapter>::name) == 0)
      problems.push_back({name, sms, std::move(run)});
  }
  void add(const std::vector<GemmCase>& calls, const std::string& remark, int sms = 0) {
    add(name_of(calls[0]) + remark, [calls](const GemmAdapter& adapter) { return run_calls(adapter, calls); }, sms);
  }
  void add_twice(const GemmCase& sizes, const std::string& remark = "") { add({sizes, sizes}, remark + ", twice"); }

  std::vector<Problem<GemmAdapter>> problems;

 private:
  const GemmAdapter& adapter_;
};

}  // namespace

std::vector<Problem<GemmAdapter>> problems_for(const GemmAdapter& adapter) {
  for (const int multiple : {adapter.multiples.m, adapter.multiples.n, adapter.multiples.k})
    require_range("multiple of a size", multiple, 1024);
  require_range("row_alignment", adapter.row_alignment, 1024);

  Planner plan(adapter);
  plan.add({plan.sizes(256, 256, 256)}, "");
  // The least; less than a tile; ragged; one past a tile and one short; a row and a column; more steps than stages.
  for (const auto& [m, n, k] : std::initializer_list<GemmAdapter::Sizes>{{1, 1, 1},
                                                                         {10, 8, 8},
                                                                         {35, 79, 19},
                                                                         {129, 257, 65},
                                                                         {127, 63, 31},
                                                                         {1, 200, 72},
                                                                         {200, 1, 72},
                                                                         {40, 56, 700}}) {
    plan.add_twice(plan.sizes(m, n, k));
  }
  // Odd numbers of tiles and of steps; and more rows of tiles than a scheduler's usual group of eight.
  for (const GemmCase& sizes : {plan.sizes(600, 260, 160), plan.sizes(1300, 136, 24)})
    plan.add({sizes}, fmt::format(", on {} SMs", kFewSms), kFewSms);
  const GemmCase before = plan.sizes(72, 40, 24);
  const GemmCase after = plan.sizes(72, before.n + 136, before.k + 72);
  plan.add({before, after}, ", then " + Planner::name_of(after));

  const GemmCase ordinary = plan.sizes(70, 90, 100);
  if (!adapter.half_sums) {
    plan.add(Planner::name_of(ordinary) + ", random values",
             [ordinary](const GemmAdapter& any) { return run_random(any, ordinary); });
  }
  if (adapter.strided || adapter.row_alignment > 1) {
    GemmCase strided = ordinary;
    strided.gaps = true;
    plan.add_twice(strided, ", gaps between rows");
  }
  if (adapter.scales) {
    GemmCase scaled = ordinary;
    scaled.alpha = 2;
    scaled.beta = -1;
    plan.add_twice(scaled, ", alpha=2 beta=-1");
  }
  if (adapter.takes_empty) {
    for (const GemmCase& empty : {plan.sizes(0, 8, 8), plan.sizes(8, 0, 8), plan.sizes(8, 8, 0)}) plan.add({empty}, "");
  }
  return plan.problems;
}

}  // namespace tw::review
