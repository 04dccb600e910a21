#include <kernel.cuh>
#include <numeric>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/seed.hpp"
#include "tw/arch/launch.cuh"

using namespace tw::ch18::mailbox;
using namespace tw::harness;

namespace {

void check_mail(int tiles) {
  const int rows = tiles * tw::kWarpgroupSize, words = rows * kWords;
  std::vector<std::uint32_t> sent(words);
  std::iota(sent.begin(), sent.end(), 1 + class_seed() % 100000);
  const DeviceVector<std::uint32_t> in(sent), out(sent.size());
  const Mail mail{reinterpret_cast<const Row*>(in.data()), reinterpret_cast<Row*>(out.data()), rows};
  require_ok(tw::launch(mail_kernel, {.grid = 1, .threads = kThreads}, mail));
  const std::vector<std::uint32_t> got = out.to_host();
  for (int i = 0; i < words; ++i) {
    const bool right = got[i] == sent[i];
    REQUIRE_MESSAGE(right, "Word ", i % kWords, " of row ", i / kWords, " was posted as ", sent[i],
                    " and collected as ", got[i], ". All ", kWords, " words need a column of their own.");
  }
  for (const char* bytes : {"tmem_store_bytes", "tmem_load_bytes"})
    require_at_least(bytes, words * 4, "Every word should pass through tensor memory.");
}

}  // namespace

TEST_CASE("finds each warp's lanes") {
  for (const std::uint32_t base : {0U, 448U}) {
    for (unsigned warp = 0; warp < 8; ++warp) {
      const unsigned column = 5 * warp;
      const std::uint32_t address = address_for(base, static_cast<int>(warp), static_cast<int>(column));
      const bool right = address >> 16 == warp % 4 * 32 && (address & 0xffff) == base + column;
      REQUIRE_MESSAGE(right, "address_for(", base, ", ", warp, ", ", column, ") is lane ", address >> 16, ", column ",
                      address & 0xffff, ". It should be lane ", warp % 4 * 32, ", column ", base + column, ".");
    }
  }
}

TEST_CASE("delivers one tile") { check_mail(1); }

TEST_CASE("uses the same columns for tile after tile") { check_mail(3); }
