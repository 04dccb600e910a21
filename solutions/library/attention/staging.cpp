#include "attention/staging.hpp"

#include <cmath>
#include <type_traits>

#include "attention/validate.hpp"
#include "workspace.hpp"

namespace tw::library {
namespace {

using Bits = std::uint16_t;

// The kernels move 16 bytes at a time. SM80's holds a row's stride in 32 bits, and a tensor map any stride in 40.
template <class Void>
bool suits_kernels(const StridedHeads<Void>& tensor) {
  const auto suits = [](std::int64_t stride, int bits) {
    const std::int64_t bytes = stride * std::int64_t{sizeof(Bits)};
    return bytes >= 0 && bytes % 16 == 0 && bytes < std::int64_t{1} << bits;
  };
  return reinterpret_cast<std::uintptr_t>(tensor.data) % 16 == 0 && tensor.feature_stride == 1 &&
         suits(tensor.row_stride, 32) && suits(tensor.head_stride, 40) && suits(tensor.batch_stride, 40);
}

class HeadsStager {
 public:
  explicit HeadsStager(void* workspace) : workspace_(workspace) {}

  AttentionStaging run(const AttentionArguments& p) {
    AttentionCall& call = staging_.call;
    call = {.batch = static_cast<int>(p.batch),
            .heads = static_cast<int>(p.heads),
            .kv_heads = static_cast<int>(kv_heads_of(p)),
            .queries = static_cast<int>(p.queries),
            .keys = static_cast<int>(p.keys),
            .head_size = static_cast<int>(p.head_size),
            .scale = p.scale != 0 ? p.scale : static_cast<float>(1 / std::sqrt(p.head_size)),
            .causal = p.causal,
            .log_sum_exp = p.log_sum_exp,
            .query_lengths = p.query_lengths,
            .key_lengths = p.key_lengths};
    call.q = place<const Bits>(p.q, call.heads, call.queries, p.query_lengths, staging_.before[0]);
    if (call.keys > 0) {
      call.k = place<const Bits>(p.k, call.kv_heads, call.keys, p.key_lengths, staging_.before[1]);
      call.v = place<const Bits>(p.v, call.kv_heads, call.keys, p.key_lengths, staging_.before[2]);
    }
    call.o = place<Bits>(p.o, call.heads, call.queries, p.query_lengths, staging_.after);
    return staging_;
  }

 private:
  // The tensor itself if the kernels take it. Otherwise a packed one in the workspace, and `copy` goes between the two.
  template <class T, class Void>
  Heads<T> place(StridedHeads<Void> tensor, int heads, int rows, const int* lengths, HeadsCopy& copy) {
    const int batch = staging_.call.batch;
    const int features = staging_.call.head_size;
    if (batch == 1) tensor.batch_stride = 0;
    if (heads == 1) tensor.head_stride = 0;
    if (rows == 1) tensor.row_stride = 0;
    if (suits_kernels(tensor)) {
      return {static_cast<T*>(tensor.data), tensor.batch_stride, tensor.head_stride, tensor.row_stride};
    }
    const std::int64_t head = std::int64_t{rows} * features;
    void* const packed = take_from(workspace_, staging_.bytes, batch * (heads * head) * sizeof(Bits));
    copy = {.batch = batch, .heads = heads, .rows = rows, .features = features, .lengths = lengths};
    if constexpr (std::is_const_v<T>) {
      copy.from = tensor;
      copy.to = {packed, heads * head, head, features};
    } else {
      copy.from = {packed, heads * head, head, features};
      copy.to = tensor;
    }
    ++staging_.copies;
    return {static_cast<T*>(packed), heads * head, head, features};
  }

  void* workspace_;
  AttentionStaging staging_;
};

}  // namespace

AttentionStaging stage(const AttentionArguments& arguments, void* workspace) {
  return HeadsStager(workspace).run(arguments);
}

}  // namespace tw::library
