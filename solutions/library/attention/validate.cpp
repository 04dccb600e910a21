#include "attention/validate.hpp"

#include <array>
#include <cinttypes>
#include <cmath>
#include <utility>

#include "checks.hpp"
#include "tw/collective/split_plan.hpp"

namespace tw::library {
namespace {

template <class Void>
std::array<Mode, 4> modes_of(const AttentionArguments& p, const StridedHeads<Void>& tensor, std::int64_t heads,
                             std::int64_t rows) {
  return {make_mode(p.batch, tensor.batch_stride), make_mode(heads, tensor.head_stride),
          make_mode(rows, tensor.row_stride), make_mode(p.head_size, tensor.feature_stride)};
}

Status validate_options(const AttentionArguments& p) {
  if (p.type != DataType::kF16 && p.type != DataType::kBf16) {
    return Status::failure("type is number %d, but attention takes only fp16 and bf16", static_cast<int>(p.type));
  }
  if (p.scale != 0 && (p.scale < 0 || !std::isnormal(2 * p.scale))) {
    return Status::failure("scale is %g, but must be from 1e-38 to 1e38, or 0 for 1 / sqrt(head_size)", p.scale);
  }
  if (p.family > AttentionFamily::kSm100) {
    return Status::failure("there is no family number %d", static_cast<int>(p.family));
  }
  if (p.key_splits < 0 || p.key_splits > kMostSplits) {
    return Status::failure("key_splits is %d, but must be from 0 to %d", p.key_splits, kMostSplits);
  }
  if (p.family == AttentionFamily::kSm100 && p.key_splits > 1) {
    return Status::failure("family is SM100, which does not split keys, but key_splits is %d", p.key_splits);
  }
  if (p.family == AttentionFamily::kSm100 && p.head_size == 256) {
    return Status::failure("family is SM100, which takes heads of 64 and 128, but head_size is 256");
  }
  return {};
}

Status validate_sizes(const AttentionArguments& p) {
  constexpr std::int64_t kLongestMode = std::int64_t{1} << 30;
  for (const auto& [name, extent] : {std::pair{"batch", p.batch},
                                     {"heads", p.heads},
                                     {"kv_heads", p.kv_heads},
                                     {"queries", p.queries},
                                     {"keys", p.keys}}) {
    if (extent < 0 || extent > kLongestMode) {
      return Status::failure("%s is %" PRId64 ", but must be from 0 to 2^30", name, extent);
    }
  }
  if (p.head_size != 64 && p.head_size != 128 && p.head_size != 256) {
    return Status::failure("head_size is %" PRId64 ", but must be 64, 128 or 256", p.head_size);
  }
  if (p.kv_heads != 0 && p.heads % p.kv_heads != 0) {
    return Status::failure("kv_heads is %" PRId64 ", but must divide heads, which is %" PRId64, p.kv_heads, p.heads);
  }
  const auto rows = [&](std::int64_t heads, std::int64_t length) {
    return static_cast<double>(p.batch) * static_cast<double>(heads) * static_cast<double>(length);
  };
  if (rows(p.heads, p.queries) > kLongestMode) return Status::failure("batch * heads * queries is more than 2^30");
  if (rows(kv_heads_of(p), p.keys) > 0x1p40) return Status::failure("batch * kv_heads * keys is more than 2^40");
  return {};
}

}  // namespace

Status validate_shape(const AttentionArguments& p) {
  TW_TRY(validate_options(p));
  TW_TRY(validate_sizes(p));
  if (has_no_output(p)) return {};

  const std::array<Mode, 4> o_modes = modes_of(p, p.o, p.heads, p.queries);
  TW_TRY(validate_span('q', modes_of(p, p.q, p.heads, p.queries)));
  TW_TRY(validate_span('k', modes_of(p, p.k, kv_heads_of(p), p.keys)));
  TW_TRY(validate_span('v', modes_of(p, p.v, kv_heads_of(p), p.keys)));
  TW_TRY(validate_span('o', o_modes));
  if (!elements_are_apart(o_modes)) {
    return Status::failure("elements of o overlap: its batch, head, row and feature strides are %" PRId64 ", %" PRId64
                           ", %" PRId64 " and %" PRId64,
                           p.o.batch_stride, p.o.head_stride, p.o.row_stride, p.o.feature_stride);
  }
  for (const auto& [name, data] : {std::pair{"q", p.q.data}, {"k", p.k.data}, {"v", p.v.data}, {"o", p.o.data}}) {
    TW_TRY(validate_alignment(name, data, sizeof(std::uint16_t)));
  }
  TW_TRY(validate_alignment("log_sum_exp", p.log_sum_exp, sizeof(float)));
  TW_TRY(validate_alignment("query_lengths", p.query_lengths, sizeof(int)));
  return validate_alignment("key_lengths", p.key_lengths, sizeof(int));
}

Status validate_pointers(const AttentionArguments& p) {
  const auto validate_input = [&](const char* name, const void* data) {
    TW_TRY(validate_on_device(name, data));
    return data != p.o.data ? Status() : Status::failure("o is the same memory as %s, and would overwrite it", name);
  };
  TW_TRY(validate_input("q", p.q.data));
  if (p.keys > 0) {
    TW_TRY(validate_input("k", p.k.data));
    TW_TRY(validate_input("v", p.v.data));
  }
  TW_TRY(validate_on_device("o", p.o.data));
  if (p.log_sum_exp != nullptr) TW_TRY(validate_on_device("log_sum_exp", p.log_sum_exp));
  if (p.query_lengths != nullptr) TW_TRY(validate_on_device("query_lengths", p.query_lengths));
  if (p.key_lengths != nullptr) TW_TRY(validate_on_device("key_lengths", p.key_lengths));
  return {};
}

}  // namespace tw::library
