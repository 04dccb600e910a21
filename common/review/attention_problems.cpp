#include <cuda_fp16.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

#include "harness/attention_reference.hpp"
#include "harness/device.hpp"
#include "harness/error_map.hpp"
#include "review/problems.hpp"

namespace tw::review {
namespace {

using harness::DeviceBuffer;
using harness::Element;
using harness::RowVerdict;
using harness::Verdict;
using Bits = std::uint16_t;

struct Sizes {
  int batch, heads, kv_heads, queries, keys, head_size;
  bool causal;
  float spread = 1;  ///< Scales Q, and so the scores. A power of two.
};

/// The reference reads 16-bit elements, so a kernel on floats gets fp16's values, and is held to fp16's precision.
Element judged_element(const AttentionAdapter& adapter) {
  return adapter.element == Type::kBf16 ? Element::kBf16 : Element::kF16;
}

float widen(Bits bits, Element element) {
  return element == Element::kF16 ? __half2float(__half_raw{bits}) : std::bit_cast<float>(std::uint32_t{bits} << 16);
}

/// Exact for bf16, which is only ever given its own values.
Bits narrow(float value, Element element) {
  return element == Element::kF16 ? static_cast<__half_raw>(__float2half(value)).x
                                  : std::bit_cast<std::uint32_t>(value) >> 16;
}

/// One dense tensor, as the kernel has it on the device and as the reference reads it on the host.
class Tensor {
 public:
  Tensor(const AttentionAdapter& adapter, const Sizes& sizes, int heads, int rows)
      : element_(judged_element(adapter)),
        is_wide_(adapter.element == Type::kF32),
        bits_(static_cast<std::size_t>(sizes.batch) * heads * rows * sizes.head_size),
        buffer_(bits_.size() * (is_wide_ ? sizeof(float) : sizeof(Bits))),
        strides_{nullptr, std::int64_t{heads} * rows * sizes.head_size,
                 (adapter.heads_inside ? 1 : rows) * sizes.head_size,
                 (adapter.heads_inside ? heads : 1) * sizes.head_size} {
    buffer_.poison();
  }

  void fill(std::uint64_t seed, float spread) {
    const DeviceBuffer drawn(bits_.size() * sizeof(Bits));
    const auto count = static_cast<int>(bits_.size());
    harness::fill({drawn.data(), element_, 1, count, true, count}, {.seed = seed});
    drawn.download(bits_.data());
    std::vector<float> values;
    for (Bits& bits : bits_) bits = narrow(values.emplace_back(spread * widen(bits, element_)), element_);
    buffer_.upload(is_wide_ ? static_cast<const void*>(values.data()) : bits_.data());
  }

  void download() {
    if (!is_wide_) return buffer_.download(bits_.data());
    std::vector<float> values(bits_.size());
    buffer_.download(values.data());
    std::ranges::transform(values, bits_.begin(), [this](float value) { return narrow(value, element_); });
  }

  [[nodiscard]] void* on_device() const { return buffer_.data(); }
  template <class T>
  Heads<T> on_host() {
    return {bits_.data(), strides_.batch_stride, strides_.head_stride, strides_.row_stride};
  }

 private:
  Element element_;
  bool is_wide_;
  std::vector<Bits> bits_;
  DeviceBuffer buffer_;
  Heads<Bits> strides_;
};

/// The buffers of one call.
class Call {
 public:
  Call(const AttentionAdapter& adapter, const Sizes& sizes, std::uint64_t seed)
      : adapter_(adapter),
        q_(adapter, sizes, sizes.heads, sizes.queries),
        k_(adapter, sizes, sizes.kv_heads, sizes.keys),
        v_(adapter, sizes, sizes.kv_heads, sizes.keys),
        o_(adapter, sizes, sizes.heads, sizes.queries),
        problem_{sizes.batch,
                 sizes.heads,
                 sizes.kv_heads,
                 sizes.queries,
                 sizes.keys,
                 sizes.head_size,
                 q_.on_host<const Bits>(),
                 k_.on_host<const Bits>(),
                 v_.on_host<const Bits>(),
                 o_.on_host<Bits>(),
                 1 / std::sqrt(static_cast<float>(sizes.head_size)),
                 sizes.causal} {
    q_.fill(3 * seed, sizes.spread);
    k_.fill(3 * seed + 1, 1);
    v_.fill(3 * seed + 2, 1);
  }

  Result run() {
    const harness::RawAttention& p = problem_;
    Result launched = call_launcher([&] {
      return adapter_.launch({p.batch, p.heads, p.kv_heads, p.queries, p.keys, p.head_size, q_.on_device(),
                              k_.on_device(), v_.on_device(), o_.on_device(), p.scale, p.causal});
    });
    if (!launched.is_right()) return launched;
    o_.download();
    return judge(harness::judge_attention(p, judged_element(adapter_), 0));
  }

 private:
  [[nodiscard]] Result judge(const std::vector<RowVerdict>& rows) const {
    const harness::RawAttention& p = problem_;
    std::vector<Verdict> verdicts(rows.size());
    std::ranges::transform(rows, verdicts.begin(), [](const RowVerdict& row) {
      return row.kind == RowVerdict::kRight ? Verdict::kRight
             : std::isnan(row.actual)       ? Verdict::kNotANumber
                                            : Verdict::kWrong;
    });
    const auto first =
        std::ranges::find_if(verdicts, [](Verdict verdict) { return verdict != Verdict::kRight; }) - verdicts.begin();
    if (first == std::ssize(rows)) return {};
    const RowVerdict& row = rows[first];
    const auto missing = std::ranges::count(verdicts, Verdict::kNotANumber);
    return {
        "wrong-attention",
        fmt::format("Of the {} rows of O, {} are wrong and {} hold NaN. The first is query {} of head {} in sequence "
                    "{}, which sees {} of the keys: feature {} should be {:.6g}, and is {:.6g}.",
                    rows.size(), std::ranges::count(verdicts, Verdict::kWrong), missing, first % p.queries,
                    first / p.queries % p.heads, first / p.queries / p.heads, row.keys, row.feature, row.expected,
                    std::isnan(row.actual) ? NAN : row.actual),
        missing > 0
            ? "A row holds NaN if it was never written, if exp overflowed, or if it sees no key and 0 was divided by 0."
            : "Check the mask at the last tile of keys, and the rescaling when a row's maximum grows.",
        "A line for each head of each sequence, and a column for each query.\n" +
            harness::error_map({.rows = p.batch * p.heads, .columns = p.queries, .ld = p.queries}, verdicts.data())};
  }

  const AttentionAdapter& adapter_;
  Tensor q_, k_, v_, o_;
  harness::RawAttention problem_;
};

/// Earlier buffers stay allocated, so each call has new pointers.
Result run_calls(const AttentionAdapter& adapter, const Sizes& sizes, int calls) {
  std::deque<Call> made;
  for (int call = 0; call < calls; ++call) {
    const Result result = made.emplace_back(adapter, sizes, call).run();
    if (!result.is_right()) return call > 0 ? as_second_call(result) : result;
  }
  return {};
}

std::string name_of(const Sizes& sizes) {
  std::string name = fmt::format("batch={} heads={}", sizes.batch, sizes.heads);
  if (sizes.kv_heads != sizes.heads) name += fmt::format(" kv_heads={}", sizes.kv_heads);
  name += fmt::format(" queries={} keys={}", sizes.queries, sizes.keys);
  if (sizes.causal) name += ", causal";
  return sizes.spread == 1 ? name : name + ", large scores";
}

}  // namespace

std::vector<Problem<AttentionAdapter>> problems_for(const AttentionAdapter& adapter) {
  require_range("head_size", adapter.head_size, harness::kWidestHead);
  require_range("multiple", adapter.multiple, 1024);

  std::vector<Problem<AttentionAdapter>> problems;
  const auto add = [&](Sizes sizes, int calls, int sms = 0) {
    sizes.queries = round_up(sizes.queries, adapter.multiple);
    sizes.keys = round_up(sizes.keys, adapter.multiple);
    const std::string name =
        name_of(sizes) + (calls > 1 ? ", twice" : "") + (sms > 0 ? fmt::format(", on {} SMs", sms) : "");
    if (std::ranges::count(problems, name, &Problem<AttentionAdapter>::name) > 0) return;
    problems.push_back({name, sms, [=](const AttentionAdapter& any) { return run_calls(any, sizes, calls); }});
  };
  const int size = adapter.head_size;
  for (const bool causal : {false, true}) {
    if (adapter.mask == (causal ? kNoMask : kCausal)) continue;
    if (problems.empty()) add({1, 1, 1, 256, 256, size, causal}, 1);
    for (const int length : {1, 35, 129}) add({1, 1, 1, length, length, size, causal}, 2);
    add({2, 3, 3, 70, 70, size, causal}, 1, kFewSms);
    add({1, 1, 1, 140, 140, size, causal, 64}, 1);  // exp() of such scores overflows unless the maximum is taken off.
    if (adapter.grouped_heads) add({1, 4, 2, 40, 40, size, causal}, 1);
    if (!adapter.unequal_lengths) continue;
    add({1, 2, 2, 1, 600, size, causal}, 2);
    add({1, 1, 1, 150, 20, size, causal}, 2);  // Under a causal mask, the first queries see no key.
  }
  return problems;
}

}  // namespace tw::review
