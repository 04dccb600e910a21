#include <kernel.cuh>

#include "harness/attention_block.cuh"

using namespace tw::harness;

TEST_CASE("attends to one tile of keys") { check_roles<OneRing>({.queries = 64, .keys = 128}); }

TEST_CASE("attends to several tiles of keys") { check_roles<OneRing>({.queries = 64, .keys = 5 * 128}); }

TEST_CASE("keeps the weights out of shared memory") {
  check_roles<OneRing>({.queries = 64, .keys = 128});
  require_at_most("shared_store_bytes", 0,
                  "Each thread already holds the weights that the second product wants of it.");
  require_at_most("shared_load_bytes", 0, "wgmma reads K and V where they lie, so no thread needs to.");
  require_asynchronous_products();
}

TEST_CASE("takes any number of queries and keys") { check_roles_on_any_size<OneRing>(); }
