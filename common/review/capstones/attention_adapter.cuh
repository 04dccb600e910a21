/// @file
/// The adapter of a finished attention kernel, whose counters a sweep sets beside the reviewed kernel's.
#pragma once

#include "tw/collective/attention_problem.hpp"
#include "tw_review.hpp"

namespace tw::review {

inline AttentionProblem<bfloat16_t> problem_of(const Attention<bfloat16_t>& p) {
  const auto dense = [&]<class T>(T* data, std::int64_t heads, std::int64_t rows) {
    return Heads<T>{data, heads * rows * p.head_size, rows * p.head_size, p.head_size};
  };
  const bfloat16_t *q = p.q, *k = p.k, *v = p.v;
  return {.batch = p.batch,
          .heads = p.heads,
          .kv_heads = p.kv_heads,
          .queries = p.queries,
          .keys = p.keys,
          .head_size = p.head_size,
          .q = dense(q, p.heads, p.queries),
          .k = dense(k, p.kv_heads, p.keys),
          .v = dense(v, p.kv_heads, p.keys),
          .o = dense(p.o, p.heads, p.queries),
          .scale = p.scale,
          .causal = p.causal};
}

template <Status (*kLaunch)(const AttentionProblem<bfloat16_t>&)>
AttentionAdapter attention_adapter() {
  AttentionAdapter adapter(+[](const Attention<bfloat16_t>& p) { return kLaunch(problem_of(p)).ok(); });
  adapter.mask = kEitherMask;
  adapter.unequal_lengths = adapter.grouped_heads = true;
  return adapter;
}

}  // namespace tw::review
