#include "tilewright/attention.hpp"

#include "attention/staging.hpp"
#include "attention/validate.hpp"
#include "card.hpp"
#include "checks.hpp"
#include "tw/collective/split_plan.hpp"

namespace tw {
namespace {

using namespace library;
using enum AttentionFamily;

// Replaces kAutomatic, and refuses a family that the current device cannot run.
Status choose_family(AttentionFamily& family) {
  Card card;
  TW_TRY(find_card(card));
  if (card.generation < 8) {
    return Status::failure("this card has compute capability %d, and tw::attention needs 8", card.generation);
  }
  if (family == kAutomatic) family = card.generation == 9 ? kSm90 : kSm80;
  if (family == kSm90 && card.generation != 9) {
    return Status::failure("family is SM90, which needs compute capability 9, and this card has %d", card.generation);
  }
  if (family != kSm100 || card.runs_sm100a()) return {};
  return Status::failure("family is SM100, which needs compute capability 10.0, and this card has %d.%d",
                         card.generation, card.minor);
}

template <DataType kType>
AttentionKernels kernels_of(AttentionFamily family, int head_size) {
  if (family == kSm100) return sm100_attention<kType>(head_size);
  return family == kSm90 ? sm90_attention<kType>(head_size) : sm80_attention<kType>(head_size);
}

struct Steps {
  AttentionPlan plan;
  AttentionStaging staging;
  AttentionKernels kernels{};
};

// In the workspace the staged copies come first, then the results of any parts.
Status prepare(const AttentionArguments& arguments, void* workspace, Steps& steps) {
  auto& [plan, staging, kernels] = steps;
  TW_TRY(validate_shape(arguments));
  plan.family = arguments.family;
  TW_TRY(choose_family(plan.family));
  if (has_no_output(arguments)) return {};
  staging = stage(arguments, workspace);
  kernels = arguments.type == DataType::kF16 ? kernels_of<DataType::kF16>(plan.family, staging.call.head_size)
                                             : kernels_of<DataType::kBf16>(plan.family, staging.call.head_size);
  plan.key_splits = arguments.key_splits;
  if (plan.key_splits == 0) TW_TRY(kernels.choose_splits(staging.call, plan.key_splits));
  plan.copied_tensors = staging.copies;
  plan.workspace_bytes = staging.bytes + SplitResults::bytes(staging.call, plan.key_splits);
  return {};
}

}  // namespace

Status attention_plan(const AttentionArguments& arguments, AttentionPlan& plan) {
  Steps steps;
  TW_TRY(prepare(arguments, nullptr, steps));
  plan = steps.plan;
  return {};
}

Status attention_workspace_bytes(const AttentionArguments& arguments, std::size_t& bytes) {
  AttentionPlan plan;
  TW_TRY(attention_plan(arguments, plan));
  bytes = plan.workspace_bytes;
  return {};
}

Status attention(const AttentionArguments& arguments, Workspace workspace, cudaStream_t stream) {
  Steps steps;
  TW_TRY(prepare(arguments, workspace.data, steps));
  if (has_no_output(arguments)) return {};
  const auto& [plan, staging, kernels] = steps;
  TW_TRY(validate_pointers(arguments));
  TW_TRY(validate_workspace(workspace, plan.workspace_bytes, "attention_workspace_bytes"));

  for (const HeadsCopy& copy : staging.before) TW_TRY(copy_heads(copy, stream));
  TW_TRY(kernels.run(staging.call, plan.key_splits, static_cast<char*>(workspace.data) + staging.bytes, stream));
  return copy_heads(staging.after, stream);
}

}  // namespace tw
