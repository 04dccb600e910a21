#include "c_api.hpp"

#include "tilewright/attention.hpp"
#include "tilewright/tilewright.h"

namespace {

using tw::Status;
using tw::library::report;

template <class Void>
tw::StridedHeads<Void> heads(Void* data, const tw_head_strides& strides) {
  return {data, strides.batch, strides.head, strides.row, strides.feature};
}

Status convert(const tw_attention_arguments* from, tw::AttentionArguments& to) {
  if (from == nullptr) return Status::failure("arguments is a null pointer");
  // Checked here, since the narrower C++ enumerations would wrap around.
  if (from->type < 0 || from->type > UINT8_MAX) return Status::failure("there is no type number %d", from->type);
  if (from->family < 0 || from->family > UINT8_MAX)
    return Status::failure("there is no family number %d", from->family);
  to = {.type = static_cast<tw::DataType>(from->type),
        .batch = from->batch,
        .heads = from->heads,
        .kv_heads = from->kv_heads,
        .queries = from->queries,
        .keys = from->keys,
        .head_size = from->head_size,
        .q = heads(from->q, from->q_strides),
        .k = heads(from->k, from->k_strides),
        .v = heads(from->v, from->v_strides),
        .o = heads(from->o, from->o_strides),
        .scale = from->scale,
        .causal = from->causal != 0,
        .log_sum_exp = from->log_sum_exp,
        .query_lengths = from->query_lengths,
        .key_lengths = from->key_lengths,
        .family = static_cast<tw::AttentionFamily>(from->family),
        .key_splits = from->key_splits};
  return {};
}

}  // namespace

tw_attention_arguments tw_attention_defaults() {
  tw_attention_arguments arguments{};
  arguments.type = TW_BF16;
  arguments.batch = arguments.heads = 1;
  arguments.q_strides = arguments.k_strides = arguments.v_strides = arguments.o_strides = {0, 0, 0, 1};
  return arguments;
}

int tw_attention_workspace_bytes(const tw_attention_arguments* arguments, size_t* bytes) {
  if (bytes == nullptr) return report(Status::failure("bytes is a null pointer"));
  tw::AttentionArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::attention_workspace_bytes(converted, *bytes) : status);
}

int tw_attention(const tw_attention_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream) {
  tw::AttentionArguments converted;
  const Status status = convert(arguments, converted);
  return report(status.ok() ? tw::attention(converted, {workspace, workspace_bytes}, static_cast<cudaStream_t>(stream))
                            : status);
}
