#include <kernel.cuh>
#include <set>

#include "harness/device_vector.hpp"
#include "harness/gemm_fixture.hpp"
#include "harness/plain_gemm.hpp"

using namespace tw::harness;

constexpr GemmKernel kKernel = plain_gemm<tw::ch21::shapes::gemm>();

namespace {

// Calls the launcher with a product's arguments as `change` leaves them, and then with the product itself. `change` may
// borrow from a second product of the same shape.
void check_second_call(const char* difference, void (*change)(Product&, const Product&)) {
  const GemmFixture fixture(kKernel.form, {.m = 128, .n = 128, .k = 128, .values = Values::kSmallIntegers});
  const GemmFixture other(kKernel.form, {.m = 128, .n = 128, .k = 128});
  check_gemm_once(kKernel, {1, 1, 1});  // Whatever an earlier case left behind is now replaced.
  Product before = fixture.product();
  change(before, other.product());
  require_ok(kKernel.launch(before, nullptr));
  fixture.reset_output();
  require_ok(kKernel.launch(fixture.product(), nullptr));
  require_no_fault(fixture.fault(), "After a call with " + std::string(difference) + ", ");
}

}  // namespace

TEST_CASE("multiplies at its author's size") { check_gemm_once(kKernel, {256, 256, 256}); }

TEST_CASE("multiplies at other sizes") {
  for (const GemmCase& problem : {GemmCase{384, 256, 64}, {35, 79, 19}, {700, 130, 75}, {1, 1, 1}}) {
    check_gemm_once(kKernel, problem);
  }
}

TEST_CASE("is right on the second call") {
  check_second_call("another A", [](Product& p, const Product& other) { p.a = other.a; });
  check_second_call("another B", [](Product& p, const Product& other) { p.b = other.b; });
  check_second_call("a smaller M", [](Product& p, const Product&) { p.c.rows = 64; });
  check_second_call("a smaller N", [](Product& p, const Product&) { p.c.columns = 64; });
  check_second_call("a smaller K", [](Product& p, const Product&) { p.a.columns = 64; });
  check_second_call("another lda", [](Product& p, const Product&) { p.a.ld = 128; });
  check_second_call("another ldb", [](Product& p, const Product&) { p.b.ld = 128; });
}

TEST_CASE("is repaired at no cost") {
  check_gemm_once(kKernel, {5 * 64, 3 * 64, 64});
  require_at_most("mma_flops", 2 * (5 * 64) * (3 * 64) * 64, "Multiply each tile of C once, and no tile outside it.");

  std::set<int> rows, columns;
  for (int block = 0; block < 32; ++block) {
    const auto tile = tw::ch21::shapes::tile_of_block(block, 33, 35);
    rows.insert(tile.m);
    columns.insert(tile.n);
  }
  const std::size_t panels = rows.size() + columns.size();
  const bool local = panels <= 12;
  REQUIRE_MESSAGE(local, "The numbers are right, but the method is not: the first 32 of 33 x 35 tiles read ", panels,
                  " panels of A and B, and they came reading 12. Keep the bands.");
}

TEST_CASE("is right at large sizes") { check_gemm_on_gpu(kKernel, {{3000, 5001, 2051}}); }
