#include "16_hopper_attention/6_capstone/kernel.cuh"
#include "review/capstones/attention_adapter.cuh"

namespace {

using tw::bfloat16_t, tw::ch16::attention_with, tw::ch16::Config;

tw::Status attend(const tw::AttentionProblem<bfloat16_t>& p) {
  return p.head_size == 64 ? attention_with<Config<bfloat16_t, 64>>(p) : attention_with<Config<bfloat16_t, 128>>(p);
}

}  // namespace

tw::review::AttentionAdapter review_attention() { return tw::review::attention_adapter<attend>(); }
