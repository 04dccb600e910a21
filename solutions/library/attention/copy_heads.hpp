// Copies that bring tensors into a form that the attention kernels take, and back.
#pragma once

#include "tilewright/attention.hpp"

namespace tw::library {

// A copy of 16-bit elements between any two sets of strides. With no sequences, it does nothing.
struct HeadsCopy {
  StridedHeads<const void> from = {};
  StridedHeads<void> to = {};
  int batch = 0;
  int heads = 0;
  int rows = 0;
  int features = 0;
  const int* lengths = nullptr;  // If not null, each sequence's later rows are left out.
};

Status copy_heads(const HeadsCopy& copy, cudaStream_t stream);

}  // namespace tw::library
