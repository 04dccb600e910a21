// Chapter 16's kernel, for the type that TW_TYPE names.
#include "16_hopper_attention/6_capstone/kernel.cuh"
#include "attention/typed_call.cuh"

namespace tw::library {
namespace {

template <class T, int kHead>
struct Sm90 {
  using Prefill = ch16::Config<T, kHead>;
  using Decode = ch16::DecodeConfig<T, kHead>;

  static bool decodes(const AttentionCall& call) {
    return std::int64_t{call.queries} * (call.heads / call.kv_heads) <= Decode::kBM;
  }

  static Status choose_splits(const AttentionCall& call, int& splits) {
    const auto choose = decodes(call) ? ch16::choose_splits<Decode> : ch16::choose_splits<Prefill>;
    return choose(with_elements<T>(call), splits);
  }

  static Status run(const AttentionCall& call, int splits, void* workspace, cudaStream_t stream) {
    const auto attend = decodes(call) ? ch16::attention_with<Decode> : ch16::attention_with<Prefill>;
    return attend(with_elements<T>(call), stream, SplitResults::in(workspace, call, splits));
  }
};

}  // namespace

template <DataType kType>
AttentionKernels sm90_attention(int head_size) {
  return kernels_for_head<Sm90, kType>(head_size);
}

template AttentionKernels sm90_attention<DataType::TW_TYPE>(int);

}  // namespace tw::library
