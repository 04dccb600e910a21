// Attention on floats with a warp for each query, over (batch, row, head, feature) tensors. With -DNO_MAXIMUM, exp()
// is given the scores as they are.
#include <cmath>
#include <tw_review.hpp>

__global__ void attend(tw::review::Attention<float> p) {
  const int query = blockIdx.x, head = blockIdx.y, sequence = blockIdx.z;
  const int row = ((sequence * p.queries + query) * p.heads + head) * 32 + threadIdx.x;
  const int keys = p.causal ? p.keys - (p.queries - 1 - query) : p.keys;
  const float2 q = reinterpret_cast<float2*>(p.q)[row];
  float2 out{0, 0};
  float most = -INFINITY, sum = 0;
  for (int key = 0; key < keys; ++key) {
    const int at = ((sequence * p.keys + key) * p.kv_heads + head / (p.heads / p.kv_heads)) * 32 + threadIdx.x;
    const float2 k = reinterpret_cast<float2*>(p.k)[at], v = reinterpret_cast<float2*>(p.v)[at];
    float score = (q.x * k.x + q.y * k.y) * p.scale;
    for (int step = 16; step > 0; step /= 2) score += __shfl_xor_sync(~0u, score, step);
#ifdef NO_MAXIMUM
    const float keep = 1, weight = __expf(score);
#else
    const float next = fmaxf(most, score), keep = __expf(most - next), weight = __expf(score - next);
    most = next;
#endif
    sum = sum * keep + weight;
    out = {out.x * keep + weight * v.x, out.y * keep + weight * v.y};
  }
  reinterpret_cast<float2*>(p.o)[row] = keys > 0 ? float2{out.x / sum, out.y / sum} : float2{0, 0};
}

void launch(const tw::review::Attention<float>& p) { attend<<<dim3(p.queries, p.heads, p.batch), 32>>>(p); }

tw::review::AttentionAdapter review_attention() {
  tw::review::AttentionAdapter adapter(launch);
  adapter.mask = tw::review::kCausal;
  adapter.heads_inside = adapter.grouped_heads = adapter.unequal_lengths = true;
  return adapter;
}
