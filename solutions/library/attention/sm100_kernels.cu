// Chapter 20's kernel, for the type that TW_TYPE names.
#include "20_blackwell_attention/6_capstone/kernel.cuh"
#include "attention/typed_call.cuh"

namespace tw::library {
namespace {

Status never_split(const AttentionCall& /*call*/, int& splits) {
  splits = 1;
  return {};
}

template <class T, int kHead>
Status run(const AttentionCall& call, int /*splits*/, void* /*workspace*/, cudaStream_t stream) {
  return ch20::attention_with<ch20::Config<T, kHead>>(with_elements<T>(call), stream);
}

}  // namespace

template <DataType kType>
AttentionKernels sm100_attention(int head_size) {
  using T = std::conditional_t<kType == DataType::kF16, half_t, bfloat16_t>;
  return {never_split, head_size == 64 ? run<T, 64> : run<T, 128>};
}

template AttentionKernels sm100_attention<DataType::TW_TYPE>(int);

}  // namespace tw::library
