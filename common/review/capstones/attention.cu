#include "11_attention/6_capstone/kernel.cuh"
#include "tw_review.hpp"

namespace {

using tw::bfloat16_t;

bool launch(const tw::review::Attention<bfloat16_t>& p) {
  const auto dense = [&]<class T>(T* data, std::int64_t heads, std::int64_t rows) {
    return tw::Heads<T>{data, heads * rows * p.head_size, rows * p.head_size, p.head_size};
  };
  const bfloat16_t *q = p.q, *k = p.k, *v = p.v;
  const tw::AttentionProblem<bfloat16_t> problem{p.batch,
                                                 p.heads,
                                                 p.kv_heads,
                                                 p.queries,
                                                 p.keys,
                                                 p.head_size,
                                                 dense(q, p.heads, p.queries),
                                                 dense(k, p.kv_heads, p.keys),
                                                 dense(v, p.kv_heads, p.keys),
                                                 dense(p.o, p.heads, p.queries),
                                                 p.scale,
                                                 p.causal};
  using tw::ch11::attention_with, tw::ch11::Config;
  return (p.head_size == 64 ? attention_with<Config<bfloat16_t, 64>>(problem)
                            : attention_with<Config<bfloat16_t, 128>>(problem))
      .ok();
}

}  // namespace

tw::review::AttentionAdapter review_attention() {
  tw::review::AttentionAdapter adapter(launch);
  adapter.mask = tw::review::kEitherMask;
  adapter.unequal_lengths = adapter.grouped_heads = true;
  return adapter;
}
