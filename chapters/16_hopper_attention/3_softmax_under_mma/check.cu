#include <kernel.cuh>

#include "harness/attention_block.cuh"

using namespace tw::harness;
using tw::ch16::Overlapped;

TEST_CASE("attends to one tile of keys") { check_roles<Overlapped>({.queries = 64, .keys = 128}); }

TEST_CASE("attends to two tiles of keys") { check_roles<Overlapped>({.queries = 64, .keys = 2 * 128}); }

TEST_CASE("takes the exponentials while a wgmma is pending") {
  constexpr int kTiles = 6;
  check_roles<Overlapped>({.queries = 64, .keys = kTiles * 128});
  require_at_least("exponentials_under_own_mma", (kTiles - 1) * 64 * 128,
                   "Start a second batch before you wait for the scores, and leave it running during block.weigh(). "
                   "If you do, the compiler has moved the exponentials: see warpgroup_fence_operand().");
  require_asynchronous_products();
}

TEST_CASE("takes any number of queries and keys") { check_roles_on_any_size<Overlapped>(); }
