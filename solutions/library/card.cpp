#include "card.hpp"

#include "tw/arch/launch.cuh"

namespace tw::library {

Status find_card(Card& card) {
  TW_TRY(cuda_status(cudaGetDevice(&card.device), "find the current device"));
  const auto read = [&](int& value, cudaDeviceAttr attribute) {
    return cuda_status(cudaDeviceGetAttribute(&value, attribute, card.device), "describe the current device");
  };
  TW_TRY(read(card.generation, cudaDevAttrComputeCapabilityMajor));
  TW_TRY(read(card.minor, cudaDevAttrComputeCapabilityMinor));
  TW_TRY(read(card.multiprocessors, cudaDevAttrMultiProcessorCount));
  return read(card.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

}  // namespace tw::library
