#include "harness/attention_fixture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "harness/seed.hpp"

namespace tw::harness {
namespace {

using Bits = std::uint16_t;
enum Mode : std::uint8_t { kBatch, kHead, kRow };

// How a tensor lies in memory: its modes from the fastest to the slowest, and the elements between two rows.
struct Arrangement {
  std::array<Mode, 3> order = {kRow, kHead, kBatch};
  int gap = 0;
};

template <class T>
Heads<T> allocate(DeviceBuffer& buffer, std::array<int, 3> extents, int head_size, Arrangement arrangement) {
  std::array<std::int64_t, 3> strides{};
  std::int64_t elements = head_size + arrangement.gap;
  for (const Mode mode : arrangement.order) {
    strides[mode] = elements;
    elements *= extents[mode];
  }
  buffer = DeviceBuffer(elements * sizeof(Bits));
  buffer.poison();
  return {buffer.data<T>(), strides[kBatch], strides[kHead], strides[kRow]};
}

void poison_unused_rows(const Heads<const Bits>& tensor, std::array<int, 3> extents, int head_size,
                        const std::vector<int>& lengths) {
  for (int sequence = 0; sequence < std::ssize(lengths); ++sequence) {
    const int used = std::clamp(lengths[sequence], 0, extents[kRow]);
    for (int head = 0; head < extents[kHead] && used < extents[kRow]; ++head) {
      require_cuda(cudaMemset2D(const_cast<Bits*>(tensor.row(sequence, head, used)), tensor.row_stride * sizeof(Bits),
                                0xff, head_size * sizeof(Bits), extents[kRow] - used),
                   "fill device memory");
    }
  }
}

const int* upload_lengths(DeviceBuffer& buffer, const std::vector<int>& lengths, int batch) {
  if (!lengths.empty() && std::ssize(lengths) != batch) throw std::invalid_argument("give each sequence one length");
  buffer = DeviceBuffer(lengths.size() * sizeof(int));
  buffer.upload(lengths.data());
  return buffer.data<int>();
}

std::string describe(const RowVerdict& verdict) {
  if (verdict.kind == RowVerdict::kStrayWrite)
    return "was written past its last feature, or lies past its sequence's length and was written at all";
  const std::string what =
      verdict.kind == RowVerdict::kWrongOutput ? fmt::format("feature {} of O", verdict.feature) : "the log-sum-exp";
  const std::string actual = std::isnan(verdict.actual) ? "NaN" : fmt::format("{:.6g}", verdict.actual);
  return fmt::format("sees {} of the keys: {} is {}, and should be {:.6g}", verdict.keys, what, actual,
                     verdict.expected);
}

}  // namespace

AttentionFixture::AttentionFixture(const AttentionCase& sizes, Element element, int head_size)
    : element_(element), output_gap_(sizes.packed ? 0 : 32) {
  if (bytes_of(element) != sizeof(Bits) || head_size > kWidestHead)
    throw std::invalid_argument(fmt::format("the reference takes up to {} features of 16 bits", kWidestHead));
  raw_ = {sizes.batch,   sizes.heads, sizes.kv_heads != 0 ? sizes.kv_heads : sizes.heads,
          sizes.queries, sizes.keys,  head_size};
  raw_.scale = sizes.scale != 0 ? sizes.scale : 1 / std::sqrt(static_cast<float>(head_size));
  raw_.causal = sizes.causal;
  raw_.query_lengths = upload_lengths(query_lengths_, sizes.query_lengths, sizes.batch);
  raw_.key_lengths = upload_lengths(key_lengths_, sizes.key_lengths, sizes.batch);

  std::uint64_t seed = class_seed();
  const auto input = [&](DeviceBuffer& buffer, std::array<int, 3> extents, const std::vector<int>& lengths,
                         Arrangement arrangement) {
    if (sizes.packed) arrangement = {};
    const auto tensor = allocate<const Bits>(buffer, extents, head_size, arrangement);
    const int rows = extents[kBatch] * extents[kHead] * extents[kRow];
    fill({buffer.data(), element, rows, head_size, true, head_size + arrangement.gap}, {.seed = ++seed});
    poison_unused_rows(tensor, extents, head_size, lengths);
    return tensor;
  };
  const std::array queries{raw_.batch, raw_.heads, raw_.queries};
  const std::array keys{raw_.batch, raw_.kv_heads, raw_.keys};
  raw_.q = input(q_, queries, sizes.query_lengths, {{kHead, kRow, kBatch}, 16});
  raw_.k = input(k_, keys, sizes.key_lengths, {{kRow, kHead, kBatch}, 8});
  raw_.v = input(v_, keys, sizes.key_lengths, {{kHead, kRow, kBatch}, 48});
  raw_.o = allocate<Bits>(o_, queries, head_size,
                          sizes.packed ? Arrangement{} : Arrangement{{kHead, kBatch, kRow}, output_gap_});
  if (sizes.log_sum_exp) log_sum_exp_ = DeviceBuffer(raw_.row_number(raw_.batch, 0, 0) * sizeof(float));
  log_sum_exp_.poison();
  raw_.log_sum_exp = log_sum_exp_.data<float>();
}

std::vector<RowVerdict> AttentionFixture::judge() const {
  if (!simulated()) return judge_attention(raw_, element_, output_gap_);
  std::vector<std::vector<char>> copies;
  const auto to_host = [&]<class T>(T*& pointer, const DeviceBuffer& buffer) {
    buffer.download(copies.emplace_back(buffer.bytes()).data());
    if (pointer != nullptr) pointer = reinterpret_cast<T*>(copies.back().data());
  };
  RawAttention host = raw_;
  to_host(host.q.data, q_);
  to_host(host.k.data, k_);
  to_host(host.v.data, v_);
  to_host(host.o.data, o_);
  to_host(host.log_sum_exp, log_sum_exp_);
  to_host(host.query_lengths, query_lengths_);
  to_host(host.key_lengths, key_lengths_);
  return judge_attention(host, element_, output_gap_);
}

std::string AttentionFixture::fault() const {
  const std::vector<RowVerdict> verdicts = judge();
  const auto wrong = [](const RowVerdict& verdict) { return verdict.kind != RowVerdict::kRight; };
  const auto first = std::ranges::find_if(verdicts, wrong);
  if (first == verdicts.end()) return {};
  const std::int64_t row = first - verdicts.begin();
  return fmt::format(
      "With {} queries, {} keys and {} mask, {} of {} rows of O are wrong.\n"
      "Query {} of head {} in sequence {} {}.",
      raw_.queries, raw_.keys, raw_.causal ? "a causal" : "no causal", std::ranges::count_if(verdicts, wrong),
      verdicts.size(), row % raw_.queries, row / raw_.queries % raw_.heads, row / raw_.queries / raw_.heads,
      describe(*first));
}

}  // namespace tw::harness
