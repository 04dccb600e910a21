#include "calling.hpp"

namespace tw::test {
namespace {

template <class Void, class T>
StridedHeads<Void> strided(const Heads<T>& heads) {
  return {heads.data, heads.batch_stride, heads.head_stride, heads.row_stride};
}

}  // namespace

std::vector<AttentionFamily> families() {
  if (card_generation() == 9) return {AttentionFamily::kSm80, AttentionFamily::kSm90};
  return {AttentionFamily::kSm80};
}

Trial::Trial(const harness::AttentionCase& sizes, AttentionFamily family, int key_splits, int head_size, DataType type)
    : fixture(sizes, type == DataType::kF16 ? harness::Element::kF16 : harness::Element::kBf16, head_size) {
  const harness::RawAttention p = fixture.problem<std::uint16_t>();
  arguments = {.type = type,
               .batch = p.batch,
               .heads = p.heads,
               .kv_heads = sizes.kv_heads,
               .queries = p.queries,
               .keys = p.keys,
               .head_size = head_size,
               .q = strided<const void>(p.q),
               .k = strided<const void>(p.k),
               .v = strided<const void>(p.v),
               .o = strided<void>(p.o),
               .scale = sizes.scale,
               .causal = p.causal,
               .log_sum_exp = p.log_sum_exp,
               .query_lengths = p.query_lengths,
               .key_lengths = p.key_lengths,
               .family = family,
               .key_splits = key_splits};
}

AttentionPlan plan_of(const AttentionArguments& arguments) {
  AttentionPlan plan;
  harness::require_ok(attention_plan(arguments, plan));
  return plan;
}

void run(const AttentionArguments& arguments) {
  const harness::DeviceBuffer workspace(plan_of(arguments).workspace_bytes);
  workspace.poison();
  harness::require_ok(attention(arguments, {workspace.data(), workspace.bytes()}));
  harness::require_cuda(cudaDeviceSynchronize(), "run attention");
}

void check(const Trial& trial) {
  const AttentionPlan plan = plan_of(trial.arguments);
  INFO("family ", static_cast<int>(plan.family), ", ", plan.key_splits, " splits, heads of ",
       trial.arguments.head_size);
  run(trial.arguments);
  CHECK(trial.fixture.fault() == "");
}

std::vector<std::uint16_t> output_of(const AttentionArguments& p) {
  std::vector<std::uint16_t> rows(p.batch * p.heads * p.queries * p.head_size);
  const std::size_t row_bytes = p.head_size * sizeof(rows[0]);
  for (std::int64_t line = 0; line < p.batch * p.heads && p.queries > 0; ++line) {
    const auto* first = static_cast<const std::uint16_t*>(p.o.data) + line / p.heads * p.o.batch_stride +
                        line % p.heads * p.o.head_stride;
    harness::require_cuda(cudaMemcpy2D(&rows[line * p.queries * p.head_size], row_bytes, first,
                                       p.o.row_stride * sizeof(rows[0]), row_bytes, p.queries, cudaMemcpyDeviceToHost),
                          "read O");
  }
  return rows;
}

}  // namespace tw::test
