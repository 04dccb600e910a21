#include "build_gemm.cuh"

namespace cutlass_gemms {

struct Bf16Pairs : Defaults {
  using A = cutlass::bfloat16_t;
  using B = A;
  using Output = A;
  using Tile = Shape<256, 256, 64>;
  using Cluster = Shape<2, 2, 1>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized2SmSm100;
  using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized2Sm;
};

struct F16MnMajor : Defaults {
  using A = cutlass::half_t;
  using B = A;
  using Output = A;
  static constexpr bool kAKMajor = false, kBKMajor = false;
  using Tile = Shape<128, 256, 64>;
  using Cluster = Shape<1, 1, 1>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized1SmSm100;
  using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized1Sm;
};

bool bf16_pairs(const Call& call) { return run<Bf16Pairs>(call); }
bool f16_mn_major(const Call& call) { return run<F16MnMajor>(call); }

}  // namespace cutlass_gemms
