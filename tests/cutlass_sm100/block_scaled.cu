#include "build_gemm.cuh"

namespace cutlass_gemms {

struct BlockScaledPairs : Defaults {
  using OpClass = cutlass::arch::OpClassBlockScaledTensorOp;
  using Output = cutlass::bfloat16_t;
  using Cluster = Shape<2, 2, 1>;
  using EpilogueSchedule = cutlass::epilogue::TmaWarpSpecialized2Sm;
};

struct Mxfp8Pairs : BlockScaledPairs {
  using A = cutlass::mx_float8_t<cutlass::float_e4m3_t>;
  using B = A;
  static constexpr int kAlignment = 16;
  using Tile = Shape<256, 256, 128>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized2SmMxf8f6f4Sm100;
};

struct Nvfp4Pairs : BlockScaledPairs {
  using A = cutlass::nv_float4_t<cutlass::float_e2m1_t>;
  using B = A;
  static constexpr int kAlignment = 32;
  using Tile = Shape<256, 256, 256>;
  using Schedule = cutlass::gemm::KernelTmaWarpSpecialized2SmNvf4Sm100;
};

bool mxfp8_pairs(const Call& call) { return run<Mxfp8Pairs>(call); }
bool nvfp4_pairs(const Call& call) { return run<Nvfp4Pairs>(call); }

}  // namespace cutlass_gemms
