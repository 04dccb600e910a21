// The attention kernels that the library is built with. Each family and type is compiled on its own.
#pragma once

#include <cstdint>

#include "tilewright/attention.hpp"
#include "tw/collective/attention_problem.hpp"

namespace tw::library {

// A problem in the form that the kernels take, with its 16-bit elements seen as bits.
using AttentionCall = AttentionProblem<std::uint16_t>;

// Both take a call that is valid and not empty.
struct AttentionKernels {
  // The number of parts in which the keys are expected to be quickest. It looks at no pointer.
  Status (*choose_splits)(const AttentionCall& call, int& splits);
  // `workspace` has SplitResults::bytes().
  Status (*run)(const AttentionCall& call, int splits, void* workspace, cudaStream_t stream);
};

template <DataType kType>
AttentionKernels sm80_attention(int head_size);

template <DataType kType>
AttentionKernels sm90_attention(int head_size);

template <DataType kType>
AttentionKernels sm100_attention(int head_size);

}  // namespace tw::library
