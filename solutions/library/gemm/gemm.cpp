#include "tilewright/gemm.hpp"

#include "gemm/blackwell.hpp"
#include "gemm/ranking.hpp"
#include "gemm/staging.hpp"
#include "gemm/validate.hpp"

namespace tw {
namespace {

using namespace library;

bool is_empty(const GemmArguments& arguments) { return arguments.m == 0 || arguments.n == 0 || arguments.batch == 0; }

struct Plan {
  Staging staging;
  Choice choice;

  // The staged copies come first, then any partial sums.
  [[nodiscard]] std::size_t workspace_bytes() const { return staging.bytes + choice.estimate.partial_sum_bytes; }
};

Status make_plan(const GemmArguments& arguments, void* workspace, Plan& plan) {
  plan.staging = stage(arguments, workspace);
  Ranking ranking;
  TW_TRY(rank(plan.staging.call, ranking));
  return pick(ranking, arguments.plan, plan.choice);
}

}  // namespace

Status gemm_workspace_bytes(const GemmArguments& arguments, std::size_t& bytes) {
  TW_TRY(validate_shape(arguments));
  Plan plan;
  if (!is_empty(arguments)) TW_TRY(make_plan(arguments, nullptr, plan));
  bytes = plan.workspace_bytes();
  return {};
}

Status gemm(const GemmArguments& arguments, Workspace workspace, cudaStream_t stream) {
  TW_TRY(validate_shape(arguments));
  if (is_empty(arguments)) return {};
  Plan plan;
  TW_TRY(make_plan(arguments, workspace.data, plan));
  TW_TRY(validate_pointers(arguments, workspace, plan.workspace_bytes()));

  const auto& [staging, choice] = plan;
  const Call& call = staging.call;
  if (call.grouped && arguments.group_rows_on_host) {
    TW_TRY(upload(arguments.group_rows, staging.uploaded_rows, call.items, stream));
  }
  for (const Repack& copy : staging.before) TW_TRY(repack(copy, bytes_of(call.type), stream));
  if (choice.blackwell) {
    const auto run = call.type == DataType::kF16 ? run_blackwell<DataType::kF16> : run_blackwell<DataType::kBf16>;
    TW_TRY(run(call, stream));
  } else if (choice.hopper == nullptr) {
    TW_TRY(kernels_for(call).sm80(call, choice.clusters, stream));
  } else {
    auto* partial_sums = reinterpret_cast<float*>(static_cast<char*>(workspace.data) + staging.bytes);
    TW_TRY(choice.hopper->run(call, choice.split, choice.clusters, partial_sums, stream));
  }
  return repack(staging.after, bytes_of(call.type), stream);
}

Status gemm_plans(const GemmArguments& arguments, std::vector<GemmPlan>& plans) {
  TW_TRY(validate_shape(arguments));
  plans.clear();
  if (is_empty(arguments)) return {};
  const Staging staging = stage(arguments, nullptr);
  Ranking ranking;
  TW_TRY(rank(staging.call, ranking));
  for (const Choice& choice : std::span(ranking.choices).first(ranking.count)) {
    plans.push_back(
        {describe(staging.call, choice), choice.estimate.microseconds, Plan{staging, choice}.workspace_bytes()});
  }
  return {};
}

}  // namespace tw
