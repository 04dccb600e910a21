#include "bench/library_fp8.hpp"

#include <memory>

namespace tw::bench {

Fp8GemmArguments arguments_of(const harness::Fp8Form& form, const harness::Fp8Product& product) {
  const auto matrix = [&](const harness::Fp8Operand& operand, Scaling blocks) -> Fp8Matrix<const void> {
    return {operand.data,
            operand.ld,
            form.block_scales ? blocks : Scaling::kTensor,
            operand.scales,
            operand.scale_row_stride,
            operand.scale_k_stride};
  };
  return {.output = form.output == harness::Element::kF16 ? DataType::kF16 : DataType::kBf16,
          .m = product.c.rows,
          .n = product.c.columns,
          .k = product.k,
          .a = matrix(product.a, Scaling::kRowBlocks),
          .b = matrix(product.b, Scaling::kSquareBlocks),
          .c = product.c.data,
          .c_row_stride = product.c.ld,
          .alpha = product.alpha,
          .beta = product.beta,
          .bias = product.bias.data,
          .activation = form.bias_and_relu ? Activation::kRelu : Activation::kNone,
          .accumulation = form.promotes ? Accumulation::kPromoted : Accumulation::kFast};
}

harness::Fp8Kernel library_fp8(const harness::Fp8Form& form, int plan) {
  const auto workspace = std::make_shared<harness::DeviceBuffer>();
  return {form, [=](const harness::Fp8Product& product, cudaStream_t stream) {
            Fp8GemmArguments arguments = arguments_of(form, product);
            arguments.plan = plan;
            std::size_t bytes = 0;
            TW_TRY(fp8_gemm_workspace_bytes(arguments, bytes));
            if (bytes > workspace->bytes()) *workspace = harness::DeviceBuffer(bytes);
            return fp8_gemm(arguments, {workspace->data(), workspace->bytes()}, stream);
          }};
}

}  // namespace tw::bench
