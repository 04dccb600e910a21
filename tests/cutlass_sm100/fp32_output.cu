#include "build_gemm.cuh"

namespace cutlass_gemms {

struct Tf32With64Rows : Defaults {
  using A = cutlass::tfloat32_t;
  using B = A;
  using Output = float;
  static constexpr bool kBKMajor = false;
  static constexpr int kAlignment = 4;
  using Tile = Shape<64, 128, 32>;
  using Cluster = Shape<2, 2, 1>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized1SmSm100;
  using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized1Sm;
};

struct Fp8Pairs : Defaults {
  using A = cutlass::float_e4m3_t;
  using B = cutlass::float_e5m2_t;
  using Output = float;
  static constexpr bool kAKMajor = false, kBKMajor = false;
  static constexpr int kAlignment = 16, kOutputBytes = 32;
  // With a wider tile, 4.3.5 gives this epilogue pieces that only two of its four warps can reach.
  using Tile = Shape<128, 64, 128>;
  using Cluster = Shape<2, 1, 1>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized2SmSm100;
  using EpilogueSchedule = cutlass::epilogue::NoSmemWarpSpecialized2Sm;
};

struct Fp32FromTensorMemory : Defaults {
  using A = float;
  using B = A;
  using Output = A;
  static constexpr bool kBKMajor = false;
  static constexpr int kAlignment = 4;
  using Tile = Shape<128, 128, 32>;
  using Cluster = Shape<1, 1, 1>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized1SmFastFP32Sm100;
  using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized1Sm;
};

bool tf32_64_rows(const Call& call) { return run<Tf32With64Rows>(call); }
bool fp8_pairs(const Call& call) { return run<Fp8Pairs>(call); }
bool fp32_from_tensor_memory(const Call& call) { return run<Fp32FromTensorMemory>(call); }

}  // namespace cutlass_gemms
