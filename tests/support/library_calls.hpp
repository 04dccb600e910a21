// What the tests of libtilewright.so share: the card, misplaced pointers and graphs.
#pragma once

#include <cstdint>
#include <memory>

#include "harness/device.hpp"

namespace tw::test {

/// The card's major compute capability.
inline int card_generation() {
  int generation = 0;
  harness::require_cuda(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, 0), "name the card");
  return generation;
}

/// Whether there is a card, and it runs code for sm_100a.
inline bool on_blackwell() {
  cudaDeviceProp card{};
  return cudaGetDeviceProperties(&card, 0) == cudaSuccess && card.major == 10 && card.minor == 0;
}

template <class T>
T* off_by(T* pointer, int bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) + bytes);
}

using Graph = std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)>;

/// What `enqueue()` puts in `stream`, ready to launch. The capture fails on any allocation or synchronisation, and on
/// any launch in the default stream.
template <class Enqueue>
Graph capture(cudaStream_t stream, Enqueue enqueue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  harness::require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "start a graph");
  enqueue();
  harness::require_cuda(cudaStreamEndCapture(stream, &graph), "capture a graph");
  harness::require_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiate a graph");
  cudaGraphDestroy(graph);
  return {executable, cudaGraphExecDestroy};
}

}  // namespace tw::test
