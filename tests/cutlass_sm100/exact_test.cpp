// NVIDIA's Blackwell kernels, which are known to work on the hardware, must work in the simulator.
#include "harness/gemm_check.hpp"
#include "peers.hpp"

namespace cutlass_gemms {
namespace {

using namespace tw::harness;

/// Ragged sizes, exactly on small integers and then on random values. There are so many tiles that clusters take over
/// each other's, and go round every ring.
void check(const GemmKernel& kernel, int m, int n, int k) {
  check_gemm_once(kernel, {m, n, k, 2, -1, false, Values::kSmallIntegers});
  require_at_least("clusters_cancelled", 1, "CUTLASS's scheduler should have taken over another cluster's tile.");
  check_gemm_once(kernel, {144, 160, k, 1, 0, false, Values::kNormal});
}

TEST_CASE("bf16: CTA pairs with multicast") { check(kBf16Pairs, 1288, 264, 200); }
TEST_CASE("f16: single CTAs on MN-major operands") { check(kF16MnMajor, 392, 264, 200); }
TEST_CASE("tf32: 64 rows, with multicast among single CTAs") { check(kTf32With64Rows, 644, 260, 100); }
TEST_CASE("FP8: pairs with 64 rows each, on MN-major operands") { check(kFp8Pairs, 400, 208, 400); }
TEST_CASE("fp32: A from tensor memory") { check(kFp32FromTensorMemory, 388, 132, 100); }
TEST_CASE("MXFP8: block scales") { check(kMxfp8Pairs, 1288, 264, 288); }
TEST_CASE("NVFP4: block scales") { check(kNvfp4Pairs, 1288, 264, 544); }

}  // namespace
}  // namespace cutlass_gemms
