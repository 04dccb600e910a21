#include "bench/attention_rows.hpp"

#include "bench/torch_contest.hpp"

namespace tw::bench {

std::vector<Row> attention_rows() {
  const auto row = [](const char* id, const char* work, Aim aim, const char* peer = "cuDNN") {
    return Row{id, work, peer, Needs::kSm80, aim, [id] { return attention_contest(id); }};
  };
  // Batch x heads x positions x head size.
  return {
      row("attn_sm80", "bf16 4x16x4096x128, causal", {0.95, 1.15, 305}, "FlashAttention-2"),
      row("attn_d64_s4096", "bf16 4x32x4096x64", {0.9, 1.05, 488}),
      row("attn_d64_s4096_causal", "bf16 4x32x4096x64, causal", {0.9, 1.05, 434}),
      row("attn_d128_s1024", "bf16 16x16x1024x128", {0.9, 1.05, 599}),
      row("attn_d128_s1024_causal", "bf16 16x16x1024x128, causal", {0.9, 1.05, 419}),
      row("attn_d128_s4096", "bf16 4x16x4096x128", {0.9, 1.05, 672}),
      row("attn_d128_s4096_causal", "bf16 4x16x4096x128, causal", {0.9, 1.05, 576}),
      row("attn_d128_s16384", "bf16 1x16x16384x128", {0.9, 1.05, 675}),
      row("attn_d128_s16384_causal", "bf16 1x16x16384x128, causal", {0.9, 1.05, 627}),
      row("attn_d256_s4096_causal", "bf16 4x8x4096x256, causal", {0.85, 1.05, 605}),
      row("attn_fp16_d128_s4096_causal", "fp16 4x16x4096x128, causal", {0.9, 1.05, 569}),
      row("decode_b1", "bf16 1 query, 8192 keys", {0.9, 1.3, 1638}),
      row("decode_b32", "bf16 1 query, 8192 keys, x32", {0.93, 1.02, 3035}),
      Row{"attn_blackwell",
          "bf16 4x16x4096x128, causal",
          "cuDNN",
          Needs::kSm100a,
          {},
          [] { return attention_contest("attn_blackwell"); }},
      row("attn_errors", "errors against fp64", {}, "PyTorch's fused kernels"),
  };
}

}  // namespace tw::bench
