// CUTLASS's Blackwell GEMMs behind plain functions. Each takes half a minute to compile, so they are built once,
// and whoever calls them sees no CUTLASS header.
#pragma once

namespace cutlass_gemms {

/// D = alpha A B + beta C. Nothing is padded; C and D are row-major.
struct Call {
  int m = 0, n = 0, k = 0;
  const void* a = nullptr;
  const void* b = nullptr;
  const void* c = nullptr;
  void* d = nullptr;
  float alpha = 1, beta = 0;
  const void* a_scales = nullptr;
  const void* b_scales = nullptr;
};

// Each returns whether CUTLASS accepted and launched the call. A tile is the MMA's: that of both CTAs in a pair.

/// bf16 in and out, K-major. Pairs, 256x256x64, clusters of 2x2.
bool bf16_pairs(const Call& call);
/// fp16 in and out, MN-major. Single CTAs, 128x256x64, no clusters.
bool f16_mn_major(const Call& call);
/// tf32 in, fp32 out; A K-major, B N-major. Single CTAs, 64x128x32, clusters of 2x2.
bool tf32_64_rows(const Call& call);
/// e4m3 times e5m2, MN-major, fp32 out. Pairs, 128x64x128, clusters of 2x1. The epilogue stores from registers.
bool fp8_pairs(const Call& call);
/// fp32 as three bf16 terms; A K-major and through tensor memory, B N-major. Single CTAs, 128x128x32.
bool fp32_from_tensor_memory(const Call& call);
/// e4m3 with a ue8m0 scale for every 32 values, K-major, bf16 out. Pairs, 256x256x128, clusters of 2x2.
bool mxfp8_pairs(const Call& call);
/// e2m1 with a ue4m3 scale for every 16 values, K-major, bf16 out. Pairs, 256x256x256, clusters of 2x2.
bool nvfp4_pairs(const Call& call);

}  // namespace cutlass_gemms
