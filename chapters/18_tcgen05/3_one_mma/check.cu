#include <kernel.cuh>
#include <string>

#include "harness/gemm_check.hpp"

using namespace tw::harness;
using tw::Major;

namespace {

constexpr GemmKernel kKernel = gemm_kernel<tw::ch18::one_mma::gemm>();

void check_descriptor(int m, int n, bool bf16, Major major_a, Major major_b) {
  struct Field {
    std::string name;
    int first, bits, content;
  };
  const Field fields[] = {{"M / 16", 24, 5, m / 16},
                          {"N / 8", 17, 6, n / 8},
                          {"the type of the sums", 4, 2, 1},
                          {"the type of A", 7, 3, bf16 ? 1 : 0},
                          {"the type of B", 10, 3, bf16 ? 1 : 0},
                          {"whether A is MN-major", 15, 1, major_a == Major::MN ? 1 : 0},
                          {"whether B is MN-major", 16, 1, major_b == Major::MN ? 1 : 0}};
  std::uint32_t rest = tw::ch18::one_mma::describe(m, n, bf16, major_a, major_b);
  INFO("For ", m, " x ", n, std::string(bf16 ? " in bf16:" : " in fp16:"));
  for (const Field& field : fields) {
    const int content = static_cast<int>(rest >> field.first) & ((1 << field.bits) - 1);
    const bool right = content == field.content;
    REQUIRE_MESSAGE(right, "The field at bit ", field.first, ", ", field.name, ", holds ", content, " and should hold ",
                    field.content, ".");
    rest ^= content << field.first;
  }
  const bool nothing_else = rest == 0;
  REQUIRE_MESSAGE(nothing_else, "The descriptor sets bits outside those seven fields. They should all be 0.");
}

}  // namespace

TEST_CASE("describes the shape, the types and the major modes") {
  check_descriptor(128, 256, false, Major::K, Major::K);
  check_descriptor(64, 24, true, Major::K, Major::K);
  check_descriptor(128, 112, true, Major::MN, Major::K);
  check_descriptor(64, 8, false, Major::K, Major::MN);
}

TEST_CASE("multiplies 128 x 16 by 32 x 16, in one instruction") {
  INFO("multiply() should leave a * b in the columns at `sums`.");
  check_gemm(kKernel, {{128, 32, 16}});
  require_at_most("mma_instructions", 1,
                  "Each thread that executes tcgen05.mma starts a whole product: let one do it.");
}
