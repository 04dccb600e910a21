#include "bench/library_gemm.hpp"

#include "bench/contest.hpp"
#include "harness/gemm_fixture.hpp"

namespace tw::bench {
namespace {

DataType type_of(harness::Element element) {
  switch (element) {
    case harness::Element::kF16: return DataType::kF16;
    case harness::Element::kBf16: return DataType::kBf16;
    case harness::Element::kTf32: return DataType::kTf32;
    default: return DataType::kF32;
  }
}

Activation activation_of(harness::Activation activation) {
  switch (activation) {
    case harness::Activation::kRelu: return Activation::kRelu;
    case harness::Activation::kGelu: return Activation::kGelu;
    default: return Activation::kNone;
  }
}

template <class Void>
StridedMatrix<Void> strided(const harness::Matrix& matrix, bool row_major, std::int64_t batch_stride) {
  return {matrix.data, row_major ? matrix.ld : 1, row_major ? 1 : matrix.ld, batch_stride};
}

}  // namespace

GemmArguments arguments_of(const harness::Product& product) {
  return {.type = type_of(product.a.element),
          .m = product.c.rows,
          .n = product.c.columns,
          .k = product.a.columns,
          .a = strided<const void>(product.a, product.a.row_major, product.batch.stride_a),
          .b = strided<const void>(product.b, !product.b.row_major, product.batch.stride_b),  // The harness has (N,K).
          .c = strided<void>(product.c, true, product.batch.stride_c),
          .alpha = product.alpha,
          .beta = product.beta,
          .bias = product.bias.rows > 0 ? product.bias.data : nullptr,
          .activation = activation_of(product.activation),
          .batch = product.batch.count,
          .group_rows = product.device_group_rows};
}

Status LibraryGemm::operator()(const harness::Product& product, cudaStream_t stream) const {
  GemmArguments arguments = arguments_of(product);
  arguments.plan = plan_;
  std::size_t bytes = 0;
  TW_TRY(gemm_workspace_bytes(arguments, bytes));
  if (bytes > workspace_->bytes()) *workspace_ = harness::DeviceBuffer(bytes);
  return gemm(arguments, {workspace_->data(), workspace_->bytes()}, stream);
}

std::vector<GemmPlan> plans_for(const harness::GemmForm& form, const harness::GemmCase& problem) {
  std::vector<GemmPlan> plans;
  require(gemm_plans(arguments_of(harness::GemmFixture(form, problem).product()), plans));
  return plans;
}

}  // namespace tw::bench
