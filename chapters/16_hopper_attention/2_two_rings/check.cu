#include <kernel.cuh>

#include "harness/attention_block.cuh"

using namespace tw::harness;
using tw::ch16::TwoRings;

TEST_CASE("attends to one tile of keys") { check_roles<TwoRings>({.queries = 64, .keys = 128}); }

TEST_CASE("goes round both rings, and frees K before the second product ends") {
  check_roles<TwoRings>({.queries = 64, .keys = 5 * 128});
  require_at_most(
      "max_mma_waits_per_arrival", 1,
      "Two products ended with no release between them. K's stage is free as soon as the scores are there.");
  require_asynchronous_products();
}

TEST_CASE("takes any number of queries and keys") { check_roles_on_any_size<TwoRings>(); }
