#include <cinttypes>

#include "card.hpp"
#include "fp8/kernels.hpp"
#include "gemm/ranking.hpp"
#include "gemm/repack.hpp"
#include "gemm/validate.hpp"

namespace tw {
namespace {

using namespace library;

// The product with K = 0, in which nothing is 8 bits wide. tw::gemm can check it, and compute it.
GemmArguments without_operands(const Fp8GemmArguments& p) {
  return {.type = p.output,
          .m = p.m,
          .n = p.n,
          .c = {p.c, p.c_row_stride},
          .beta = p.beta,
          .bias = p.bias,
          .activation = p.activation,
          .plan = p.plan};
}

bool has_terms(const Fp8GemmArguments& p) { return p.m > 0 && p.n > 0 && p.k > 0; }

Status validate_fp8_shape(const Fp8GemmArguments& p) {
  if (p.output != DataType::kF16 && p.output != DataType::kBf16) {
    return Status::failure("output is type number %d, but must be fp16 or bf16", static_cast<int>(p.output));
  }
  if (p.accumulation > Accumulation::kFast) {
    return Status::failure("there is no accumulation number %d", static_cast<int>(p.accumulation));
  }
  if (p.m > 0 && p.n > 0 && p.c_row_stride < p.n) {
    return Status::failure("c_row_stride is %" PRId64 ", less than the %" PRId64 " elements of a row", p.c_row_stride,
                           p.n);
  }
  TW_TRY(validate_shape(without_operands(p)));
  TW_TRY(validate_extent("k", p.k));
  TW_TRY(library::validate_fp8_shape("a", p.a, p.m, p.k));
  TW_TRY(library::validate_fp8_shape("b", p.b, p.n, p.k));
  if (p.a.scaling == Scaling::kSquareBlocks) return Status::failure("a.scaling must be by tensor, or by 1x128 blocks");
  if (p.b.scaling == Scaling::kRowBlocks) return Status::failure("b.scaling must be by tensor, or by 128x128 blocks");
  if (p.accumulation == Accumulation::kFast && (p.a.scaling != Scaling::kTensor || p.b.scaling != Scaling::kTensor)) {
    return Status::failure("fast accumulation needs one scale for each tensor: block scales change along K");
  }
  return {};
}

Status validate_fp8_pointers(const Fp8GemmArguments& p) {
  TW_TRY(library::validate_fp8_pointers("a", p.a));
  TW_TRY(library::validate_fp8_pointers("b", p.b));
  if (p.c == p.a.data || p.c == p.b.data) {
    return Status::failure("c is the same memory as %c, and would overwrite it", p.c == p.a.data ? 'a' : 'b');
  }
  return validate_pointers(without_operands(p), {}, 0);
}

std::span<const HopperKernel> menu_for(const Fp8GemmArguments& p) {
  using enum Accumulation;
  const bool half = p.output == DataType::kF16;
  if (p.accumulation == kFast) {
    return half ? fp8_kernels<DataType::kF16, kFast>() : fp8_kernels<DataType::kBf16, kFast>();
  }
  return half ? fp8_kernels<DataType::kF16, kPromoted>() : fp8_kernels<DataType::kBf16, kPromoted>();
}

// A product that has terms, made ready for the kernels. The workspace holds any copies, and then any partial sums.
class Planner {
 public:
  Planner(const Fp8GemmArguments& p, void* workspace) : arguments_(p), workspace_(workspace) {
    call_.type = p.output;
    call_.m = static_cast<int>(p.m);
    call_.n = static_cast<int>(p.n);
    call_.k = static_cast<int>(p.k);
    call_.a = stage(p.a, call_.m, copies_[0]);
    call_.b = stage(p.b, call_.n, copies_[1]);
    call_.c = p.c;
    call_.ldc = p.c_row_stride;
    call_.alpha = p.alpha;
    call_.beta = p.beta;
    call_.bias = p.bias;
    call_.activation = p.activation;
    call_.scales_a = p.a.scales;
    call_.grid_a = scale_grid(p.a, p.m, p.k);
    call_.scales_b = p.b.scales;
    call_.grid_b = scale_grid(p.b, p.n, p.k);
  }

  Status rank(Ranking& ranking) const {
    Card card;
    TW_TRY(find_card(card));
    if (card.generation != 9) {
      return Status::failure("this card has compute capability %d, and tw::fp8_gemm needs 9", card.generation);
    }
    // To the cost model, two elements are one of 16 bits: they take the same room, and as long to multiply.
    Call in_pairs = call_;
    in_pairs.k = ceil_div(call_.k, 2);
    in_pairs.a.ld /= 2;
    in_pairs.b.ld /= 2;
    TW_TRY(rank_hopper(in_pairs, menu_for(arguments_), ranking));
    if (ranking.count > 0) return {};
    return Status::failure("a matrix of %d by %d has too many tiles for one launch", call_.m, call_.n);
  }

  Status choose(Choice& choice) const {
    Ranking ranking;
    TW_TRY(rank(ranking));
    return pick(ranking, arguments_.plan, choice);
  }

  [[nodiscard]] std::size_t workspace_bytes(const Choice& choice) const {
    return copied_bytes_ + choice.estimate.partial_sum_bytes;
  }

  Status run(const Choice& choice, cudaStream_t stream) const {
    for (const Repack& copy : copies_) TW_TRY(repack(copy, 1, stream));
    return choice.hopper->run(call_, choice.split, choice.clusters, static_cast<float*>(next_free()), stream);
  }

 private:
  [[nodiscard]] void* next_free() const {
    return workspace_ == nullptr ? nullptr : static_cast<char*>(workspace_) + copied_bytes_;
  }

  // TMA needs rows that start on 16-byte boundaries, and less than 2^40 bytes apart.
  Operand stage(const Fp8Matrix<const void>& matrix, int rows, Repack& copy) {
    const bool aligned = (reinterpret_cast<std::uintptr_t>(matrix.data) | matrix.row_stride) % 16 == 0;
    if (aligned && matrix.row_stride < std::int64_t{1} << 40) return {.data = matrix.data, .ld = matrix.row_stride};
    constexpr std::int64_t kLine = 128;
    const std::int64_t ld = ceil_div(std::int64_t{call_.k}, kLine) * kLine;
    copy = {{matrix.data, matrix.row_stride}, {next_free(), ld}, rows, call_.k, 1};
    copied_bytes_ += rows * ld;
    return {.data = copy.to.data, .ld = ld};
  }

  const Fp8GemmArguments& arguments_;
  void* workspace_;
  std::size_t copied_bytes_ = 0;
  Repack copies_[2];
  Fp8Call call_;
};

}  // namespace

Status fp8_gemm_workspace_bytes(const Fp8GemmArguments& arguments, std::size_t& bytes) {
  TW_TRY(validate_fp8_shape(arguments));
  if (!has_terms(arguments)) return gemm_workspace_bytes(without_operands(arguments), bytes);
  const Planner planner(arguments, nullptr);
  Choice choice;
  TW_TRY(planner.choose(choice));
  bytes = planner.workspace_bytes(choice);
  return {};
}

Status fp8_gemm(const Fp8GemmArguments& arguments, Workspace workspace, cudaStream_t stream) {
  TW_TRY(validate_fp8_shape(arguments));
  if (!has_terms(arguments)) return gemm(without_operands(arguments), workspace, stream);
  TW_TRY(validate_fp8_pointers(arguments));
  const Planner planner(arguments, workspace.data);
  Choice choice;
  TW_TRY(planner.choose(choice));
  TW_TRY(validate_workspace(workspace, planner.workspace_bytes(choice), "fp8_gemm_workspace_bytes"));
  return planner.run(choice, stream);
}

Status fp8_gemm_plans(const Fp8GemmArguments& arguments, std::vector<GemmPlan>& plans) {
  TW_TRY(validate_fp8_shape(arguments));
  if (!has_terms(arguments)) return gemm_plans(without_operands(arguments), plans);
  const Planner planner(arguments, nullptr);
  Ranking ranking;
  TW_TRY(planner.rank(ranking));
  plans.clear();
  for (const Choice& choice : std::span(ranking.choices).first(ranking.count)) {
    plans.push_back({describe_hopper(choice, 1), choice.estimate.microseconds, planner.workspace_bytes(choice)});
  }
  return {};
}

}  // namespace tw
